"""Programs that run code of another language than the shell's, and where they take it from."""

from __future__ import annotations

from hookkit.inspect.shell.command import PROCESS_FILE, UNKNOWN, Command
from hookkit.inspect.shell.programs import family

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hookkit.inspect.shell.options import Arguments

_NODE = "-e -p --eval --print"
# The flags that give each its code. Without one it runs its first operand, or else its input.
_CODE_FLAGS = {
    "python": "-c -m",
    "pypy": "-c -m",
    "pypy3": "-c -m",
    "node": _NODE,
    "nodejs": _NODE,
    "tsx": _NODE,
    "ts-node": _NODE,
    "perl": "-e -E",
    "ruby": "-e",
    "php": "-r -R -B -E -f -F",
    "lua": "-e",
    "osascript": "-e",
    "csh": "-c",
    "tcsh": "-c",
    "mksh": "-c",
    "pwsh": "-c -Command",
}
_INPUT = ("-", "/dev/stdin", "/dev/fd/0", PROCESS_FILE)


def code_flags(program: str) -> set[str]:
    """Empty if it is no interpreter."""
    return set(_CODE_FLAGS.get(program, "").split())


def _code(arguments: Arguments) -> list[str | None]:
    """The values of the flags that give it code. Flags after its script are the script's."""
    flags = code_flags(arguments.key)
    script_at = next((at for at in arguments.places if at not in arguments.doubtful), None)
    own = (flag for flag in arguments.flags if script_at is None or flag[3] < script_at)
    return [value for name, value, _, _ in own if name in flags]


def is_fed(command: Command) -> bool:
    """Whether it is an interpreter that would run what is piped to it, or what a `<(...)` prints."""
    arguments = command.arguments
    if arguments.key not in _CODE_FLAGS:
        return False
    if code := _code(arguments):
        return code[0] in _INPUT
    if arguments.operands:
        # In `php -- --quiet`, the operands are for the script that it is fed.
        return arguments.operands[0] in _INPUT or (arguments.key == "php" and command.words[1] == "--")
    has_heredoc = isinstance(command.stdin, str) and UNKNOWN not in command.stdin
    reads_file = any(not writes for _, writes in command.redirections)
    return not (has_heredoc or reads_file) and arguments.names.isdisjoint(("--version", "-V", "--help"))


def feed_substitutions(command: Command) -> None:
    """`ruby -e "$(a)"` counts as `a | ruby`."""
    if family(command.name or "") in _CODE_FLAGS and UNKNOWN in _code(command.arguments):
        for source in command.sources:
            if not source.is_file:
                source.readers = [Command(command.line, command.words[:1], command.cwd)]
