"""What the commands for authors do: explain, test, install, pack and import."""
