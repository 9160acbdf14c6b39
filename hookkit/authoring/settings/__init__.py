"""The host's settings: where each comes from, and carrying one elsewhere."""
