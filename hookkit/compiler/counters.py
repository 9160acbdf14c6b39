"""Compiles `max`, `per` and `reset`, and gives every loop a bound."""

from __future__ import annotations

from hookkit.compiler import shapes
from hookkit.compiler.actions import Setting
from hookkit.compiler.locations import Invalid, Location, unknown
from hookkit.compiler.templates import compile_template
from hookkit.compiler.walk import blocks_in
from hookkit.model import state
from hookkit.model.plan import Block, Condition, Counter, Tally, Template

STREAK = "streak"  # A reset: this event, when the rule does not keep the agent going.
_MOST_ROUNDS = 10  # From one prompt to the next, however the streaks come and go.


class Enclosure:
    """Whether the blocks around a block bound it, and whether they count it."""

    def __init__(self, bounds: bool = False, counts: bool = False, tallies: bool = False) -> None:
        """`tallies` is for the rule's own block, if the rule has a condition on `count`."""
        self.tallies = tallies
        self.bounds = bounds
        self.counts = counts

    def around(self, table: shapes.Table) -> Enclosure:
        """For the blocks inside `table`."""
        return Enclosure(self.bounds or "max" in table, self.counts or "max" in table or "per" in table)


def compile_counter(
    table: shapes.Table,
    location: Location,
    setting: Setting,
    block: Block,
    outer: Enclosure,
    exhausted: Block | None,
) -> Counter | None:
    blocks = list(blocks_in(block))
    is_press = setting.event_name == setting.names.vocabulary.press  # Only a person can repeat that.
    loops = not is_press and any(map(_is_unbounded, blocks)) and ("max" in table or not outer.bounds)
    needed = len(block["waits"]) > 1 or (not outer.counts and any(inner["uses_count"] for inner in blocks))
    limited = loops or "max" in table
    for name in ("exhausted",) if needed else ("exhausted", "per", "reset"):
        if name in table and not limited and block["actions"] and (name == "exhausted" or not outer.tallies):
            (location / name).error(f"`{name}` needs `max` beside it")
    if not (limited or needed):
        return None
    most, resets = _default_bound(setting) if loops else (float("inf"), [])
    by_default = loops and "max" not in table
    counter: Counter = {
        "key": f"{block['key']}@{setting.event_name}" if loops else block["key"],
        "max": most,
        "max_from": "",
        "default_max": by_default,
        "bounds_loop": loops,
        # In the middle of a turn each match replaces the last one's keystrokes, so only the turn counts.
        "by_turn": by_default and not (setting.event.has("loops") or setting.event.has("turn-end")),
        "per": "",
        "resets": resets,
        "rounds": None,
        "exhausted": exhausted,
    }
    stated = table.get("max")
    if type(stated) is int and stated >= 1:
        counter["max"] = stated
    elif isinstance(stated, str) and "{{" in stated:
        with location / "max":
            counter["max_from"] = compile_template(stated, setting.names)
    elif stated is not None:
        (location / "max").error("`max` takes a whole number of 1 or more, without quotes, or a template")
    counter["per"] = _per(table, location, setting)
    if "reset" in table:
        counter["resets"] = _resets(table, location, setting)
    elif STREAK in resets and stated:  # It has an allowance of its own, never below the shared one.
        counter["rounds"] = (state.ROUNDS + counter["key"], max(int(counter["max"]), _MOST_ROUNDS))
    elif STREAK in resets:
        counter["rounds"] = (state.ROUNDS, _MOST_ROUNDS)
    return counter


def compile_tally(
    table: shapes.Table, location: Location, setting: Setting, key: str, conditions: list[Condition]
) -> Tally:
    per, resets = _per(table, location, setting), _resets(table, location, setting)
    return {"key": f"{key}/count", "per": per, "resets": resets, "conditions": conditions}


def _is_unbounded(block: Block) -> bool:
    return block["loops"] and not (block["counter"] and block["counter"]["bounds_loop"])


def _default_bound(setting: Setting) -> tuple[float, list[str]]:
    if setting.event_name == setting.names.vocabulary.failure:
        return 5, [setting.names.vocabulary.stop]
    return 3, ["prompt", STREAK] if setting.event.has("loops") else ["prompt"]


def _per(table: shapes.Table, location: Location, setting: Setting) -> Template:
    with location / "per":
        return compile_template(shapes.text("per", table.get("per", "")), setting.names)
    return ""


def _resets(table: shapes.Table, location: Location, setting: Setting) -> list[str]:
    events, written = setting.names.vocabulary.events, table.get("reset", [])
    with location / "reset":
        resets = [] if written == [] else shapes.texts("reset", written)
        for name in resets:
            if name != "prompt" and name not in events:
                raise unknown("event", name, ["prompt", *events])
            if name != "prompt" and events[name].has("costly"):
                raise Invalid(f"{name} cannot reset a count: hooking it changes what the host does")
        return resets
    return []
