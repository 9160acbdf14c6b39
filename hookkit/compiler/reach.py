"""Which events and tools each rule concerns, and what else its counts and delays need to hear of."""

from __future__ import annotations

from hookkit.compiler.blocks import FOLLOWING_RUN, action_names, blocks_in, runs_in
from hookkit.compiler.counters import STREAK
from hookkit.language.events import EVENTS
from hookkit.language.tools import TOOLS_OF
from hookkit.language.words import KEYSTROKES
from hookkit.lean import wildcard

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from hookkit.compiler.conditions import Clause
    from hookkit.compiler.rules import Rule
    from hookkit.engine.call import Data

_SKILL_SHELL = "PreSkillShellCommand"
_SKILL_TOOLS = ("Bash", "PowerShell")


def tools_of(rule: Rule, event: str) -> set[wildcard.Wildcard] | None:
    """The tools that the rule can match. None is all of them."""
    if not EVENTS[event].has("tool"):
        return None
    found: set[wildcard.Wildcard] | None = None
    for clause in (clause for clause in rule.clauses if clause.required):
        if clause.name in TOOLS_OF and not any(test == ("flag", False) for test in clause.tests):
            found = _both(found, set(map(wildcard.parse, TOOLS_OF[clause.name])))
        elif clause.name in ("tool", "tool_name") and all(
            test[0] == "wildcard" or (test[0] == "is" and not test[2]) for test in clause.tests
        ):
            found = _both(found, {test[1] for test in clause.tests})
    return _both(found, set(_SKILL_TOOLS)) if event == _SKILL_SHELL else found


def _both(one: set[wildcard.Wildcard] | None, other: set[wildcard.Wildcard]) -> set[wildcard.Wildcard]:
    if one is None:
        return other
    return {
        tool
        for side, opposite in ((one, other), (other, one))
        for tool in side
        if any(
            wildcard.matches(test, tool) if isinstance(tool, str) else not isinstance(test, str)
            for test in opposite
        )
    }


def rules_by_event(rules: Sequence[Rule]) -> dict[str, list[tuple[Rule, Data]]]:
    found: dict[str, list[tuple[Rule, Data]]] = {}
    for rule in rules:
        for event, compiled in rule.by_event.items():
            found.setdefault(event, []).append((rule, compiled))
        if _reaches_skills(rule):
            found.setdefault(_SKILL_SHELL, []).append((rule, rule.by_event["PreToolUse"]))
    return found


def _reaches_skills(rule: Rule) -> bool:
    """The shell commands in a skill's text bypass PreToolUse, so a rule on commands follows them."""
    return (
        "PreToolUse" in rule.by_event
        and _SKILL_SHELL not in rule.by_event
        and any(map(_is_about_the_line, rule.clauses))
        and bool(tools_of(rule, _SKILL_SHELL))
        and bool(
            action_names(rule.by_event["PreToolUse"]["block"]) - {"allow", "context", "rewrite", "reply"}
        )
    )


def _is_about_the_line(clause: Clause) -> bool:
    by_text = (clause.subject, clause.key) == ("field", ("tool_input", "command"))
    return by_text or clause.about("command", "piped_to", "path", "writes")


def upkeep_by_event(rules: Sequence[Rule]) -> dict[str, Data]:
    """For each event that needs any: the counts to zero, and the waiting work to cancel."""
    found: dict[str, Data] = {}

    def of(event: str) -> Data:
        empty = {"resets": [], "prompt_resets": [], "streaks": [], "cancels": ""}
        return found.setdefault(event, {**empty, "loops": EVENTS[event].has("loops")})

    for rule in rules:
        for event, compiled in rule.by_event.items():
            blocks = list(blocks_in(compiled["block"]))
            for counter in filter(None, (block["counter"] for block in blocks)):
                for reset in counter["resets"]:
                    if reset == STREAK:
                        of(event)["streaks"].append((rule.key, counter["key"]))
                    elif reset == "prompt":
                        of("UserPromptSubmit")["prompt_resets"].append(counter["key"])
                    else:
                        of(reset)["resets"].append(counter["key"])
            actions = action_names(compiled["block"])
            types = not actions.isdisjoint(KEYSTROKES)
            if types or "retry" in actions or any(any(block["waits"]) for block in blocks):
                of("UserPromptSubmit")["cancels"] = of("SessionEnd")["cancels"] = "all"
                if EVENTS[event].has("turn-end"):
                    # The turn may go on through another plugin, and then end again either way.
                    for ending in ("Stop", "StopFailure") if types else (event,):
                        of(ending)["cancels"] = "turn-end"
            if EVENTS[event].has("loops") and (types or any(block["loops"] for block in blocks)):
                of(event)
            for later in _carriers(event, actions, blocks):
                of(later)  # Opening the state there shows the text.
    return found


def _carriers(event: str, actions: set[str], blocks: list[Data]) -> tuple[str, ...]:
    """The events that show what a rule has for the person, if its own event cannot."""
    row = EVENTS[event]
    runs_out = any(block["counter"] and block["counter"]["default_max"] for block in blocks)
    if not row.has("last") and _tells_from_the_background(blocks[0]):
        return ("UserPromptSubmit", "Stop")
    if not row.has("mute"):
        return ()
    if "tell" in actions or runs_out or ("deny" in actions and row.has("curt")):
        return ("UserPromptSubmit",) if row.has("turn-end") else ("UserPromptSubmit", "Stop")
    return ("UserPromptSubmit",) if "run" in actions else ()  # Its program may fail to start.


def _tells_from_the_background(block: Data) -> bool:
    later = (run[name] for run in runs_in(block) if run["background"] for name in FOLLOWING_RUN)
    return any("tell" in action_names(inner) for inner in later)
