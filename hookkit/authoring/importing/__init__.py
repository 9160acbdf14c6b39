"""Other tools' rules and hooks, as rules."""
