"""The names that `ls`, `grep -l` and `fd` print."""

from __future__ import annotations

from hookkit.inspect.behaviour import find, operands
from hookkit.inspect.behaviour.wrapping import MOST_INPUTS
from hookkit.inspect.commands.command import Command, Found
from hookkit.inspect.commands.place import UNKNOWN, Glob
from hookkit.inspect.programs import options
from hookkit.system import files

FD_ACTIONS = ("-x", "-X", "--exec", "--exec-batch")
_PLAIN_LS = {"-1", "-d", "-t", "-r", "-S", "-U", "-a", "-A", "--"}


def ls(command: Command) -> list[Found]:
    """The names in a folder that it is given are printed without it, and so name other paths."""
    arguments = command.arguments
    if not arguments.names <= _PLAIN_LS:
        return []
    if not arguments.operands and not arguments.has("-d"):
        everything = Glob("*")
        everything.pattern = "*"
        return [(everything, None)]
    are_files = not any(
        files.is_folder(command.base.path(word)) for word in arguments.operands if command.place.is_local
    )
    return [(word, None) for word in arguments.operands] if are_files or arguments.has("-d") else []


def grep(command: Command) -> list[Found]:
    if not command.arguments.has("-l", "--files-with-matches") or not command.place.is_local:
        return []
    searched = [path for path, writes in operands.files(command) if not writes] or [command.place.folder]
    return [(f"{path}/{UNKNOWN}" if files.is_folder(path) else path, None) for path in searched[:MOST_INPUTS]]


def fd(command: Command) -> list[Found]:
    """As the `find` that picks the same, except that fd also passes over what git ignores."""
    end = next((at for at, word in enumerate(command.words) if word in FD_ACTIONS), len(command.words))
    arguments = options.ParsedArguments("fd", command.words[:end])
    pattern, *roots = arguments.operands or [""]
    name = pattern if arguments.has("-g", "--glob") else _as_glob(pattern)
    extensions = ["*." + one.lstrip(".") for one in arguments.given("-e", "--extension")]
    words = ["find", *(roots or ["."]), "-mindepth", "1"]
    for depth in arguments.given("-d", "--max-depth"):
        words += ["-maxdepth", depth]
    is_unrestricted = arguments.has("-H", "--hidden", "-u", "--unrestricted")
    for left_out in arguments.given("-E", "--exclude") + ([] if is_unrestricted else [".*"]):
        words += ["-name", left_out, "-prune", "-o"]
    if kinds := [kind[:1] for kind in arguments.given("-t", "--type") if kind[:1] in ("f", "d")]:
        words += ["-type", ",".join(kinds)]
    if extensions:
        words += ["(", *[word for one in extensions for word in ("-o", "-iname", one)][1:], ")"]
    words += ["-ipath" if arguments.has("-p", "--full-path") else "-iname", name, "-print"]
    return find.found_by_words(command.base, words, extensions[0] if len(extensions) == 1 else "")


def _as_glob(regex: str) -> str:
    """Unknown, unless it is one of the simple ones."""
    glob = "/".join(part.replace(".*", "*").replace(".", "?") for part in regex.split("\\."))
    if "/" in regex or not set(regex.replace("\\.", "").replace(".*", "")).isdisjoint("\\[(|+?*{"):
        return UNKNOWN
    glob = glob.replace("/", ".")
    glob = glob[1:] if glob.startswith("^") else "*" + glob
    return glob[:-1] if glob.endswith("$") else glob + "*"
