"""Programs that run code of another language than the shell's, and where they take it from."""

from __future__ import annotations

from hookkit.inspect.commands.command import Command
from hookkit.inspect.commands.place import PROCESS_FILE, UNKNOWN
from hookkit.inspect.programs import table
from hookkit.inspect.programs.options import ParsedArguments

_INPUT = ("-", "/dev/stdin", "/dev/fd/0", PROCESS_FILE)


def _code(arguments: ParsedArguments) -> list[str | None]:
    """The values of the flags that give it code. Flags after its script are the script's."""
    flags = arguments.program.listed("code")
    script_at = next((at for at in arguments.positions if at not in arguments.doubtful), None)
    own = (flag for flag in arguments.flags if script_at is None or flag[3] < script_at)
    return [value for name, value, _, _ in own if name in flags]


def given_code(command: Command) -> str:
    """The code in its words."""
    arguments = command.arguments
    if not arguments.program.has("script"):
        return "\n".join(filter(None, _code(arguments)))
    has_flag = arguments.has(*arguments.program.listed("script"))
    return "\n".join(arguments.given("-e") if has_flag else arguments.operands[:1])


def runs_its_input(command: Command) -> bool:
    arguments = command.arguments
    if not arguments.program.has("code"):
        return False
    if code := _code(arguments):
        return code[0] in _INPUT
    if arguments.operands:
        # In `php -- --quiet`, the operands are for the script that it is fed.
        return arguments.operands[0] in _INPUT or (arguments.key == "php" and command.words[1] == "--")
    return not arguments.has("--version", "-V", "--help")


def is_fed(command: Command) -> bool:
    """Whether it is an interpreter that would run what is piped to it, or what a `<(...)` prints."""
    has_heredoc = isinstance(command.stdin, str) and UNKNOWN not in command.stdin
    is_bare = not (command.arguments.operands or _code(command.arguments))
    return runs_its_input(command) and not (is_bare and (has_heredoc or command.reads_a_file()))


def feed_substitutions(command: Command) -> None:
    """`ruby -e "$(a)"` counts as `a | ruby`."""
    if table.program(table.family(command.name or "")).has("code") and UNKNOWN in _code(command.arguments):
        for source in command.sources:
            if not source.is_file:
                source.readers = [Command(command.line, command.words[:1], command.place)]
