"""The one error that is reported to people as a plain message."""


class HookkitError(Exception):
    """Its text names the cause and, where there is one, the remedy."""


def describe(error: BaseException) -> str:
    """The cause of any error, in one line."""
    if isinstance(error, OSError) and error.strerror:
        return f"{error.strerror}: {error.filename}" if error.filename else error.strerror
    if isinstance(error, (HookkitError, OSError)) or not isinstance(error, Exception):
        return str(error)
    return "out of memory" if isinstance(error, MemoryError) else f"internal error ({error!r:.200})"


def discreet(error: BaseException) -> str:
    """As `describe`, less the file names and arguments that may have come from the payload."""
    if isinstance(error, OSError):
        return error.strerror or describe(error)
    if isinstance(error, (HookkitError, MemoryError)) or not isinstance(error, Exception):
        return describe(error)
    return f"internal error ({type(error).__name__})"
