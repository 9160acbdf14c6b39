"""Reads a line of bash or zsh, and walks it to find its commands."""
