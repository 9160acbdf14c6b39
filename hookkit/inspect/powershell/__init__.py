"""Reads PowerShell and cmd lines into commands."""
