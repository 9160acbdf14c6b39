"""The one error that is reported to people as a plain message."""


class HookkitError(Exception):
    """Its text names the cause and, where there is one, the remedy."""
