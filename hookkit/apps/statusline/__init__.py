"""The status line: its cells, and its place in the settings."""
