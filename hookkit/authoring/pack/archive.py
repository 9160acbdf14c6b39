"""The plugin's zip: the same bytes for the same files, within the host's limits."""

from __future__ import annotations

import io
import zipfile
import zlib
from collections.abc import Mapping

from hookkit.errors import HookkitError
from hookkit.system import disk, files
from hookkit.system.portable import os

BUNDLE = "hooks/hookkit"
_SIZE_LIMIT = 256 << 20
_RATIO_LIMIT = 45  # The host refuses 50:1.
_ZLIB_FRAME = 6  # The header and checksum, which a zip does not store.


def build(paths: Mapping[str, str], fresh: Mapping[str, bytes]) -> bytes:
    """`paths` gives the file behind each name, and `fresh` the content of names that are not on disk."""
    output = io.BytesIO()
    with zipfile.ZipFile(output, "w") as archive:
        for name in sorted({*paths, *fresh}):
            data = fresh[name] if name in fresh else files.read(paths[name], _SIZE_LIMIT + 1)
            _require_room(max(len(data), output.tell()), paths)
            executable = name == BUNDLE or (name not in fresh and disk.is_executable(paths[name]))
            within_ratio = len(data) < _RATIO_LIMIT * (len(zlib.compress(data)) - _ZLIB_FRAME)
            method = zipfile.ZIP_DEFLATED if within_ratio else zipfile.ZIP_STORED
            archive.writestr(_entry(name, executable), data, method)
    _require_room(output.tell(), paths)
    return output.getvalue()


def _entry(name: str, executable: bool) -> zipfile.ZipInfo:
    if name.encode("utf-8", "replace").decode() != name:
        raise HookkitError(f"the name {name!a} is not UTF-8; rename the file")
    entry = zipfile.ZipInfo(name)
    entry.create_system = 3  # Unix, wherever it is made, or the modes would not count.
    entry.external_attr = (0o100755 if executable else 0o100644) << 16
    return entry


def _require_room(size: int, paths: Mapping[str, str]) -> None:
    if size > _SIZE_LIMIT:
        largest = max(paths, key=lambda name: os.path.getsize(paths[name]))
        raise HookkitError(f"Claude Code loads no zip over 256 MiB; the largest file is {largest}")


def holds_plugin(path: str) -> bool:
    try:
        with open(path, "rb", opener=files.open_to_read) as file, zipfile.ZipFile(file) as archive:
            return any(f"/{name}".endswith(f"/{BUNDLE}") for name in archive.namelist())
    except (zipfile.BadZipFile, ValueError, NotImplementedError):
        return False
