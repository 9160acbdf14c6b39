"""Reading and writing files, without `os`."""

from __future__ import annotations

import _imp
import sys
from collections.abc import Iterator

from hookkit.system import paths

if sys.platform == "win32":
    from hookkit.system.windows import calls as posix
else:
    import posix

NOWHERE = "NUL" if paths.WINDOWS else "/dev/null"
# O_NONBLOCK: a named pipe in a file's place must not hang the call.
APPENDING = posix.O_APPEND | posix.O_NONBLOCK

entries, names, touch, rename = posix.scandir, posix.listdir, posix.utime, posix.rename
is_terminal, read_at = posix.isatty, posix.pread


def digest(data: bytes | memoryview) -> str:
    """A quick 64-bit fingerprint for caches. It differs between Python versions: never store it."""
    return _imp.source_hash(sys.hexversion, data).hex()


def encoded(text: str) -> bytes:
    """A file name or an argument, as the system takes it."""
    try:
        return text.encode("utf-8", "surrogateescape")
    except UnicodeEncodeError:  # Half of a surrogate pair, from the payload.
        return text.encode("utf-8", "replace")


def stat(path: str, follow_links: bool = True) -> posix.stat_result | None:
    try:
        return posix.stat(path, follow_symlinks=follow_links)
    except (OSError, ValueError):
        return None


def exists(path: str) -> bool:
    return stat(path) is not None


def kind(path: str) -> str:
    """As `find -type` has it: "d", "f" or "l". Empty if it is missing, or something else."""
    found = stat(path, follow_links=False)
    if sys.platform == "win32" and found and found.st_reparse_tag == posix.JUNCTION:
        return "l"
    return {0o04: "d", 0o10: "f", 0o12: "l"}.get(found.st_mode >> 12, "") if found else ""


def listing(folder: str) -> Iterator[posix.DirEntry[str]]:
    """Nothing if it cannot be read."""
    try:
        with entries(folder) as found:
            yield from found
    except (OSError, ValueError):
        return


def is_folder(path: str) -> bool:
    found = stat(path)
    return found is not None and found.st_mode & 0o170000 == 0o040000


def require_own(folder: str, follow_links: bool = True) -> None:
    if posix.stat(folder, follow_symlinks=follow_links).st_uid != posix.geteuid():
        raise PermissionError(f"{folder} belongs to another user")


def identity(descriptor: int) -> int:
    """Differs once another file has taken this one's place."""
    return posix.fstat(descriptor).st_ino


def open_to_read(path: str, *_: object) -> int:
    return posix.open(path, posix.O_RDONLY | posix.O_NONBLOCK)


def drain(descriptor: int, most: int = 1 << 31) -> None:
    while most > 0 and (chunk := posix.read(descriptor, 1 << 20)):
        most -= len(chunk)


def read_all(descriptor: int, most: int) -> bytes:
    """Up to `most` bytes, fewer only at the end of the file."""
    chunks: list[bytes] = []
    # Most files are small, and a large buffer is dear to get.
    while most > 0 and (chunk := posix.read(descriptor, min(most, 1 << (20 if chunks[1:] else 16)))):
        chunks.append(chunk)
        most -= len(chunk)
    return b"".join(chunks)


def read(path: str, most: int = 1 << 30) -> bytes:
    descriptor = open_to_read(path)
    try:
        return read_all(descriptor, most)
    finally:
        posix.close(descriptor)


def read_range(path: str, start: int, end: int) -> bytes:
    descriptor = open_to_read(path)
    try:
        return read_at(descriptor, end - start, start)
    finally:
        posix.close(descriptor)


def write_all(descriptor: int, data: bytes) -> None:
    view = memoryview(data)
    while view:
        view = view[posix.write(descriptor, view) :]


def make_folders(folder: str, mode: int = 0o700) -> None:
    try:
        posix.mkdir(folder, mode)
    except FileExistsError:
        pass
    except FileNotFoundError:
        above = paths.parent(folder)
        if exists(above):
            raise
        make_folders(above, mode)
        if is_folder(above):
            make_folders(folder, mode)


def create(path: str, flags: int = 0, mode: int = 0o600) -> int:
    """Open `path` to write, making it and its folders if need be. Private unless `mode` says otherwise."""
    flags |= posix.O_WRONLY | posix.O_CREAT
    try:
        return posix.open(path, flags, mode)
    except FileNotFoundError:
        make_folders(paths.parent(path), mode | (mode & 0o444) >> 2)
        return posix.open(path, flags, mode)


def replace(path: str, data: bytes, mode: int = 0o600) -> None:
    """Write by rename, so that a reader sees the old content or the new and never a part."""
    draft = f"{path}.{posix.getpid()}.tmp"
    descriptor = create(draft, posix.O_TRUNC, mode)
    try:
        try:
            write_all(descriptor, data)
        finally:
            posix.close(descriptor)  # Windows renames no file that is open.
        posix.rename(draft, path)
    except BaseException:
        remove(draft)
        raise


def append(path: str, data: bytes) -> int:
    """Add `data` in one write, so that parallel callers do not interleave. Returns the new size."""
    descriptor = create(path, APPENDING)
    try:
        write_all(descriptor, data)
        return posix.fstat(descriptor).st_size
    finally:
        posix.close(descriptor)


def remove(path: str) -> bool:
    """Remove `path`. Of several processes that try, only one is told that it did."""
    try:
        posix.unlink(path)
    except OSError:
        return False
    return True


def overwrite(path: str, data: bytes) -> None:
    """Quicker than `replace`, for a few bytes whose length never changes."""
    descriptor = create(path)
    try:
        write_all(descriptor, data)
    finally:
        posix.close(descriptor)


def by_age(folder: str) -> list[tuple[float, str]]:
    """The modification time and path of each entry in `folder`, newest first."""
    folder = paths.canonical(folder)
    entries = ((stat(path), path) for path in (f"{folder}/{name}" for name in posix.listdir(folder)))
    return sorted(((found.st_mtime, path) for found, path in entries if found), reverse=True)


def keep_newest(folder: str, count: int) -> None:
    for _, path in by_age(folder)[count:]:
        remove(path)
