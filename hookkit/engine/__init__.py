"""Matches a payload against a plan, and answers."""
