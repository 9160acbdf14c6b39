"""The benchmark: `make bench`, or `make bench ONLY="targets features"`."""
