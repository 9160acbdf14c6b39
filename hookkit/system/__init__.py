"""All that depends on the operating system, or on CPython's private parts."""
