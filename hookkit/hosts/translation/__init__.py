"""One host for all the agents that differ from Claude Code by little more than a table."""
