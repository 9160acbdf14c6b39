"""Changing an author's files without losing anything of theirs."""

from __future__ import annotations

from hookkit.errors import HookkitError
from hookkit.system import env, files, paths
from hookkit.system.portable import os


def content(path: str) -> bytes | None:
    """None if there is no such file."""
    try:
        return files.read(path)
    except FileNotFoundError:
        return None
    except IsADirectoryError:
        raise HookkitError(f"{shown(path)} is a folder, where a file should be") from None


def save(path: str, data: bytes) -> bool:
    """Write by rename, through any link and with the permissions it had. Returns whether it changed."""
    if content(path) == data:
        return False
    target = os.path.realpath(path)
    before = files.stat(target)
    require_writable(path)
    files.replace(target, data, 0o600 if before else 0o666)
    if before:
        os.chmod(target, before.st_mode & 0o7777)
    return True


def require_writable(path: str) -> None:
    if os.path.exists(path) and not os.access(path, os.W_OK):
        raise HookkitError(f"{shown(path)} is read-only")


def append(path: str, text: str, gap: str = "") -> None:
    """Add lines at the end, with the file's own line ending. `gap` parts them from what is there."""
    before = content(path) or b""
    if before:
        text = ("" if before.endswith(b"\n") else "\n") + gap + text
    save(path, before + os.fsencode(text.replace("\n", "\r\n") if b"\r\n" in before else text))


def add_line(path: str, line: str) -> bool:
    """Returns whether the file lacked it."""
    lines = (content(path) or b"").removeprefix(b"\xef\xbb\xbf").splitlines()
    lacking = os.fsencode(line).split() not in map(bytes.split, lines)
    if lacking:
        append(path, line + "\n")
    return lacking


def remove_line(path: str, line: str) -> bool:
    """Returns whether the file had it."""
    lines = (content(path) or b"").splitlines(keepends=True)
    kept = [one for one in lines if one.strip() != os.fsencode(line)]
    return kept != lines and save(path, b"".join(kept))


def is_executable(path: str) -> bool:
    """Whether it should be on Linux and macOS. Windows keeps no such mark, so there a `#!` line says it."""
    return files.read(path, 2) == b"#!" if paths.WINDOWS else bool(os.stat(path).st_mode & 0o100)


def inside(path: str, folder: str) -> bool:
    return (path + "/").startswith(folder.rstrip("/") + "/")


def whole(path: str) -> str:
    """The absolute path, for people."""
    return paths.native(os.path.abspath(path))


def shown(path: str) -> str:
    """A path that works from the current folder, and is short where it can be."""
    here = os.getcwd()
    path = os.path.normpath(path)
    return os.path.relpath(path, here) if inside(path, here) else paths.native(path)


def quoted(path: str) -> str:
    """For a shell, and from `$HOME` where it can be, since people share their settings between machines."""
    home = env.home()
    start = "$HOME" if home != "/" and inside(path, home) else ""
    rest = path[len(home) :] if start else path
    if paths.WINDOWS and not start:
        rest = paths.native(path).replace("\\", "/")  # As both bash and PowerShell take it.
    return '"' + start + "".join("\\" + letter if letter in '\\"$`' else letter for letter in rest) + '"'
