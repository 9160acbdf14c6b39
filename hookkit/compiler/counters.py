"""Compiles `max`, `per` and `reset`, and gives every loop a bound."""

from __future__ import annotations

from hookkit.compiler import shapes
from hookkit.compiler.places import Invalid, unknown
from hookkit.engine.counting import ROUNDS
from hookkit.language.events import EVENTS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection

    from hookkit.compiler.actions import Setting
    from hookkit.compiler.places import Place
    from hookkit.engine.call import Data

STREAK = "streak"  # A reset: this event, when the rule does not keep the agent going.
_MOST_ROUNDS = 10  # From one prompt to the next, however the streaks come and go.


def keeps_going(actions: Collection[str], event: str) -> bool:
    restarts = ("retry", "type", "keys") + ("deny", "context") * EVENTS[event].has("loops")
    return any(name in actions for name in restarts)


def _default_bound(event: str) -> tuple[int, list[str]]:
    if EVENTS[event].takes("retry"):
        return 5, ["Stop"]
    return 3, ["prompt", STREAK] if EVENTS[event].has("loops") else ["prompt"]


def compile_counter(
    table: Data,
    place: Place,
    setting: Setting,
    blocks: list[Data],
    outer: frozenset[str],
    exhausted: Data | None,
) -> Data | None:
    """`blocks` is the block to count, then those inside it."""
    block, row = blocks[0], EVENTS[setting.event]
    unbounded = [
        inner for inner in blocks if inner["loops"] and not (inner["counter"] or {}).get("bounds_loop")
    ]
    loops = bool(unbounded) and ("max" in table or "max" not in outer)
    needed = len(block["waits"]) > 1 or ("count" not in outer and any(inner["counts"] for inner in blocks))
    limited = loops or "max" in table
    for name in ("exhausted",) if needed else ("exhausted", "per", "reset"):
        if name in table and not limited and block["actions"]:
            (place / name).error(f"`{name}` needs `max` beside it")
    if not (limited or needed):
        return None
    most, resets = _default_bound(setting.event) if loops else (float("inf"), [])
    by_default = loops and "max" not in table
    counter = {
        "key": f"{block['key']}@{setting.event}" if loops else block["key"],
        "max": table.get("max", most),
        "default_max": by_default,
        "bounds_loop": loops,
        # In the middle of a turn each match replaces the last one's keystrokes, so only the turn counts.
        "by_turn": by_default and not (row.has("loops") or row.has("turn-end")),
        "per": "",
        "resets": resets,
        "rounds": None,
        "exhausted": exhausted,
    }
    if "max" in table and (type(table["max"]) is not int or table["max"] < 1):
        (place / "max").error("`max` takes a whole number of 1 or more, without quotes")
    with place / "per":
        counter["per"] = setting.templates.compile(shapes.text("per", table.get("per", "")))
    if "reset" in table:
        with place / "reset":
            counter["resets"] = _resets(table["reset"])
    elif STREAK in resets:
        # Rules share one allowance. A rule with a `max` has its own, which is never below that.
        own = table.get("max") if type(table.get("max")) is int else None
        counter["rounds"] = (
            (ROUNDS + counter["key"], max(own, _MOST_ROUNDS)) if own else (ROUNDS, _MOST_ROUNDS)
        )
    return counter


def _resets(value: object) -> list[str]:
    resets = [] if value == [] else shapes.texts("reset", value)
    for name in resets:
        if name != "prompt" and name not in EVENTS:
            raise unknown("event", name, ["prompt", *EVENTS])
        if name != "prompt" and EVENTS[name].has("costly"):
            raise Invalid(f"{name} cannot reset a count: hooking it changes what the host does")
    return resets
