"""Compiles a block of actions for one event: a rule's own, or its `passed`, `failed` or `exhausted`."""

from __future__ import annotations

from collections.abc import Collection

from hookkit.compiler import shapes
from hookkit.compiler.actions import Setting, compile_action, empty_run
from hookkit.compiler.conditions import compile_clauses
from hookkit.compiler.counters import Enclosure, compile_counter
from hookkit.compiler.locations import Invalid, Location
from hookkit.compiler.shapes import Table
from hookkit.compiler.templates import uses
from hookkit.compiler.walk import action_names, can, following, runs_in
from hookkit.model.plan import Actions, Block, Run
from hookkit.words.actions import ACTIONS, having
from hookkit.words.keys import CONDITION_KEYS, COUNTING_KEYS, RUN_KEYS
from hookkit.words.subjects import RUN_RESULTS

BLOCK_KEYS = (*ACTIONS, *RUN_KEYS, *COUNTING_KEYS)


def has_action(table: Table) -> bool:
    """A budget may do nothing until it runs out."""
    return not ACTIONS.keys().isdisjoint(table) or {"max", "exhausted"} <= table.keys()


def compile_block(table: Table, location: Location, setting: Setting, key: str, outer: Enclosure) -> Block:
    compiled = _compile_actions(table, location, setting)
    if compiled.pop("relay", None) is not None and "run" not in table:
        (location / "relay").error("`relay` needs `run` beside it")
    if "run" in table:
        # Those that use its result move inside it, to follow it.
        own = compiled.pop("run", empty_run())
        later = {name: compiled.pop(name) for name in list(compiled) if uses(compiled[name], *RUN_RESULTS)}
        compiled["run"] = own
    block = _block(compiled, key, setting)
    if run := block["actions"].get("run"):
        run["then"] = _block(later, f"{key}/then", setting) if later else None
        _fill_out(run, table, location, setting, key, outer.around(table))
    else:
        for name in RUN_KEYS.keys() & table.keys():
            (location / name).error(f"`{name}` needs `run` beside it")
    if "wait" in table:
        with location / "wait":
            block["waits"] = _waits(table["wait"], block, setting)
    exhausted = None
    if "exhausted" in table:
        with location / "exhausted" as here:
            written = _inner_table("exhausted", table, here, (*ACTIONS, *RUN_KEYS))
            exhausted = compile_block(written, here, setting, f"{key}/exhausted", Enclosure(counts=True))
    block["counter"] = compile_counter(table, location, setting, block, outer, exhausted)
    block["guards"] = can(block, "guards")
    return block


def _block(compiled: dict[str, object], key: str, setting: Setting) -> Block:
    actions: Actions = compiled  # type: ignore[assignment]  # Each was compiled by its shape.
    looping = having("restarts") + (having("blocks") if setting.event.has("loops") else [])
    return {
        "key": key,
        "conditions": [],
        "actions": actions,
        "guards": False,
        "loops": not compiled.keys().isdisjoint(looping),
        "uses_count": uses(compiled, "count"),
        "waits": [],
        "counter": None,
    }


def _compile_actions(table: Table, location: Location, setting: Setting) -> dict[str, object]:
    compiled = {}
    beside_run = setting.following_run() if "run" in table else setting
    for name in ACTIONS:
        if name in table:
            with location / name as here:
                compiled[name] = compile_action(
                    name, table[name], here, setting if name == "run" else beside_run
                )
    replies = compiled.get("reply")
    given = {*table, *(f"reply.{field}" for field in (replies if isinstance(replies, dict) else ()))}
    for name, needed in setting.event.companions().items():
        if name in given and needed not in given:
            action, _, field = name.partition(".")
            if field:
                (location / action / field).error(f"the host reads `{name}` only beside `{needed}`")
            else:
                (location / action).error(f"{setting.event_name} takes `{name}` only beside `{needed}`")
    return compiled


def _fill_out(
    run: Run, table: Table, location: Location, setting: Setting, key: str, outer: Enclosure
) -> None:
    with location / "timeout":
        run["timeout"] = shapes.seconds("timeout", table.get("timeout", run["timeout"]))
        if not run["timeout"]:
            raise Invalid("`timeout` must be more than zero")
    with location / "background":
        run["background"] = shapes.flag("background", table.get("background", False))
    if "relay" in table:  # A block of its own, so that it is counted only when the program has answered.
        relay = run["relay"] = _block({"relay": ""}, f"{key}/relay", setting)
        relay["counter"] = compile_counter({}, location, setting, relay, outer, None)
    run["passed"] = _result_block("passed", table, location, setting, key, outer)
    run["failed"] = _result_block("failed", table, location, setting, key, outer)

    run["stderr_apart"] = "relay" in table or "stdout" in setting.names.used
    blocks = following(run)
    programs = [run["argv"], *(inner["argv"] for block in blocks.values() for inner in runs_in(block))]
    run["uses_plugin"] = uses(programs, "plugin", f"env.{setting.names.vocabulary.plugin_variable}")
    afterwards = {action for block in blocks.values() for action in action_names(block)}
    if setting.event.has("gate") and afterwards.intersection(having("guards")):
        run["gates"] = "ask" if afterwards.isdisjoint(("deny", "relay")) else "deny"
    if run["background"]:
        for name, block in blocks.items():
            for action in action_names(block).intersection(having("reply")):
                text = f"`{action}` cannot follow a background run: the reply has gone"
                (location / action if name == action else location / name / action).error(text)


def _result_block(
    name: str, table: Table, location: Location, setting: Setting, key: str, outer: Enclosure
) -> Block | None:
    if name in table:
        with location / name as here:
            setting = setting.following_run()
            written = _inner_table(name, table, here, (*BLOCK_KEYS, *CONDITION_KEYS))
            clauses = compile_clauses(written, here, setting.names)
            block = compile_block(written, here, setting, f"{key}/{name}", outer)
            block["conditions"] = [clause.condition for clause in clauses]
            return block
    return None


def compile_pressed(table: Table, location: Location, setting: Setting, key: str) -> Block:
    written = _inner_table("pressed", table, location, BLOCK_KEYS)
    return compile_block(written, location, setting, f"{key}/pressed", Enclosure())


def _inner_table(name: str, table: Table, location: Location, valid: Collection[str]) -> Table:
    inner = shapes.table(name, table[name], f'{name}.tell = "..."')
    shapes.known_keys(inner, valid, location)
    known = {key: value for key, value in inner.items() if key in valid}
    if known == inner and not has_action(inner):
        raise Invalid(f"`{name}` has no action")
    return known


def _waits(value: object, block: Block, setting: Setting) -> list[float]:
    if setting.event.has("last"):
        raise Invalid(f"{setting.event_name} cannot carry out `wait`: the session's end cancels it")
    delays = can(block, "delayed") or any(run["background"] for run in runs_in(block))
    if block["actions"] and not delays:
        delayed = dict.fromkeys(having("types") + having("delayed"))
        raise Invalid(f"`wait` delays only {', '.join(delayed)} and a background run")
    return [shapes.seconds("wait", item) for item in shapes.listed("wait", value)]
