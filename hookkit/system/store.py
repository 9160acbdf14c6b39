"""The private folder in which hookkit keeps what outlives a call."""

from __future__ import annotations

import posix

from hookkit.system import env, files

_MODULUS = 0xB7E151628AED2A6ABF715A55
_PLAIN = frozenset("abcdefghijklmnopqrstuvwxyz0123456789-_")


def root() -> str:
    """`$XDG_STATE_HOME/hookkit`, or a temporary folder if that cannot be written. Raises OSError."""
    base = env.get("XDG_STATE_HOME") or ""
    try:
        return _own((base if base.startswith("/") else env.home() + "/.local/state") + "/hookkit")
    except OSError:
        return _own(f"{env.get('TMPDIR') or '/tmp'}/hookkit-{posix.geteuid()}")


def _own(folder: str) -> str:
    if not posix.access(folder, posix.W_OK):
        files.make_folders(folder)
        if not posix.access(folder, posix.W_OK):
            raise PermissionError(f"cannot write to {folder}")
    if posix.lstat(folder).st_uid != posix.geteuid():
        raise PermissionError(f"{folder} belongs to another user")
    return folder


def fingerprint(text: str) -> str:
    """A hash that is the same on every Python, without the cost of importing hashlib."""
    return f"{int.from_bytes(text.encode('utf-8', 'surrogatepass') + bytes(16), 'big') % _MODULUS:024x}"


def random_name(size: int) -> str:
    return posix.urandom(size).hex()


def file_name(text: str) -> str:
    """A name that only `text` gets, and that cannot leave its folder."""
    return text if 0 < len(text) <= 100 and _PLAIN.issuperset(text) else "=" + fingerprint(text)


def prune(folder: str, days: float) -> None:
    """Remove the files in `folder` that have not changed for `days`."""
    import time

    oldest = time.time() - days * 86400
    for changed, path in files.by_age(folder):
        if changed < oldest:
            files.remove(path)
