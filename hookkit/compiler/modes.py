"""`[mode]`: changes what a rule does, by its id, without a copy of it."""

from __future__ import annotations

from collections.abc import Collection

from hookkit.compiler import shapes
from hookkit.compiler.locations import Invalid, Location, unknown
from hookkit.compiler.walk import blocks_in
from hookkit.inspect import wildcard
from hookkit.model.plan import Actions, Block
from hookkit.model.vocabulary import Event

MODES = ("deny", "ask", "trial")


def matching_ids(pattern: str, ids: Collection[str]) -> list[str]:
    """Raises Invalid if there are none."""
    wanted = wildcard.parse(pattern)
    if isinstance(wanted, str):
        found = [wanted] if wanted in ids else []
    else:
        found = [rule_id for rule_id in ids if wildcard.matches(wanted, rule_id)]
    if not found:
        raise unknown("rule id", pattern, ids)
    return found


def by_id(
    tables: list[tuple[object, Location]], ids: Collection[str]
) -> dict[str, tuple[str, Location | None]]:
    """Each rule's mode, with its entry if that names the rule in full.

    A file overrides those that it includes. Within one, the entry that spells out more of the id wins.
    """
    modes: dict[str, tuple[str, Location | None]] = {}
    for table, location in tables:
        with location:
            entries = shapes.table("mode", table, 'mode."guard/reset-hard" = "ask"')
            for pattern in sorted(
                entries, key=lambda pattern: (pattern in ids, len(pattern.replace("*", "")))
            ):
                with location / pattern as here:
                    mode = _mode(pattern, entries[pattern])
                    entry = (mode, here if pattern in ids else None)
                    modes.update(dict.fromkeys(matching_ids(pattern, ids), entry))
    return modes


def _mode(pattern: str, value: object) -> str:
    if isinstance(value, list):
        raise Invalid(f"`{pattern}` is below `[mode]`, so TOML puts it there; move it to the top of the file")
    if isinstance(value, dict):
        raise Invalid(f'an id with a dot needs quotes, as in `"{pattern}.{next(iter(value), "x")}" = "ask"`')
    if value is False or value == "off":
        raise Invalid(f'to leave a rule out, put `off = ["{pattern}"]` at the top of the file')
    if (mode := shapes.text(pattern, value)) not in MODES:
        raise Invalid(f'unknown mode `{mode}`; it is "deny", "ask" or "trial"')
    return mode


def decide_as(mode: str, block: Block, event: Event) -> bool:
    """Turn each `deny` or `ask` into `mode`, if the event can carry that out. Returns whether it has one."""
    if not (block["guards"] and event.takes(mode)):
        return False
    for inner in blocks_in(block):
        inner["actions"] = _renamed(inner["actions"], mode)
        if (run := inner["actions"].get("run")) and run["gates"]:
            run["gates"] = "ask" if mode == "ask" else "deny"
    return True


def _renamed(actions: Actions, mode: str) -> Actions:
    names = [mode if name in ("deny", "ask") else name for name in actions]
    return dict(zip(names, actions.values()))  # type: ignore[return-value]  # Both take a text.
