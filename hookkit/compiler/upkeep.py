"""Which other events a rule's counts, delays and texts need to hear of."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from hookkit.compiler.counters import STREAK
from hookkit.compiler.rules import Definition
from hookkit.compiler.walk import action_names, blocks_in, can, following, runs_in
from hookkit.model.plan import Block, Counter, Rule, Tally, Upkeep


def upkeep_by_event(rules: Sequence[Definition]) -> dict[str, Upkeep]:
    found: dict[str, Upkeep] = {}

    def of(event: str) -> Upkeep:
        loops = rules[0].vocabulary.events[event].has("loops")
        empty: Upkeep = {
            "resets": [],
            "prompt_resets": [],
            "streaks": [],
            "cancels": "",
            "loops": loops,
            "snapshots": False,
        }
        return found.setdefault(event, empty)

    for rule in rules:
        if "changed" in rule.subjects_used:
            of(rule.vocabulary.prompt)["snapshots"] = True
        for event, compiled in rule.by_event.items():
            _add_resets(rule, event, compiled, of)
            _add_cancels(rule, event, compiled["block"], of)
            for later in _carriers(rule, event, compiled["block"]):
                of(later)  # Opening the state there shows the text.
    return found


def _add_resets(rule: Definition, event: str, compiled: Rule, of: Callable[[str], Upkeep]) -> None:
    counters: list[Counter | Tally | None] = [inner["counter"] for inner in blocks_in(compiled["block"])]
    for counter in filter(None, (*counters, compiled["tally"])):
        for reset in counter["resets"]:
            if reset == STREAK:
                of(event)["streaks"].append((rule.key, counter["key"]))
            elif reset == "prompt":
                of(rule.vocabulary.prompt)["prompt_resets"].append(counter["key"])
            else:
                of(reset)["resets"].append(counter["key"])


def _add_cancels(rule: Definition, event: str, block: Block, of: Callable[[str], Upkeep]) -> None:
    vocabulary, types = rule.vocabulary, can(block, "types")
    if types or can(block, "rewakes") or any(any(inner["waits"]) for inner in blocks_in(block)):
        of(vocabulary.prompt)["cancels"] = of(vocabulary.end)["cancels"] = "all"
        if vocabulary.events[event].has("turn-end"):
            # The turn may go on through another plugin, and then end again either way.
            for ending in (vocabulary.stop, vocabulary.failure) if types else (event,):
                of(ending)["cancels"] = "turn-end"
    if vocabulary.events[event].has("loops") and (types or any(inner["loops"] for inner in blocks_in(block))):
        of(event)


def _carriers(rule: Definition, event_name: str, block: Block) -> tuple[str, ...]:
    """The events that show what a rule has for the person, if its own event cannot."""
    event, prompt, stop = rule.vocabulary.events[event_name], rule.vocabulary.prompt, rule.vocabulary.stop
    if not event.has("last") and _tells_from_the_background(block):
        return (prompt, stop)
    if not event.has("mute"):
        return ()
    actions = action_names(block)
    runs_out = any(inner["counter"] and inner["counter"]["default_max"] for inner in blocks_in(block))
    if "tell" in actions or runs_out or ("deny" in actions and event.has("curt")):
        return (prompt,) if event.has("turn-end") else (prompt, stop)
    return (prompt,) if "run" in actions else ()  # Its program may fail to start.


def _tells_from_the_background(block: Block) -> bool:
    later = (inner for run in runs_in(block) if run["background"] for inner in following(run).values())
    return any("tell" in action_names(inner) for inner in later)
