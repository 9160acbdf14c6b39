"""Programs whose files need more than their row says. Each gets the operands that the row leaves."""

from __future__ import annotations

from hookkit.inspect.commands.command import Command, Named
from hookkit.system import paths


def script(command: Command, operands: list[str], writes: bool) -> Named:
    """A shell or Python reads its script, unless it is given code."""
    first = command.arguments.positions[0] if operands else 0
    is_given_code = any(name in ("-c", "-m") and at < first for name, _, _, at in command.arguments.flags)
    return [] if is_given_code else [(word, False) for word in operands]


def chmod(command: Command, operands: list[str], writes: bool) -> Named:
    has_mode = not command.arguments.has("-x", "-w", "-r", "--reference")
    return [(word, True) for word in (operands[1:] if has_mode else operands)]


def dd(command: Command, operands: list[str], writes: bool) -> Named:
    return [(word[3:], word[0] == "o") for word in operands if word.startswith(("if=", "of="))]


def tar(command: Command, operands: list[str], writes: bool) -> Named:
    arguments = command.arguments
    modes = {name[1:] for name in arguments.names}
    archives = arguments.given("-f", "--file")
    if operands and arguments.positions[0] == 1:  # The old style: `tar czf out.tgz src`.
        modes, operands = modes | set(operands[0]), operands[1:]
        if "f" in modes and not archives:
            archives, operands = operands[:1], operands[1:]
    extracts = not modes.isdisjoint(("x", "-extract"))
    creates = not modes.isdisjoint(("c", "r", "u", "-create"))
    folders = arguments.given("-C", "--directory")
    members = [paths.join(folders[-1], word) for word in operands] if folders else operands
    return [(word, creates) for word in archives] + [(word, extracts) for word in members or folders]


def zip_archive(command: Command, operands: list[str], writes: bool) -> Named:
    return [(word, not index) for index, word in enumerate(operands)]


def curl(command: Command, operands: list[str], writes: bool) -> Named:
    sent = command.arguments.given("-d", "-F", "--data", "--data-binary", "--json", "--form")
    uploads = (value.partition("@")[2] for value in sent if value.startswith("@") or "=@" in value)
    encoded = (value.partition("@") for value in command.arguments.given("--data-urlencode"))
    named = [*uploads, *(path for name, _, path in encoded if "=" not in name)]
    named += (word.removeprefix("file://") for word in operands if word.startswith("file:///"))
    return [(word.partition(";")[0], False) for word in named]


def jq(command: Command, operands: list[str], writes: bool) -> Named:
    """`--arg NAME VALUE` leaves its second value among the operands, before or after the filter."""
    arguments = command.arguments
    pairs = ("--arg", "--argjson", "--slurpfile", "--rawfile")
    seconds = {at + 2: name for name, _, _, at in arguments.flags if name in pairs}
    rest = [command.words[at] for at in arguments.positions if at not in seconds]
    loaded = [command.words[at] for at in arguments.positions if seconds.get(at, "").endswith("file")]
    return [(word, False) for word in loaded + rest[len(arguments.operands) - len(operands) :]]


def yq(command: Command, operands: list[str], writes: bool) -> Named:
    operands = operands[1:] if operands[:1] in (["e"], ["eval"], ["ea"], ["eval-all"]) else operands
    is_lone_file = len(operands) == 1 and not operands[0].startswith(".")
    return [(word, writes) for word in (operands if is_lone_file else operands[1:])]
