"""A plugin's zip, and what must be in it or stay out."""
