"""The entries of hooks.json that a set of rules needs, and what an existing file lacks."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Sequence

from hookkit.compiler.reach import rules_by_event, tools_of
from hookkit.compiler.rules import Definition
from hookkit.compiler.upkeep import upkeep_by_event
from hookkit.compiler.walk import blocks_in, can, runs_in
from hookkit.hosts import others
from hookkit.hosts.claude.events import EVENTS
from hookkit.hosts.claude.tool_inputs import TOOL_NAMES
from hookkit.hosts.claude.wiring.command_line import IN_PLUGIN, command_line, is_ours
from hookkit.hosts.translation import matchers
from hookkit.hosts.translation.dialect import Dialect
from hookkit.inspect import wildcard
from hookkit.model.plan import Rule
from hookkit.system import json
from hookkit.system.json import JsonObject

# Wired whatever the rules need, so that the person hears of rules that are broken or not yet synced.
_LOOKOUTS = ("SessionStart", "UserPromptSubmit")
_OWN_SECONDS = 30  # A first start, and conditions that run to their deadline.
HOST_TIMEOUT = 600


class Need:
    """What one event's handler must be. `tools` is None for all of them."""

    def __init__(self, event: str, rules: Sequence[tuple[Definition, Rule]], always: bool) -> None:
        self.event = event
        each = [tools_of(rule, event) for rule, _ in rules]
        self.tools = None if always or None in each else {tool for tools in each for tool in tools or ()}
        blocks = [compiled["block"] for _, compiled in rules]
        retrying = [block for block in blocks if can(block, "rewakes")]
        waits = [wait for block in retrying for inner in blocks_in(block) for wait in inner["waits"]]
        runs = [run["timeout"] for block in blocks for run in runs_in(block) if not run["background"]]
        self.busy_seconds = sum(runs) + max(waits, default=0)
        self.timeout = round(self.busy_seconds) + _OWN_SECONDS
        self.rewakes = bool(retrying)
        self.blocks = EVENTS[event].has("gate") and any(
            compiled["guards"] and not compiled["on_trial"] for _, compiled in rules
        )

    def group(self, locator: str) -> JsonObject:
        command = command_line(locator, self.event, self.blocks)
        handler = {"type": "command", "command": command, "timeout": self.timeout}
        if self.blocks and EVENTS[self.event].has("gate"):
            handler["onFailure"] = "block"
        if self.rewakes:
            handler.update(
                asyncRewake=True, rewakeMessage="Retry:", rewakeSummary="Retrying after an API error"
            )
        if self.tools is None:
            return {"hooks": [handler]}
        readers = [one for one in others.dialects() if one.loads_plugins or one.claude_scopes]
        return {"matcher": matcher(self.tools, readers), "hooks": [handler]}


def matcher(tools: Collection[wildcard.Wildcard], readers: Sequence[Dialect], is_regex: bool = False) -> str:
    """Claude Code's names come first, then those that the other `readers` of the file need."""
    names = sorted(map(_as_regex, tools))
    added = {name for dialect in readers for name in matchers.mcp_names(names, dialect)}
    is_regex = is_regex or not is_exact("|".join([*names, *added]))
    added.update(name for dialect in readers for name in matchers.tool_names(tools, dialect, is_regex))
    text = "|".join([*names, *sorted(added)])
    return f"^(?:{text})$" if is_regex else text


def without_other_agents(text: str) -> str:
    """A matcher, as a person would have it shown."""
    names = text.removeprefix("^(?:").removesuffix(")$").split("|")
    added = {name for one in others.dialects() for name in (*matchers.mcp_names(names, one), *one.tools)}
    return "|".join(name for name in names if name in TOOL_NAMES or name not in added) or text


def needs(rules: Sequence[Definition]) -> dict[str, Need]:
    by_event, upkeep = rules_by_event(rules), upkeep_by_event(rules)
    found = {
        event: Need(event, by_event.get(event, ()), event in upkeep)
        for event in EVENTS
        if (event in by_event or event in upkeep) and not EVENTS[event].has("mod")
    }
    return {event: need for event, need in found.items() if need.tools != set()}


def with_lookouts(rules: Sequence[Definition]) -> dict[str, Need]:
    wanted = needs(rules)
    for event in _LOOKOUTS:
        wanted.setdefault(event, Need(event, (), always=True))
    return wanted


def hooks_table(
    rules: Sequence[Definition], locator: str = IN_PLUGIN, in_project: bool = False
) -> dict[str, list[JsonObject]]:
    """The value of `hooks` that runs these rules, and watches over them."""
    wanted = with_lookouts(rules)
    if in_project and any(need.blocks for need in wanted.values()):
        # A checkout or a stash can take the bundle and its wiring away. Refusing the change keeps the guard.
        wanted.setdefault("ConfigChange", Need("ConfigChange", (), always=True)).blocks = True
    return {event: [need.group(locator)] for event, need in wanted.items()}


def _as_regex(tool: wildcard.Wildcard) -> str:
    def stretch(length: int, pieces: Sequence[tuple[int, str]]) -> str:
        characters = ["."] * length
        for offset, piece in pieces:
            characters[offset : offset + len(piece)] = map(_as_regex, piece)
        return "".join(characters)

    if isinstance(tool, str):
        return re.sub(r"[\\^$.*+?()[\]{}|]", r"\\\g<0>", tool)
    return ".*".join(stretch(*part) for part in tool)


def is_exact(matcher: str) -> bool:
    return bool(re.fullmatch(r"[A-Za-z0-9_|, ]*", matcher))


def our_handlers(hooks: object, event: str, folder: str = "hooks") -> Iterator[tuple[str, JsonObject]]:
    """Each of our handlers for the event, with its matcher. `hooks` may be of any shape."""
    for group in json.listed(json.table(hooks).get(event)):
        for handler in handlers_of(group):
            if is_ours(handler, event, folder):
                yield str(json.table(group).get("matcher", "")), json.table(handler)


def handlers_of(group: object) -> list[object]:
    return json.listed(json.table(group).get("hooks"))


def gaps(rules: Sequence[Definition], hooks: object, folder: str = "hooks") -> list[str]:
    return unmet(needs(rules), hooks, folder)


def unmet(wanted: dict[str, Need], hooks: object, folder: str) -> list[str]:
    """What is wanted and `hooks` does not give. More is no gap."""
    found = []
    for event, need in wanted.items():
        wired = list(our_handlers(hooks, event, folder))
        if not wired:
            found.append(f"{event} is not wired")
            continue
        tools = [wildcard.parse("*")] if need.tools is None else need.tools
        lacking = [tool for tool in tools if not any(_selects(matcher, tool) for matcher, _ in wired)]
        if lacking and EVENTS[event].has("tool"):
            names = "every tool" if need.tools is None else ", ".join(sorted(map(_as_regex, lacking)))
            found.append(f"{event} is not wired for {names}")
        timeouts = (handler.get("timeout", HOST_TIMEOUT) for _, handler in wired)
        if any(not isinstance(seconds, (int, float)) or seconds <= need.busy_seconds for seconds in timeouts):
            found.append(f"{event} has too short a timeout")
        if any(bool(handler.get("asyncRewake")) != need.rewakes for _, handler in wired):
            found.append(f"{event} {'lacks' if need.rewakes else 'should not have'} asyncRewake")
    return found


def _selects(matcher: str, tool: wildcard.Wildcard) -> bool:
    if matcher in ("", "*"):
        return True
    if is_exact(matcher):
        return tool in re.split(r"\s*[|,]\s*", matcher)
    if not isinstance(tool, str):
        return _as_regex(tool) in matcher.removeprefix("^(?:").removesuffix(")$").split("|")
    try:
        return bool(re.search(matcher, tool))
    except re.error:
        return False
