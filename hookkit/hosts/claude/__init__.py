"""All that hookkit knows of Claude Code."""
