"""The private folder in which hookkit keeps what outlives a call."""

from __future__ import annotations

import sys
import time

from hookkit.system import env, files, paths

if sys.platform == "win32":
    from hookkit.system.windows import calls as posix
else:
    import posix

_MODULUS = 0xB7E151628AED2A6ABF715A55
_PLAIN = frozenset("abcdefghijklmnopqrstuvwxyz0123456789-_")


def root() -> str:
    """`$XDG_STATE_HOME/hookkit`, or a temporary folder if that cannot be written. Raises OSError."""
    try:
        return _own(_users("XDG_STATE_HOME", ".local/state"))
    except OSError:
        return _own(f"{temporary_folder()}/hookkit-{posix.geteuid()}")


def temporary_folder() -> str:
    return paths.canonical(env.get("TEMP" if paths.WINDOWS else "TMPDIR") or "/tmp")


def cache_root() -> str:
    """As the launcher chooses it."""
    return _users("XDG_CACHE_HOME", ".cache")


def _users(variable: str, usual: str) -> str:
    base = paths.canonical(env.get(variable) or "")
    return (base if base.startswith("/") else f"{env.home()}/{usual}") + "/hookkit"


def _own(folder: str) -> str:
    if not posix.access(folder, posix.W_OK):
        files.make_folders(folder)
        if not posix.access(folder, posix.W_OK):
            raise PermissionError(f"cannot write to {folder}")
    files.require_own(folder, follow_links=False)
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
    oldest = time.time() - days * 86400
    for changed, path in files.by_age(folder):
        if changed < oldest:
            files.remove(path)
