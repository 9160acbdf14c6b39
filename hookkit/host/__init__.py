"""What depends on the host's screen and files."""
