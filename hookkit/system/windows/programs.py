"""Finds what starts a program, so that a rule which was written for Linux or macOS finds it here too."""

from __future__ import annotations

import os
import sys

from hookkit.system.windows import calls, spelling

_POWERSHELL = ("-NoProfile", "-NonInteractive", "-ExecutionPolicy", "Bypass")
_START = "import sys,zipimport as z;del sys.argv[0];exec(z.zipimporter(sys.argv[0]).get_data('__main__.py'))"
_PYTHONS = ("python", "python3")
_SHELLS = ("sh", "bash")
_POSIX_FOLDERS = ("/bin/", "/usr/bin/", "/usr/local/bin/")


def find(name: str, folder: str | None = None) -> str | None:
    """As on POSIX, the current folder is searched only if PATH says so."""
    name = spelling.canonical(name, folder or "")
    if name.startswith(_POSIX_FOLDERS):
        name = name.rpartition("/")[2]
    if name in _SHELLS:
        return git_bash()
    found = _search(name, folder)
    if name in _PYTHONS and (not found or "/windowsapps/" in found.lower()):  # That is the Store's stub.
        return spelling.canonical(sys.executable)
    if not found and "/" not in name and (bash := git_bash()):  # Git brings `cat`, `cp` and the like.
        return _search(f"{bash}/../../usr/bin/{name}", None) or _search(f"{bash}/../{name}", None)
    return found


def _search(name: str, folder: str | None) -> str | None:
    for entry in ["."] if "/" in name else os.environ.get("PATH", "").split(";"):
        path = name if name.startswith("/") else spelling.canonical(entry.strip('"') or ".") + "/" + name
        if folder and not path.startswith("/"):
            path = f"{folder}/{path}"
        for ending in (*spelling.PROGRAM_ENDINGS, "", ".ps1") if path.startswith("/") else ():
            if calls.access(path + ending, os.F_OK) and not os.path.isdir(calls.on_disk(path + ending)):
                return spelling.normalize(path + ending)
    return None


def git_bash() -> str | None:
    """Never the `bash.exe` of Windows itself, which starts WSL."""
    git = _search("git", None) or ""
    places = [os.environ.get("CLAUDE_CODE_GIT_BASH_PATH", "")]
    places += [f"{git}/{up}/bin/bash.exe" for up in ("../..", "../../..") if git]
    places.append(os.environ.get("PROGRAMFILES", "") + "/Git/bin/bash.exe")
    paths = (spelling.normalize(place) for place in places if spelling.root(spelling.canonical(place)))
    return next((path for path in paths if calls.access(path, os.F_OK)), None)


def powershell() -> list[str]:
    return [_search("pwsh", None) or "powershell", *_POWERSHELL]


def interpreter(path: str) -> list[str]:
    """What must come before the file at `path` for it to run. Empty if it is a program by itself."""
    ending = os.path.splitext(path)[1].lower()
    if ending in spelling.PROGRAM_ENDINGS:
        return []
    if ending == ".ps1":
        return [*powershell(), "-File"]
    with open(calls.on_disk(path), "rb") as script:
        first = script.readline(200).decode("utf-8", "replace")
    if not first.startswith("#!"):
        return {".py": ["python"], ".sh": ["sh"]}.get(ending, [])
    words = first[2:].split()
    if words and words[0].endswith("/env"):
        return words[2:] if words[1:2] == ["-S"] else words[1:]
    return words


def quiet_shell(line: str) -> list[str]:
    if bash := git_bash():
        return [bash, "-c", f"exec 2>/dev/null\n{line}"]
    return [*powershell(), "-Command", f"& {{\n{line}\n}} 2>$null"]


def for_bundle(path: str) -> list[str]:
    return [sys.executable, "-I", "-S", "-X", "utf8", "-c", _START, spelling.native(path)]
