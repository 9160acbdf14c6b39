"""Disks on which `.ENV` is `.env`, as is usual on macOS and Windows."""

from __future__ import annotations

from hookkit.system import files, paths


def fold(text: str) -> str:
    """One spelling for all that such a disk takes for the same. Apple's also joins accents."""
    if text.replace("…", "").isascii():  # It stands for what is unknown, and needs no tables.
        return text.lower()
    import unicodedata

    return unicodedata.normalize("NFC", text).lower()


def is_ignored(path: str) -> bool:
    """Asks the nearest folder above `path` for one of its entries in another case. Writes nothing."""
    if paths.WINDOWS:
        return True
    while path not in ("/", "."):
        path = paths.parent(path)
        if name := next((entry.name for entry in files.listing(path) if _can_tell(entry.name, path)), None):
            return files.exists(f"{path}/{name.swapcase()}") and name.swapcase() not in _names(path)
    return False


def _can_tell(name: str, folder: str) -> bool:
    return name.isascii() and name.swapcase() != name and files.exists(f"{folder}/{name}")


def on_disk(path: str) -> str:
    """The absolute `path`, with the part that exists spelt as the disk has it."""
    if not is_ignored(path):
        return path
    found = ""
    for name in path.split("/")[1:]:
        names = _names(found or "/")
        if name not in names and files.exists(f"{found}/{name}"):
            name = next((entry for entry in names if fold(entry) == fold(name)), name)
        found += "/" + name
    return found


def _names(folder: str) -> list[str]:
    return [entry.name for entry in files.listing(folder)]
