"""Locks that many may share, on a file that is open. A forked process inherits them."""

import sys

if sys.platform == "win32":
    from hookkit.system.windows import kernel
else:
    import fcntl


def take(descriptor: int, is_shared: bool = False, wait: bool = True) -> bool:
    """False if another process has it and `wait` is false."""
    if sys.platform == "win32":
        return kernel.lock(descriptor, is_shared, wait)
    try:
        fcntl.flock(descriptor, (fcntl.LOCK_SH if is_shared else fcntl.LOCK_EX) | (not wait) * fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True


def release(descriptor: int) -> None:
    if sys.platform == "win32":
        return kernel.unlock(descriptor)
    return fcntl.flock(descriptor, fcntl.LOCK_UN)
