"""Path arithmetic, without `os.path`. On every system a path has `/` between its names and at its root."""

from __future__ import annotations

import sys

if sys.platform == "win32":
    from hookkit.system.windows import calls as posix
    from hookkit.system.windows import spelling
else:
    import posix

WINDOWS = sys.platform == "win32"
_MOST_LINKS = 40

read_link = posix.readlink


def canonical(path: str, folder: str = "") -> str:
    """A path from outside, in our form. The functions here and in `files` take either."""
    if sys.platform == "win32":
        return spelling.canonical(path, folder)
    return path


def from_value(text: str) -> str:
    """`canonical` if it is plainly an absolute path, since any other text may need its backslashes."""
    return canonical(text) if WINDOWS and (text[1:3] in (":\\", ":/") or text[:2] == "\\\\") else text


def native(path: str) -> str:
    """For people and programs. A relative path keeps its `/`, which each of Windows' shells takes."""
    if sys.platform == "win32" and spelling.root(spelling.canonical(path)):
        return spelling.native(path)
    return path


def name(path: str) -> str:
    if WINDOWS:
        path = canonical(path)
    return path.rstrip("/").rpartition("/")[2]


def parent(path: str) -> str:
    if WINDOWS:
        path = canonical(path)
    folder, slash, _ = path.rstrip("/").rpartition("/")
    return folder or ("/" if slash or path.startswith("/") else ".")


def join(folder: str, path: str) -> str:
    if WINDOWS:
        folder = canonical(folder)
        path = canonical(path, folder)
    return path if path.startswith("/") else f"{folder.rstrip('/')}/{path}"


def normalize(path: str) -> str:
    """An absolute path with `.` and `..` worked out by their spelling alone."""
    if sys.platform == "win32":
        return spelling.normalize(path)
    parts: list[str] = []
    for part in path.split("/"):
        if part == "..":
            del parts[-1:]
        elif part and part != ".":
            parts.append(part)
    return "/" + "/".join(parts)


def absolute(path: str) -> str:
    return normalize(path if path.startswith("/") else join(posix.getcwd(), path))


def resolve(path: str, no_links: set[str] | None = None) -> str:
    """As `os.path.realpath`: the file need not exist. `no_links` gathers what need not be asked again."""
    if sys.platform == "win32":
        return posix.realpath(absolute(path))
    pending = (path if path.startswith("/") else f"{posix.getcwd()}/{path}").split("/")[::-1]
    parts: list[str] = []
    links = 0
    missing_from = None  # Nothing below a missing folder is a link, which keeps long paths linear.
    while pending:
        part = pending.pop()
        if part == "..":
            del parts[-1:]
        elif part and part != ".":
            parts.append(part)
            if links == _MOST_LINKS or (missing_from is not None and len(parts) > missing_from):
                continue
            missing_from = None
            here = "/" + "/".join(parts)
            if no_links and here in no_links:
                continue
            try:
                target = read_link(here)
            except (OSError, ValueError) as error:
                if getattr(error, "errno", None) != 22:  # EINVAL: it exists and is no link.
                    missing_from = len(parts)
                elif no_links is not None:
                    no_links.add(here)
                continue
            links += 1
            del parts[0 if target.startswith("/") else -1 :]
            pending += target.split("/")[::-1]
    return "/" + "/".join(parts)
