"""A command, whichever shell runs it, and the patterns that match it."""
