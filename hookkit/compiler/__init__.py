"""Turns rules.toml into a plain-data plan for each event. A warm call never imports it."""
