"""Warnings about rules that load but cannot work."""
