r"""Windows paths, to and from the one form that hookkit works in. It runs on any system.

C:\Users\jo           /c/Users/jo
\\server\share\a      /UNC/server/share/a
\\.\PhysicalDrive0    /dev/PhysicalDrive0
"""

from __future__ import annotations

PROGRAM_ENDINGS = (".exe", ".com", ".cmd", ".bat")

_LETTERS = frozenset("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ")
_VERBATIM = ("//?/", "//./", "/??/")
_CYGWIN = ("/cygdrive/", "/proc/cygdrive/")
_THIS_MACHINE = ("localhost", "127.0.0.1", "--1.ipv6-literal.net")


def canonical(written: str, folder: str = "") -> str:
    r"""`written` with `/` between its names, and its root in our form. A relative path stays relative.

    `\x` and `C:x` depend on the `folder` in which they are read. Without one they keep their start.
    """
    path = written.replace("\\", "/")
    if path.startswith(_VERBATIM):
        path = path[4:]
        if path[:4].upper() == "UNC/":
            return _on_share(path[4:])
        if not _has_drive(path):
            return "/dev/null" if path.lower() == "nul" else "/dev/" + path
        return f"/{path[0].lower()}{path[2:]}"
    if _has_drive(path):
        drive, rest = "/" + path[0].lower(), path[2:]
        if rest.startswith("/"):
            return drive + rest
        if not folder:
            return path
        return f"{folder if root(folder) == drive else drive}/{rest}".rstrip("/")
    if path.startswith("//") and "/" in path[2:].strip("/") and path[2] != "/":
        return _on_share(path[2:])
    if written.startswith("\\"):
        return root(folder) + path
    if path.startswith(_CYGWIN):
        path = path.partition("/cygdrive")[2]
    return path[:2].lower() + path[2:] if _is_on_drive(path) else path


def native(path: str) -> str:
    """As Windows writes it. `path` may be in either form."""
    path = canonical(path)
    if _is_on_drive(path):
        path = f"{path[1].upper()}:/{path[3:]}"
    elif path.startswith("/UNC/"):
        path = "/" + path[4:]
    elif path.startswith("/dev/"):
        path = "NUL" if path == "/dev/null" else "//./" + path[5:]
    return path.replace("/", "\\")


def root(path: str) -> str:
    """The drive or the share of a canonical path. Empty if it names none."""
    if path.startswith("/UNC/"):
        return "/".join(path.split("/")[:4])
    return path[:2] if _is_on_drive(path) else ""


def normalize(path: str) -> str:
    """An absolute path as Windows reads it: `..` stops at the root, and a name loses what is ignored."""
    path = canonical(path)
    start = root(path)
    names: list[str] = []
    for written in path[len(start) :].split("/"):
        name = _as_opened(written)
        if name == "..":
            del names[-1:]
        elif name and name != ".":
            names.append(name)
    return "/".join([start, *names]) or "/"


def _as_opened(name: str) -> str:
    """`a.txt. ` and the stream `a.txt::$DATA` are `a.txt`."""
    name = name.partition(":")[0].rstrip(" ")
    return name.rstrip(". ") or name


def _on_share(path: str) -> str:
    server, _, rest = path.partition("/")
    if server.lower() in _THIS_MACHINE and rest[:1] in _LETTERS and rest[1:3] in ("$", "$/"):
        return f"/{rest[0].lower()}{rest[2:]}"  # Each drive is also shared, as `C$`.
    return "/UNC/" + path


def _has_drive(path: str) -> bool:
    return path[1:2] == ":" and path[0] in _LETTERS


def _is_on_drive(path: str) -> bool:
    return path[:1] == "/" and path[1:2] in _LETTERS and path[2:3] in ("", "/")
