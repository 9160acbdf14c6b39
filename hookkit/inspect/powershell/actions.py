"""What a cmdlet changes in the shell, what it runs, and what it puts out."""

from __future__ import annotations

from hookkit.inspect.bash import variables
from hookkit.inspect.commands import windows_paths
from hookkit.inspect.commands.place import UNKNOWN, Glob
from hookkit.inspect.powershell import launchers
from hookkit.inspect.powershell.commands import Cmdlet
from hookkit.inspect.powershell.walker import Walker
from hookkit.inspect.programs.cmdlets import Argument, Signature
from hookkit.system import files, paths

_FED_PATHS = (
    "Remove-Item",
    "Copy-Item",
    "Move-Item",
    "Rename-Item",
    "Get-Content",
    "Clear-Content",
    "Get-Item",
)
_MOVES = {"Set-Location": "cd", "Push-Location": "pushd", "Pop-Location": "popd"}


def settle_paths(
    shell: Walker, signature: Signature, bound: dict[str, list[str]], arguments: list[Argument]
) -> None:
    """Turn the values of the parameters that name files into the paths that they amount to."""
    name = signature.names[0]
    if name in _FED_PATHS and shell.piped is not None:
        if "Path" in bound and "Destination" in signature.kinds and "Destination" not in bound:
            bound["Destination"] = bound.pop("Path")
        bound.setdefault("Path", shell.piped)
    if name == "Select-String" and (named := _files_piped(shell)):
        bound.setdefault("Path", named)
    if name in ("Copy-Item", "Move-Item"):
        bound.setdefault("Destination", ["."])
    if name in ("New-Item", "mkdir") and "Name" in bound:
        bound["Path"] = _below(shell, bound.get("Path", ["."]), bound["Name"])
    if name in _FED_PATHS and (picked := bound.get("Include") or bound.get("Filter")):
        folders = [word.removesuffix("*").rstrip("/\\") or "." for word in bound.get("Path", ["."])]
        bound["Path"] = _below(shell, folders, picked)
    is_literal = any(flag.lower().startswith(("-li", "-lp", "-psp")) for flag, _ in arguments)
    for parameter, words in bound.items():
        if signature.kinds.get(parameter) in ("<", ">"):
            bound[parameter] = [
                shell.path(word, is_literal) if windows_paths.is_file(word) else word for word in words
            ]
    if name == "Rename-Item" and bound.get("Path") and "/" not in "".join(bound.get("NewName", ["/"])):
        folder, slash, _ = bound["Path"][0].rpartition("/")
        bound["NewName"] = [folder + slash + "".join(bound["NewName"])]


def _files_piped(shell: Walker) -> list[str]:
    """Those that the stage before has picked by name. As with `grep -r`, a whole folder names none."""
    before = shell.line.commands[-1].name if shell.line.commands else ""
    piped = (shell.piped or []) if before in ("Get-ChildItem", "Get-Item") else []
    return [word for word in piped if not word.endswith(("/*", UNKNOWN))]


def _below(shell: Walker, folders: list[str], names: list[str]) -> list[str]:
    size = len(folders) * sum(map(len, names)) + len(names) * sum(map(len, folders))
    if not shell.spend(size + len(folders) * len(names)):
        return [UNKNOWN]
    return [folder.rstrip("/\\") + "/" + name.lstrip("/\\") for folder in folders for name in names]


def apply(shell: Walker, command: Cmdlet) -> list[str]:
    """Returns its output."""
    name, bound = command.name or "", command.bound
    if name in _MOVES:
        variables.move(shell, _MOVES[name], bound.get("Path", []))
    elif name == "Invoke-Expression":
        command.sources[0].readers = [command]
        shell.read_powershell("\n".join(bound.get("Command") or shell.piped or []))
    elif name == "Start-Process":
        launchers.start_process(shell, command)
    elif name in ("Set-Variable", "New-Variable"):
        command.plain = False
        shell.assign(shell.key("".join(bound.get("Name", []))), bound.get("Value", [UNKNOWN]))
    elif name in ("Set-Alias", "New-Alias"):
        command.plain = False
        shell.assign("alias " + "".join(bound.get("Name", [])).lower(), bound.get("Value") or [UNKNOWN])
    for parameter in ("OutVariable", "PipelineVariable", "ErrorVariable", "Variable"):
        for variable in bound.get(parameter, ()):
            command.plain = False
            shell.assign(shell.key(variable), [UNKNOWN])
    return _output(shell, name, bound)


def _output(shell: Walker, name: str, bound: dict[str, list[str]]) -> list[str]:
    if name == "Get-Location":
        return shell.variable("pwd")
    if name == "Write-Output":
        return bound.get("Object", []) + bound.get("", [])
    if name in ("Get-Item", "Resolve-Path"):
        return bound.get("Path", [UNKNOWN])
    if name == "Join-Path":
        below = "/".join(bound.get("ChildPath", []) + bound.get("", []))
        return _below(shell, bound.get("Path", [UNKNOWN]), [below])
    if name == "Split-Path" and bound.keys() <= {"Path", "Parent"}:
        return [
            UNKNOWN if UNKNOWN in word else paths.parent(shell.path(word))
            for word in bound.get("Path", [UNKNOWN])
        ]
    if name == "Sort-Object":
        return shell.piped or [UNKNOWN]
    if name in ("Where-Object", "Select-Object"):  # Some of a folder's files, but not all.
        return [_some_of(word) for word in shell.piped or [UNKNOWN]]
    if name == "Get-ChildItem":
        return _children(shell, bound)
    return [UNKNOWN]


def _some_of(word: str) -> str:
    return word[:-1] + UNKNOWN if f"/{word}".endswith("/*") else word


def _children(shell: Walker, bound: dict[str, list[str]]) -> list[str]:
    names = bound.get("Include") or bound.get("Filter")
    is_all = bound.keys().isdisjoint(("Exclude", "File", "Directory", "Hidden", "Attributes"))
    found = []
    for word in bound.get("Path", ["."]):
        is_file = UNKNOWN not in (path := shell.place.path(word)) and files.exists(path)
        if not names and (isinstance(word, Glob) or (is_file and not files.is_folder(path))):
            found.append(word if is_all else UNKNOWN)
        else:
            found += _below(shell, [word], names or ["*" if is_all else UNKNOWN])
    return found
