"""Putting the bundle, its rules and their wiring in place, and judging the result."""
