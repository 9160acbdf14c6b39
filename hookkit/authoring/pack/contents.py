"""Which of a plugin's files go into its zip, and why each of the others does not."""

from __future__ import annotations

import re
from collections.abc import Sequence

from hookkit.authoring.pack import archive, leaks
from hookkit.errors import HookkitError
from hookkit.hosts.site import SCHEMA
from hookkit.system import disk, files, git_ignores
from hookkit.system.portable import os

_LITTER = re.compile(r"\.DS_Store|__pycache__|\.venv|\.(?:mypy|pytest|ruff)_cache|.*~|\..*\.sw[op]")
_AUTHORS = (".claude", "CLAUDE.local.md", SCHEMA, f"hooks/{SCHEMA}")
_HOSTS_TYPES = ".claude-plugin/types"
_SNIFFED = 1 << 12


class Contents:
    """`packed` gives the path behind each name in the zip, and `left_out` the reason for each other name.

    The author vouches for the files in `not_secret`. With `only`, it looks no further than at those names.
    """

    def __init__(
        self, root: str, not_secret: Sequence[str], output: str = "", only: Sequence[str] = ()
    ) -> None:
        self.root = root
        self.output = output
        self.not_secret = [os.path.normpath(name) for name in not_secret]
        self._only = only
        self.packed: dict[str, str] = {}
        self.left_out: dict[str, str] = {}
        self._ignored = git_ignores.ignored(root)
        self._walk("", (root,))

    def _walk(self, prefix: str, opened: tuple[str, ...]) -> None:
        folder = opened[-1]
        entries = sorted(os.listdir(folder))
        if self._ignored is None and ".gitignore" in entries:
            raise HookkitError(f"git is needed to read {disk.shown(folder + '/.gitignore')}; install it")
        if prefix and ".git" in entries:
            self._ignored = {*(self._ignored or ()), *(git_ignores.ignored(folder) or ())}
        for entry in entries:
            if self._only and not any(disk.inside(name, prefix + entry) for name in self._only):
                continue
            path = f"{folder}/{entry}"
            real = os.path.realpath(path)
            if reason := self._by_name(path) or self._by_link(path, real, opened) or self._by_content(real):
                self.left_out[prefix + entry] = reason
            elif os.path.isdir(real):
                self._walk(f"{prefix}{entry}/", (*opened, real))
            else:
                self.packed[prefix + entry] = real

    def _by_name(self, path: str) -> str:
        name = os.path.basename(path)
        tests = {
            "version control": name in (".git", ".hg", ".svn", ".jj"),
            "may hold secrets": self._has_secret_name(path[len(self.root) + 1 :]),
            "an earlier zip": path == self.output,
            "only for the author": path[len(self.root) + 1 :] in _AUTHORS or _LITTER.fullmatch(name),
            "written by the host": _is_the_hosts(path[len(self.root) + 1 :], path),
            "ignored by git": path in (self._ignored or ()),
        }
        return next((reason for reason, holds in tests.items() if holds), "")

    def _has_secret_name(self, name: str) -> bool:
        if any(disk.inside(vouched, name) for vouched in self.not_secret):
            return False
        # The other files of a secret folder stay out when one of them is vouched for.
        while name and not leaks.has_secret_name(name, os.path.isdir(f"{self.root}/{name}")):
            name = os.path.dirname(name) if self.not_secret else ""
        return bool(name)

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

    def _by_content(self, path: str) -> str:
        if not os.path.isfile(path):
            return "" if os.path.isdir(path) else "not a regular file"
        start = files.read(path, _SNIFFED)
        if start.startswith(b"PK") and archive.holds_plugin(path):
            return "an earlier zip"
        is_vouched = path[len(self.root) + 1 :] in self.not_secret
        return "holds a private key" if not is_vouched and leaks.is_private_key(start) else ""

    def why_not(self, name: str) -> str:
        """Why a name is not in the zip. Empty if it is, or if there is no such file."""
        if name.startswith(("/", "../")):
            return "outside the plugin"
        return next((reason for left, reason in self.left_out.items() if disk.inside(name, left)), "")


def _is_the_hosts(name: str, path: str) -> bool:
    """Beside a mod, the host leaves its types and a tsconfig.json that does no more than name them."""
    if name == "tsconfig.json" and os.path.isfile(path):
        return (
            b"".join(files.read(path, _SNIFFED).split())
            == b'{"extends":"./%s/tsconfig.json"}' % _HOSTS_TYPES.encode()
        )
    return name == _HOSTS_TYPES
