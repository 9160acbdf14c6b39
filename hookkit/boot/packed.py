"""Most of the bundle's files are one member of its archive, since they compress far better together.

The member is a checksum, then each name and content, all joined by NUL.
"""

from __future__ import annotations

import zipimport
import zlib

MEMBER = "site-packages/packed"


def pack(files: dict[str, bytes]) -> bytes:
    if any(b"\0" in data for data in files.values()):
        raise ValueError("only text can be packed")
    body = b"\0".join(name.encode() + b"\0" + data for name, data in files.items())
    return b"%d\0" % zlib.crc32(body) + body


def unpack(bundle: str) -> dict[str, bytes]:
    checksum, _, body = zipimport.zipimporter(bundle).get_data(MEMBER).partition(b"\0")
    if checksum != b"%d" % zlib.crc32(body):
        raise ValueError("the bundle is damaged")
    parts = body.split(b"\0")
    return dict(zip(map(bytes.decode, parts[::2]), parts[1::2]))
