"""How Claude Code is told to call hookkit."""
