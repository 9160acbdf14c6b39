"""The names that another agent needs in a matcher, beside Claude Code's."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator

from hookkit.hosts.translation.dialect import Dialect
from hookkit.inspect import wildcard


def mcp_names(regexes: Iterable[str], dialect: Dialect) -> Iterator[str]:
    for regex in regexes:
        if regex.startswith("mcp_"):
            server, _, tool = regex.removeprefix("mcp_").removeprefix("_").partition("__")
            yield from (form.format(server=server, tool=tool or ".*") for form in dialect.mcp_names)


def tool_names(wanted: Collection[wildcard.Wildcard], dialect: Dialect, is_regex: bool) -> Iterator[str]:
    def is_wanted(*names: str) -> bool:
        return any(wildcard.matches(tool, name) for tool in wanted for name in names)

    has_aliases = dialect.has_aliases_in_regex or not is_regex
    for own_name, tool in dialect.tools.items():
        is_selected = is_wanted(own_name) or (has_aliases and is_wanted(*tool.aliases.split()))
        if tool.is_among(wanted) and not is_selected:
            yield own_name
