"""Path patterns, globs and git branches."""
