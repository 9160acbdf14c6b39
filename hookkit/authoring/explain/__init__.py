"""What the rules would do with one call, and why."""
