"""Finds the commands that a shell line runs, and matches patterns against them."""
