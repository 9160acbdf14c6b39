"""What a rule does beyond its reply."""
