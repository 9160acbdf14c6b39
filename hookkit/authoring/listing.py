"""The rules in force, and the other hooks beside them."""

from __future__ import annotations

import sys
from collections.abc import Iterator, Sequence
from typing import TypedDict

from hookkit.authoring import in_force
from hookkit.authoring.verdicts import label
from hookkit.authoring.wording import brief, clipped, redacted
from hookkit.compiler.reach import rules_by_event
from hookkit.compiler.rules import Definition, Ruleset
from hookkit.engine.decide import is_switched_off
from hookkit.errors import HookkitError
from hookkit.hosts import sites
from hookkit.hosts.claude.events import EVENTS
from hookkit.hosts.claude.wiring import command_line
from hookkit.hosts.site import SCOPES, Hook
from hookkit.hosts.translation import agent_files
from hookkit.system import disk, env
from hookkit.system.json import JsonObject
from hookkit.system.terminal import one_line, paint
from hookkit.words.actions import ACTIONS


class ListedRule(TypedDict):
    id: str
    place: str
    description: str
    mode: str
    conditions: dict[str, object]
    actions: list[str]


class ListedRuleset(TypedDict):
    source: str
    file: str
    events: dict[str, list[ListedRule]]
    off: list[str]
    agent_files: dict[str, str]  # Those that other agents have of their own.


class Listing(ListedRuleset):
    """The rules at hand, and then whatever else is in force."""

    other_rules: list[ListedRuleset]
    other_hooks: list[Hook]


def of(rulesets: Sequence[Ruleset]) -> Listing:
    first, *others = map(_ruleset, rulesets)
    return {**first, "other_rules": others, "other_hooks": list(_other_hooks(rulesets))}


def _ruleset(ruleset: Ruleset) -> ListedRuleset:
    off = [rule for rule in ruleset.rules if is_switched_off(rule.id, env.get("HOOKKIT_OFF"))]
    by_event = rules_by_event([rule for rule in ruleset.rules if rule not in off])
    own = sites.of_rules(ruleset.file)
    return {
        "source": in_force.name_of(ruleset.file),
        "file": ruleset.file,
        "agent_files": {agent.dialect.name: agent.path for agent in agent_files.wired(own)} if own else {},
        "events": {
            event: [_entry(rule) for rule, _ in by_event[event]] for event in EVENTS if event in by_event
        },
        "off": [rule.id for rule in (*ruleset.switched_off, *off)],
    }


def _entry(rule: Definition) -> ListedRule:
    return {
        "id": rule.id,
        "place": str(rule.location),
        "description": str(rule.table.get("description", "")),
        "mode": rule.mode,
        "conditions": {label(clause): clause.value for clause in rule.clauses},
        "actions": list(_actions(rule.table)),
    }


def _actions(table: JsonObject) -> Iterator[str]:
    """As they are written, so that `failed.deny` does not pass for `deny`."""
    for key, value in table.items():
        if key in ACTIONS:
            yield key
        elif key in ("passed", "failed", "exhausted"):
            yield from (f"{key}.{action}" for action in _actions(value))


def _other_hooks(rulesets: Sequence[Ruleset]) -> Iterator[Hook]:
    """Every hook of the settings and the enabled plugins, but those that run the listed rules."""
    listed = {in_force.name_of(ruleset.file, with_project=True) for ruleset in rulesets}
    for site in in_force.sites_here():
        name = in_force.name_of_site(site, with_project=True)
        try:
            for hook in site.hooks():
                if not (name in listed and site.is_ours(hook)):
                    yield {**hook, "scope": site.scope or name}
        except (HookkitError, OSError) as error:
            print(f"hookkit: {error}", file=sys.stderr)


def lines(listing: Listing) -> Iterator[str]:
    for ruleset in (listing, *listing["other_rules"]):
        yield from _ruleset_lines(ruleset)
        yield ""
    heading = paint("Other hooks in settings files", "bold", sys.stdout)
    yield heading + ("" if listing["other_hooks"] else ": none")
    yield from map(_hook_line, listing["other_hooks"])


def _ruleset_lines(listing: ListedRuleset) -> Iterator[str]:
    events = listing["events"]
    yield f"[{listing['source']}] Rules in {listing['file']}" + ("" if events else ": none")
    shown: set[str] = set()
    for event, rules in events.items():
        yield "\n" + paint(event, "bold", sys.stdout)
        yield from _table([rule for rule in rules if repr(rule) not in shown])
        if again := [rule["id"] or rule["place"] for rule in rules if repr(rule) in shown]:
            yield f"  as above: {', '.join(again)}"
        shown.update(map(repr, rules))
    if listing["off"]:
        yield f"\nSwitched off: {', '.join(listing['off'])}"
    if listing["agent_files"]:
        yield "\n" + paint("Also wired in", "bold", sys.stdout)
        yield from (f"  {name:<7}  {disk.shown(path)}" for name, path in listing["agent_files"].items())


def _table(rules: list[ListedRule]) -> Iterator[str]:
    """A row for each rule, with its conditions below it."""
    id_width = max((len(rule["id"]) for rule in rules), default=0)
    place_width = max((len(rule["place"]) for rule in rules), default=0)
    for rule in rules:
        place = paint(rule["place"].ljust(place_width), "dim", sys.stdout)
        mode = f" (mode: {rule['mode']})" if rule["mode"] else ""
        yield f"  {rule['id']:<{id_width}}  {place}  {', '.join(rule['actions'])}{mode}"
        if rule["description"]:
            yield f"      {one_line(rule['description'])}"
        yield from (f"      {name} = {brief(test, 70)}" for name, test in rule["conditions"].items())


def _hook_line(found: Hook) -> str:
    site = sites.USUAL("", found["scope"] if found["scope"] in SCOPES else "")
    what = redacted(command_line.gist(found["hook"], found["event"], site.folder))
    event = f"{found['event']}({found['matcher']})" if found["matcher"] else found["event"]
    return f"  {found['scope']:<7}  {clipped(one_line(f'{event} {what}'), 200)}"
