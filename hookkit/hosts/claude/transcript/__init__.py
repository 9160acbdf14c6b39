"""Claude Code's record of a session."""
