"""The words of the rule language, each defined once."""
