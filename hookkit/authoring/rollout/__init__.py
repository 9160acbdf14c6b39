"""What the rules would have done in past sessions, and what they did in real ones."""
