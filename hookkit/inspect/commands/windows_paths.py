"""Words of PowerShell, cmd and Windows programs, as paths."""

from __future__ import annotations

from hookkit.inspect.commands.place import Glob
from hookkit.system.windows import spelling

_PROVIDERS = ("env:", "variable:", "function:", "alias:", "hklm:", "hkcu:", "cert:", "wsman:", "registry::")


def is_file(word: str) -> bool:
    return not word.lower().startswith(_PROVIDERS) and word.lower() not in ("", "nul", "/dev/null")


def path(word: str, home: str, folder: str = "", is_literal: bool = False) -> str:
    r"""`folder` settles `\x` and `C:x`. Leave it out where the word may be no path, as `a:b` may."""
    if isinstance(word, Glob) and not word.is_windows:
        return word  # Bash expands it before the program sees it.
    if word.lower().startswith(("filesystem::", "microsoft.powershell.core\\filesystem::")):
        word = word.partition("::")[2]
    if word[:2] in ("~", "~/", "~\\"):  # Cmdlets expand it themselves, so quotes make no difference.
        word = home + word[1:]
    word = spelling.canonical(word, folder)
    if is_literal or not ("*" in word or "?" in word or "[" in word):
        return word
    word = word[:-2] if f"/{word}".endswith("/*.*") else word  # It matches names with no dot too.
    glob = Glob(word)
    glob.pattern, glob.is_windows = word, True
    return glob
