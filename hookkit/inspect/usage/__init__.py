"""Usages: patterns that admit only the words that they list. Whatever is in doubt is not admitted."""
