"""Path patterns, globs, checkouts and git branches."""
