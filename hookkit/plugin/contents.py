"""Which of a plugin's files go into its zip, and why each of the others does not."""

from __future__ import annotations

import os
import re

from hookkit.errors import HookkitError
from hookkit.lean import files
from hookkit.plugin import archive, disk, git, site

_SECRET = re.compile(
    r"(?i)(?!.*\.(?:example|sample|template|dist)$)(?:\.env(?:[._~-].*)?|\.envrc|.*\.(?:env|key|p12|pfx|jks|ppk)"
    r"|\.(?:netrc|npmrc|pypirc|pgpass|git-credentials|ssh|aws|gnupg|kube|dev\.vars)"
    r"|id_(?:rsa|dsa|ecdsa|ed25519)|\.?(?:credentials|secrets?)\.(?:json|ya?ml|txt)|\.secrets?)"
)
_PRIVATE_KEY = re.compile(
    rb"-----BEGIN [A-Z ]{0,30}PRIVATE KEY-----(?:\s|\\n)+(?:[A-Za-z0-9+/]{40}|Proc-Type)"
)
_LITTER = re.compile(r"\.DS_Store|__pycache__|\.venv|\.(?:mypy|pytest|ruff)_cache|.*~|\..*\.sw[op]")
_AUTHORS = (".claude", "CLAUDE.local.md", site.SCHEMA, f"hooks/{site.SCHEMA}")
_SNIFFED = 1 << 20


class Contents:
    """`packed` gives the path behind each name in the zip, and `left_out` the reason for each other name."""

    def __init__(self, root: str, output: str) -> None:
        self.root = root
        self.output = output
        self.packed: dict[str, str] = {}
        self.left_out: dict[str, str] = {}
        self._ignored = git.ignored(root)
        self._walk("", (root,))

    def _walk(self, prefix: str, opened: tuple[str, ...]) -> None:
        folder = opened[-1]
        entries = sorted(os.listdir(folder))
        if self._ignored is None and ".gitignore" in entries:
            raise HookkitError(f"git is needed to read {disk.shown(folder + '/.gitignore')}; install it")
        if prefix and ".git" in entries:
            self._ignored = {*(self._ignored or ()), *(git.ignored(folder) or ())}
        for entry in entries:
            path = f"{folder}/{entry}"
            real = os.path.realpath(path)
            if reason := self._by_name(path) or self._by_link(path, real, opened) or _by_content(real):
                self.left_out[prefix + entry] = reason
            elif os.path.isdir(real):
                self._walk(f"{prefix}{entry}/", (*opened, real))
            else:
                self.packed[prefix + entry] = real

    def _by_name(self, path: str) -> str:
        name = os.path.basename(path)
        tests = {
            "version control": name in (".git", ".hg", ".svn", ".jj"),
            "may hold secrets": _SECRET.fullmatch(name),
            "an earlier zip": path == self.output,
            "only for the author": path[len(self.root) + 1 :] in _AUTHORS or _LITTER.fullmatch(name),
            "ignored by git": path in (self._ignored or ()),
        }
        return next((reason for reason, holds in tests.items() if holds), "")

    def _by_link(self, path: str, real: str, opened: tuple[str, ...]) -> str:
        if real == path:
            return ""
        if not disk.inside(real, self.root):
            return "a link out of the plugin"
        if any(disk.inside(folder, real) for folder in opened) or not os.path.exists(real):
            return "a broken or looping link"
        while real != self.root and not self._by_name(real):
            real = os.path.dirname(real)
        return "" if real == self.root else "a link to a file that is left out"

    def why_not(self, name: str) -> str:
        """Why a name is not in the zip. Empty if it is, or if there is no such file."""
        return next((reason for left, reason in self.left_out.items() if disk.inside(name, left)), "")


def _by_content(path: str) -> str:
    if not os.path.isfile(path):
        return "" if os.path.isdir(path) else "not a regular file"
    start = files.read(path, _SNIFFED)
    if start.startswith(b"PK") and archive.holds_plugin(path):
        return "an earlier zip"
    return "holds a private key" if _PRIVATE_KEY.search(start) else ""
