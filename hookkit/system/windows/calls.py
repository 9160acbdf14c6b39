"""The calls of the module `posix` that the system folder makes, for paths in either form."""

from __future__ import annotations

import errno
import msvcrt
import os
import sys
import time
from collections.abc import Callable, Iterator, MutableMapping
from typing import TypeVar

from hookkit.system.windows import spelling

T = TypeVar("T")

O_RDONLY, O_WRONLY, O_CREAT, O_TRUNC, O_APPEND = os.O_RDONLY, os.O_WRONLY, os.O_CREAT, os.O_TRUNC, os.O_APPEND
O_NONBLOCK = 0  # `on_disk` refuses what could keep a reader waiting.
F_OK, W_OK, X_OK = os.F_OK, os.W_OK, os.X_OK
JUNCTION = 0xA0000003
F_LOCK, F_TLOCK = 1, 2
read, write, close, fstat, ftruncate, isatty = os.read, os.write, os.close, os.fstat, os.ftruncate, os.isatty
getpid, getppid, urandom, stat_result = os.getpid, os.getppid, os.urandom, os.stat_result

_LONGEST_PLAIN = 240  # Longer paths need the prefix that turns off Windows' own reading of them.
_LOCKED_BYTE = 1 << 40  # A lock keeps readers out, so it lies past any content.
_PATIENCE = 1.0
_PAUSE = 0.005
_MOST_NAMES = 200
_DISKS = ("/dev/null", "/dev/volume{", "/dev/globalroot/device/harddiskvolume")
_PORTS = ("con", "conin$", "aux", "prn", *(f"{kind}{n}" for kind in ("com", "lpt") for n in range(10)))
_NOT_A_LINK = 4390
_drives_servers: set[str] = set()  # Those to which this machine's own drives and links have led.


class _Variables(MutableMapping[bytes, bytes]):
    def __getitem__(self, name: bytes) -> bytes:
        return os.environ[os.fsdecode(name)].encode("utf-8", "replace")

    def __setitem__(self, name: bytes, value: bytes) -> None:
        os.environ[os.fsdecode(name)] = os.fsdecode(value)

    def __delitem__(self, name: bytes) -> None:
        del os.environ[os.fsdecode(name)]

    def __iter__(self) -> Iterator[bytes]:
        return map(os.fsencode, os.environ)

    def __len__(self) -> int:
        return len(os.environ)


environ = _Variables()


def on_disk(path: str) -> str:
    """`path` for a call. Raises FileNotFoundError for a device, and for a server that is not in use.

    To look at a server is to log in to it, and the model may only have proposed the path.
    """
    path = spelling.canonical(path)
    lower = path.lower()
    is_device = lower.startswith("/dev/") and not lower.startswith(_DISKS)
    if is_device or lower.rpartition("/")[2] in _PORTS or not _is_within_reach(path):
        raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT), spelling.native(path))
    if len(path) > _LONGEST_PLAIN and spelling.root(path):
        whole = spelling.native(spelling.normalize(path))
        return "\\\\?\\" + ("UNC" + whole[1:] if whole.startswith("\\") else whole)
    return spelling.native(path)


def _is_within_reach(path: str) -> bool:
    if not (server := _server(path)) or server in _drives_servers:
        return True
    in_use = (os.getcwd(), *sys.argv, *os.environ.values())
    return any(_server(spelling.canonical(text)) == server for text in in_use)


def _server(path: str) -> str:
    return path.split("/")[2].lower() if path.startswith("/UNC/") else ""


def realpath(path: str) -> str:
    """Through links, junctions, short names and substituted drives, in the disk's own letter case."""
    names = spelling.normalize(path).split("/")
    if not spelling.root(path) and not access("/".join(names[:2]), F_OK):
        return "/".join(names)  # Such as Git Bash's `/etc`, which is not on the current drive.
    known, rest = "/".join(names[:_MOST_NAMES]), names[_MOST_NAMES:]
    try:
        known = spelling.canonical(os.path.realpath(on_disk(known)))
        _drives_servers.add(_server(known))
    except (OSError, ValueError):
        pass
    return spelling.normalize("/".join([known, *rest]))


def open(path: str, flags: int, mode: int = 0o600) -> int:
    place = on_disk(path)

    def attempt() -> int:
        try:
            return os.open(place, flags | os.O_BINARY, mode)
        except PermissionError:
            if os.path.isdir(place):
                raise IsADirectoryError(errno.EISDIR, os.strerror(errno.EISDIR), place) from None
            raise
        except OSError as error:
            if error.errno == errno.EINVAL:  # No file can have that name.
                raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT), place) from None
            raise

    descriptor = _patiently(attempt)
    if flags & O_APPEND:  # Here an append is a seek and then a write.
        lockf(descriptor, F_LOCK, 0)
    return descriptor


def rename(old: str, new: str) -> None:
    _patiently(lambda: os.replace(on_disk(old), on_disk(new)))


def _patiently(attempt: Callable[[], T]) -> T:
    """A file cannot be replaced while a parallel call or a virus scanner reads it, nor read meanwhile."""
    deadline = time.monotonic() + _PATIENCE
    while True:
        try:
            return attempt()
        except PermissionError:
            if time.monotonic() > deadline:
                raise
            time.sleep(_PAUSE)


def lockf(descriptor: int, how: int, _: int) -> None:
    os.lseek(descriptor, _LOCKED_BYTE, os.SEEK_SET)
    try:
        while True:
            try:
                return msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
            except OSError as error:
                if error.errno not in (errno.EACCES, 0):  # Wine names no cause.
                    raise
                if how == F_TLOCK:
                    raise PermissionError(errno.EACCES, "another process holds the lock") from None
                time.sleep(_PAUSE)
    finally:
        os.lseek(descriptor, 0, os.SEEK_SET)


def pread(descriptor: int, size: int, offset: int) -> bytes:
    before = os.lseek(descriptor, 0, os.SEEK_CUR)
    try:
        os.lseek(descriptor, offset, os.SEEK_SET)
        return os.read(descriptor, size)
    finally:
        os.lseek(descriptor, before, os.SEEK_SET)


def readlink(path: str) -> str:
    try:
        return spelling.canonical(os.readlink(on_disk(path)))
    except OSError as error:
        if error.winerror == _NOT_A_LINK or os.path.lexists(on_disk(path)):
            raise OSError(errno.EINVAL, "not a link") from None
        raise


def getcwd() -> str:
    return spelling.normalize(os.getcwd())


def geteuid() -> int:
    """The owner that every file reports. What keeps a user's folders private is their access list."""
    return 0


def access(path: str | bytes, mode: int) -> bool:
    try:
        return os.access(on_disk(os.fsdecode(path)), mode)
    except (OSError, ValueError):
        return False


def stat(path: str, follow_symlinks: bool = True) -> os.stat_result:
    return os.stat(on_disk(path), follow_symlinks=follow_symlinks)


def scandir(path: str) -> os._ScandirIterator[str]:
    return os.scandir(on_disk(path))


def listdir(path: str) -> list[str]:
    return os.listdir(on_disk(path))


def mkdir(path: str, _: int) -> None:
    os.mkdir(on_disk(path))


def unlink(path: str) -> None:
    os.unlink(on_disk(path))


def utime(path: str) -> None:
    os.utime(on_disk(path))
