"""Answers Claude Code's hook events from a rules.toml."""

__version__ = "0.2.0"
