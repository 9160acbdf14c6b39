"""Tells apart hookkit's options, the host's, and the prompt."""

from __future__ import annotations

import re

from hookkit.errors import HookkitError
from hookkit.hosts.claude import launching

_OWN = {
    **dict.fromkeys(("--rules", "--log", "--output-format", "--timeout", "--accept"), (1, 1)),
    **dict.fromkeys(("--raw", "--private", "-h", "--help"), (0, 0)),
}
_OPTION = re.compile(r"--[a-zA-Z][\w-]*(=.*)?|-[a-zA-Z]\S*", re.DOTALL)


class Invocation:
    def __init__(self, argv: list[str]) -> None:
        self.own: list[str] = []
        self.host: list[str] = []
        self.words: list[str] = []
        self._names: set[str] = set()
        self._open = ""  # The option whose last value may be the prompt instead.
        rest = list(argv)
        while rest:
            argument = rest.pop(0)
            if argument == "--":
                self.words += rest
                break
            if _OPTION.fullmatch(argument):
                self._take_option(argument, rest)
            else:
                self.words.append(argument)

    def _take_option(self, argument: str, rest: list[str]) -> None:
        name = argument.partition("=")[0] if argument.startswith("--") else argument[:2]
        if name in launching.REFUSAL:
            raise HookkitError(f"`{name}` {launching.REFUSAL[name]}")
        fewest, most = _OWN.get(name) or launching.ARITY.get(name, (0, launching.ANY))
        if name != argument and most == 0 and len(name) == 2:
            rest[:0] = [name, "-" + argument[2:]]  # Letters that were run together.
            return
        values = [] if name != argument else _take_values(name, rest, fewest, most)
        self._names.add(name)
        if name in _OWN:
            self.own.append("=".join([argument, *values]))
        elif name not in ("-p", "--print"):
            self.host += [argument, *values]
        if not rest and len(values) > fewest:
            self._open = name

    @property
    def names_session(self) -> bool:
        return self.has(*launching.NAMES_SESSION)

    def has(self, *options: str) -> bool:
        return not self._names.isdisjoint(options)

    @property
    def lacks_prompt(self) -> bool:
        return not (self.words or self._open)

    def settle_prompt(self, has_stdin: bool) -> None:
        """With no other prompt, the last argument is one even if an option could have taken it."""
        if self.words or not self._open:
            return
        if has_stdin:  # A wrong guess could allow a tool, or leave one out of those that are denied.
            raise HookkitError(
                f"`{self.host[-1][:40]}` could be the prompt or a value of `{self._open}`; "
                "put `--` before it if it is the prompt, and after it if not"
            )
        self.words.append(self.host.pop())


def _take_values(name: str, rest: list[str], fewest: int, most: int) -> list[str]:
    values: list[str] = []
    while rest and len(values) < most and rest[0] != "--":
        # As in the host, a value that is required may look like an option. A session's name may not.
        if _OPTION.fullmatch(rest[0]) and (len(values) >= fewest or name in launching.NAMES_SESSION):
            break
        values.append(rest.pop(0))
    if len(values) < fewest:
        raise HookkitError(f"`{name}` needs a value")
    return values
