"""Path arithmetic, without `os.path`."""

from __future__ import annotations

import posix

_MOST_LINKS = 40

read_link = posix.readlink


def name(path: str) -> str:
    return path.rstrip("/").rpartition("/")[2]


def parent(path: str) -> str:
    folder, slash, _ = path.rstrip("/").rpartition("/")
    return folder or ("/" if slash or path.startswith("/") else ".")


def join(folder: str, path: str) -> str:
    return path if path.startswith("/") else f"{folder.rstrip('/')}/{path}"


def normalize(path: str) -> str:
    """An absolute path with `.` and `..` worked out by their spelling alone."""
    parts: list[str] = []
    for part in path.split("/"):
        if part == "..":
            del parts[-1:]
        elif part and part != ".":
            parts.append(part)
    return "/" + "/".join(parts)


def absolute(path: str) -> str:
    return normalize(path if path.startswith("/") else f"{posix.getcwd()}/{path}")


def resolve(path: str) -> str:
    """As `os.path.realpath`: the file need not exist."""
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
            try:
                target = read_link("/" + "/".join(parts))
            except (OSError, ValueError) as error:
                if getattr(error, "errno", None) != 22:  # EINVAL: it exists and is no link.
                    missing_from = len(parts)
                continue
            links += 1
            del parts[0 if target.startswith("/") else -1 :]
            pending += target.split("/")[::-1]
    return "/" + "/".join(parts)
