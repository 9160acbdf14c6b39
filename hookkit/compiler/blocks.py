"""Compiles a block of actions for one event: a rule's own, or its `passed`, `failed` or `exhausted`."""

from __future__ import annotations

from hookkit.compiler import shapes
from hookkit.compiler.actions import compile_action
from hookkit.compiler.conditions import compile_clauses
from hookkit.compiler.counters import compile_counter, keeps_going
from hookkit.compiler.places import Invalid
from hookkit.compiler.templates import uses
from hookkit.language.events import EVENTS, REPLY_NEEDS
from hookkit.language.words import (
    ACTIONS,
    ANSWERS,
    CONDITION_KEYS,
    COUNTING_KEYS,
    DELAYABLE,
    RUN_KEYS,
    RUN_RESULTS,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

    from hookkit.compiler.actions import Setting
    from hookkit.compiler.places import Place
    from hookkit.engine.call import Data

BLOCK_KEYS = {**ACTIONS, **RUN_KEYS, **COUNTING_KEYS}
FOLLOWING_RUN = ("then", "passed", "failed")
_DEFAULT_TIMEOUT = 60.0


def has_action(table: Data) -> bool:
    """A budget may do nothing until it runs out."""
    return not ACTIONS.keys().isdisjoint(table) or {"max", "exhausted"} <= table.keys()


def compile_block(table: Data, place: Place, setting: Setting, key: str, outer: frozenset[str]) -> Data:
    """`outer` holds "max" or "count" if an enclosing block bounds or counts this one."""
    inner = outer
    if "max" in table:
        inner |= {"max", "count"}
    elif "per" in table:
        inner |= {"count"}
    actions = _actions(table, place, setting)
    if "run" in table:
        actions = _around_run(actions, table, place, setting, key, inner)
    else:
        for name in RUN_KEYS.keys() & table.keys():
            (place / name).error(f"`{name}` needs `run` beside it")
    block = _block(actions, key, setting.event)
    if "wait" in table:
        with place / "wait":
            block["waits"] = _waits(table["wait"], block, setting.event)
    exhausted = None
    if "exhausted" in table:
        with place / "exhausted" as here:
            written = _inner_table("exhausted", table, here, {**ACTIONS, **RUN_KEYS})
            exhausted = compile_block(written, here, setting, f"{key}/exhausted", frozenset({"count"}))
    block["counter"] = compile_counter(table, place, setting, list(blocks_in(block)), outer, exhausted)
    return block


def _block(actions: Data, key: str, event: str) -> Data:
    return {
        "key": key,
        "actions": list(actions.items()),
        "loops": keeps_going(actions, event),
        "counts": uses([value for name, value in actions.items() if name != "run"], "count")
        or uses(actions.get("run", {}).get("argv"), "count"),
        "waits": [],
        "counter": None,
    }


def _actions(table: Data, place: Place, setting: Setting) -> Data:
    actions = {}
    beside_run = setting.following_run() if "run" in table else setting
    for name in ACTIONS:
        if name in table:
            with place / name as here:
                actions[name] = compile_action(
                    name, table[name], here, setting if name == "run" else beside_run
                )
    if EVENTS[setting.event].deny == "behavior" and "rewrite" in table and "allow" not in table:
        (place / "rewrite").error(f"{setting.event} takes `rewrite` only beside `allow`")
    given = {*table, *(f"reply.{field}" for field in actions.get("reply", ()))}
    for field, needed in REPLY_NEEDS.items():
        if f"reply.{field}" in given and needed not in given:
            (place / "reply" / field).error(f"the host reads `reply.{field}` only beside `{needed}`")
    return actions


def _around_run(
    actions: Data, table: Data, place: Place, setting: Setting, key: str, outer: frozenset[str]
) -> Data:
    """The actions with `run` filled out. Those that use its result move inside it, to follow it."""
    argv = actions.get("run", [])
    later = {name: value for name, value in actions.items() if name != "run" and uses(value, *RUN_RESULTS)}
    run: Data = {
        "argv": argv,
        "per_path": uses(argv, "path", "writes"),
        "timeout": _DEFAULT_TIMEOUT,
        "background": False,
        "then": _block(later, f"{key}/then", setting.event) if later else None,
        "passed": None,
        "failed": None,
    }
    with place / "timeout":
        run["timeout"] = shapes.seconds("timeout", table.get("timeout", _DEFAULT_TIMEOUT))
        if not run["timeout"]:
            raise Invalid("`timeout` must be more than zero")
    with place / "background":
        run["background"] = shapes.flag("background", table.get("background", False))
    for name in ("passed", "failed"):
        if name in table:
            with place / name as here:
                run[name] = _outcome(name, table, here, setting.following_run(), f"{key}/{name}", outer)
    following = {action for name in FOLLOWING_RUN for action in action_names(run[name])}
    programs = [argv, *(inner["argv"] for name in FOLLOWING_RUN if run[name] for inner in runs_in(run[name]))]
    run["uses_plugin"] = uses(programs, "plugin", "env.CLAUDE_PLUGIN_ROOT")
    # The answer to a tool call that the program should have judged, and could not.
    strictest = next((answer for answer in ("deny", "ask") if answer in following), "")
    run["gates"] = strictest if EVENTS[setting.event].has("gate") else ""
    if run["background"]:
        for name in FOLLOWING_RUN:
            for action in action_names(run[name]) & {*ANSWERS, "reply"}:
                (place / name / action).error(
                    f"`{action}` cannot follow a background run: the reply has gone"
                )
    return {**{name: value for name, value in actions.items() if name not in later}, "run": run}


def _outcome(name: str, table: Data, place: Place, setting: Setting, key: str, outer: frozenset[str]) -> Data:
    written = _inner_table(name, table, place, {**BLOCK_KEYS, **CONDITION_KEYS})
    clauses = compile_clauses(written, place, setting.templates)
    block = compile_block(written, place, setting, key, outer)
    return {**block, "conditions": [clause.compiled for clause in clauses], "guards": guards(block)}


def _inner_table(name: str, table: Data, place: Place, valid: Data) -> Data:
    inner = shapes.table(name, table[name], f'{name}.tell = "..."')
    shapes.known_keys(inner, valid, place)
    if inner.keys() <= valid.keys() and not has_action(inner):
        raise Invalid(f"`{name}` has no action")
    return {key: value for key, value in inner.items() if key in valid}


def _waits(value: object, block: Data, event: str) -> list[float]:
    if EVENTS[event].has("last"):
        raise Invalid(f"{event} cannot carry out `wait`: the session's end cancels it")
    delays = any(run["background"] for run in runs_in(block)) or action_names(block) & set(DELAYABLE)
    if block["actions"] and not delays:
        raise Invalid(f"`wait` delays only {', '.join(DELAYABLE)} and a background run")
    return [shapes.seconds("wait", item) for item in shapes.listed("wait", value)]


def blocks_in(block: Data | None) -> Iterator[Data]:
    """The block and all that it can lead to."""
    if block:
        yield block
        run = dict(block["actions"]).get("run", {})
        for name in FOLLOWING_RUN:
            yield from blocks_in(run.get(name))
        yield from blocks_in(block["counter"] and block["counter"]["exhausted"])


def actions_in(block: Data | None) -> list[tuple[str, Any]]:
    return [action for inner in blocks_in(block) for action in inner["actions"]]


def action_names(block: Data | None) -> set[str]:
    return {name for name, _ in actions_in(block)}


def runs_in(block: Data) -> list[Data]:
    return [argument for name, argument in actions_in(block) if name == "run"]


def guards(block: Data) -> bool:
    return not action_names(block).isdisjoint(("deny", "ask"))
