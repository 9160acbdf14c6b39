"""Programs whose operands need more than a row of `file_table`. Each gets those that the row leaves."""

from __future__ import annotations

from hookkit.inspect.shell import places
from hookkit.inspect.shell.programs import WRAPPERS
from hookkit.system import files as disk
from hookkit.system import paths

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hookkit.inspect.shell.command import Command
    from hookkit.inspect.shell.operands import Named


def _wrapper(command: Command, operands: list[str], writes: bool) -> Named:
    """The wrapped command names its own files. A shell or Python also reads a script."""
    row, arguments = WRAPPERS[command.arguments.key], command.arguments
    first = arguments.places[0] if operands else 0
    is_given_code = any(name in ("-c", "-m") and at < first for name, _, _, at in arguments.flags)
    runs_script = any(f"by={name}" in row for name in ("shell", "source", "python")) and not is_given_code
    return [(word, False) for word in operands] if runs_script else []


def _copy(command: Command, operands: list[str], writes: bool) -> Named:
    """`writes` is about the sources. The target is always written."""
    arguments = command.arguments
    if command.name == "install" and "-d" in arguments.names:
        return [(word, True) for word in operands]
    sources, target = _ends(command, operands)
    if target is None:
        return [(word, writes) for word in operands]
    named = [(word, writes) for word in sources]
    if command.name in ("scp", "rsync"):
        named = [(word, writes) for word in sources if not _is_remote(word)]
        if _is_remote(target):
            return named
    return named + [(word, True) for _, word in _landings(command, sources, target)]


def carried(command: Command) -> list[tuple[str, str]]:
    """Each path that a copy or a move takes, and the path at which it arrives."""
    arguments = command.arguments
    sources, target = _ends(command, arguments.operands[arguments.levels :])
    if target is None or _is_remote(target):
        return []
    return [(path, places.moved(command.base, word)) for path, word in _landings(command, sources, target)]


def _ends(command: Command, operands: list[str]) -> tuple[list[str], str | None]:
    if folders := command.arguments.given("-t", "--target-directory"):
        return operands, folders[-1] + "/"
    return (operands[:-1], operands[-1]) if len(operands) > 1 else (operands, None)


def _landings(command: Command, sources: list[str], target: str) -> list[tuple[str, str]]:
    found = [(word, path) for word in sources for path in places.matching(command.base, word)]
    is_folder = len(found) > 1 or target.endswith("/") or disk.is_folder(places.moved(command.base, target))
    is_exact = command.name == "ditto" or not command.arguments.names.isdisjoint(
        ("-T", "--no-target-directory")
    )

    def landing(word: str, path: str) -> str:
        only_contents = paths.name(word) == "." or (command.name == "rsync" and word.endswith("/"))
        goes_inside = is_folder or (command.name == "rsync" and disk.is_folder(path))
        if (
            only_contents
            or not goes_inside
            or (is_exact and (command.name != "ditto" or disk.is_folder(path)))
        ):
            return target
        return f"{target}/{paths.name(path)}"

    return [(path, landing(word, path)) for word, path in found]


def _is_remote(word: str) -> bool:
    return ":" in word.partition("/")[0]


def _chmod(command: Command, operands: list[str], writes: bool) -> Named:
    has_mode = command.arguments.names.isdisjoint(("-x", "-w", "-r", "--reference"))
    return [(word, True) for word in operands[has_mode:]]


def _dd(command: Command, operands: list[str], writes: bool) -> Named:
    return [(word[3:], word[0] == "o") for word in operands if word.startswith(("if=", "of="))]


def _tar(command: Command, operands: list[str], writes: bool) -> Named:
    arguments = command.arguments
    modes = {name[1:] for name in arguments.names}
    archives = arguments.given("-f", "--file")
    if operands and arguments.places[0] == 1:  # The old style: `tar czf out.tgz src`.
        modes, operands = modes | set(operands[0]), operands[1:]
        if "f" in modes and not archives:
            archives, operands = operands[:1], operands[1:]
    extracts = not modes.isdisjoint(("x", "-extract"))
    creates = not modes.isdisjoint(("c", "r", "u", "-create"))
    folders = arguments.given("-C", "--directory")
    members = [paths.join(folders[-1], word) for word in operands] if folders else operands
    return [(word, creates) for word in archives] + [(word, extracts) for word in members or folders]


def _zip(command: Command, operands: list[str], writes: bool) -> Named:
    return [(word, not index) for index, word in enumerate(operands)]


def _find(command: Command, operands: list[str], writes: bool) -> Named:
    from hookkit.inspect.shell import repeaters

    roots = repeaters.find_roots(command.words)
    deleted = repeaters.found_by(command) if "-delete" in command.words else []
    return [(word, False) for word in roots] + [(word, True) for word in deleted]


def _curl(command: Command, operands: list[str], writes: bool) -> Named:
    sent = command.arguments.given("-d", "-F", "--data", "--data-binary", "--json", "--form")
    uploads = (value.partition("@")[2] for value in sent if value.startswith("@") or "=@" in value)
    return [(word.partition(";")[0], False) for word in uploads]


def _jq(command: Command, operands: list[str], writes: bool) -> Named:
    """`--arg NAME VALUE` leaves its second value among the operands, before or after the filter."""
    arguments = command.arguments
    seconds = {
        at + 2: name
        for name, _, _, at in arguments.flags
        if name.endswith(("arg", "argjson", "pfile", "wfile"))
    }
    rest = [word for word, at in zip(arguments.operands, arguments.places) if at not in seconds]
    loaded = [
        word for word, at in zip(arguments.operands, arguments.places) if seconds.get(at, "").endswith("file")
    ]
    return [(word, False) for word in loaded + rest[len(arguments.operands) - len(operands) :]]


def _yq(command: Command, operands: list[str], writes: bool) -> Named:
    operands = operands[1:] if operands[:1] in (["e"], ["eval"], ["ea"], ["eval-all"]) else operands
    is_lone_file = len(operands) == 1 and not operands[0].startswith(".")
    return [(word, writes) for word in operands[not is_lone_file :]]


def _revisions(command: Command, operands: list[str], writes: bool) -> Named:
    from hookkit.inspect.shell import pathspecs

    words = operands + command.arguments.given("-L")
    return [(pathspecs.path_in_revision(word), False) for word in words]


def _checkout(command: Command, operands: list[str], writes: bool) -> Named:
    from hookkit.inspect.shell import checkouts

    if "--" in command.words:
        return [(word, True) for word in command.words[command.words.index("--") + 1 :]]
    return [(word, True) for word in operands if checkouts.is_path(command, word)]


def _restore(command: Command, operands: list[str], writes: bool) -> Named:
    names = command.arguments.names
    writes = names.isdisjoint(("-S", "--staged")) or not names.isdisjoint(("-W", "--worktree"))
    return [(word, writes) for word in operands]


READERS = {
    "wrapper": _wrapper,
    "copy": _copy,
    "chmod": _chmod,
    "dd": _dd,
    "tar": _tar,
    "zip": _zip,
    "find": _find,
    "curl": _curl,
    "jq": _jq,
    "yq": _yq,
    "revisions": _revisions,
    "checkout": _checkout,
    "restore": _restore,
}
