"""One hook call, from stdin to stdout."""
