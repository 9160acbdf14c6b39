"""Carries out a matched rule's actions, each of which adds to the outcome."""

from __future__ import annotations

from hookkit.engine.outcome import Firing, Job
from hookkit.engine.templates import render_path, render_reason, render_text, render_value
from hookkit.engine.values import as_text, elements

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from hookkit.engine.call import Data, View
    from hookkit.engine.outcome import Outcome


class Act:
    """One block of actions in the doing: a rule's own, or its `passed`, `failed` or `exhausted`."""

    def __init__(
        self, block: Data, views: list[View], firing: Firing, outcome: Outcome, certain: bool
    ) -> None:
        self.block = block
        self.views = views
        self.firing = firing
        self.outcome = outcome
        self.certain = certain
        self.wait = 0.0
        self.bound: Data | None = None  # The counter that bounds this block's loop.

    def enter(self, block: Data, views: list[View], wait: float = 0.0) -> None:
        act = Act(block, views, self.firing, self.outcome, self.certain)
        act.wait, act.bound = wait, self.bound
        act.perform()

    def perform(self) -> None:
        if self.block["loops"] and self.views[0].status is not None:
            self.firing.objection = self.firing.objection or self.views[0]
        if self.block["counter"]:
            from hookkit.engine.counting import admit

            self.views = admit(self)
            if not self.views:
                return
        if self.block["loops"] and self.bound:
            from hookkit.engine.counting import may_go_round

            if not may_go_round(self, self.bound):
                return
        if waits := self.block["waits"]:
            self.wait = waits[min(self.views[0].count or 1, len(waits)) - 1]
        self.firing.keeps_going |= self.block["loops"]
        for name, argument in self.block["actions"]:
            self.firing.actions.append(name)
            try:
                _ACTIONS[name](self, name, argument)
            except Exception as error:
                self.problem(f"`{name}` was skipped", error)

    def problem(self, text: str, error: BaseException | None = None) -> None:
        self.outcome.problem(self.firing.rule, text, error)

    def each_path(self) -> list[View]:
        return list({view.path: view for view in self.views}.values())

    def later(self, kind: str, detail: object) -> None:
        self.outcome.jobs.append(Job(self.firing, f"{self.block['key']}/{kind}", kind, self.wait, detail))


def fire(views: list[View], outcome: Outcome, certain: bool) -> None:
    firing = Firing(views[0])
    outcome.firings.append(firing)
    Act(firing.rule["block"], views, firing, outcome, certain).perform()


def _say(act: Act, channel: str, text: Any) -> None:
    first_views: dict[str, View] = {}  # One for each value of `per`, since each has been counted.
    for view in act.views:
        first_views.setdefault(view.per, view)
    said = False
    try:
        for view in first_views.values():
            words = render_reason(text, view) if channel in ("deny", "ask") else render_text(text, view)
            if words.strip():
                act.outcome.say(channel, words)
                said = True
    finally:  # A refusal stands even if its reason cannot be read.
        if not said and channel in ("deny", "ask"):
            act.outcome.say(channel, f"Stopped by the rule `{act.firing.rule['name']}`.")


def _allow(act: Act, *_: object) -> None:
    if act.certain:
        act.outcome.allowing += act.views


def _rewrite(act: Act, _: str, fields: Data) -> None:
    outcome = act.outcome
    current = outcome.tool_input or outcome.call.tool_input
    try:
        changes = render_value(fields, act.views[0].but(tool_input=current), needed=True)
    except Exception:
        # What the rule allows is the call as it would have been rewritten.
        act.certain = False
        outcome.allowing = [view for view in outcome.allowing if view.rule is not act.firing.rule]
        raise
    outcome.tool_input = merged(current, changes)


def merged(old: object, new: Data) -> Data:
    result = dict(old) if isinstance(old, dict) else {}
    for name, value in new.items():
        result[name] = merged(result.get(name), value) if isinstance(value, dict) else value
    return result


def _reply(act: Act, _: str, fields: Data) -> None:
    view, replies = act.views[0], act.outcome.fields
    for name, field in fields.items():
        shape, value = field["shape"], field["value"]
        if shape == "list":
            replies[name] = _without_repeats([replies.get(name), render_value(value, view)])
        elif name == "terminalSequence":
            from hookkit.lean.terminal import one_line

            replies[name] = replies.get(name, "") + render_text(value, view, clean=one_line)
        elif name == "updatedToolOutput":
            from hookkit.engine.tool_output import shaped

            replies[name] = shaped(render_value(value, view), act.outcome.call)
        else:
            replies[name] = render_text(value, view) if shape == "text" else render_value(value, view)


def _store(act: Act, verb: str, values: Data) -> None:
    session = act.outcome.call.session
    for name, template in values.items():
        old = session.table("values").get(name)
        if verb == "set":
            new = render_value(template, act.views[0])
        else:
            new = _without_repeats([old or None, *(render_value(template, view) for view in act.each_path())])
        act.firing.overwritten.setdefault(name, old)
        session.put("values", name, new)


def _without_repeats(values: list[object]) -> list[object]:
    return list({as_text(item): item for item in elements(values) if item != ""}.values())


def _log(act: Act, _: str, log: Data) -> None:
    for view in act.each_path() if log["per_path"] else act.views[:1]:
        line = as_text(render_value(log["line"], view))
        act.outcome.log(render_path(log["file"], view, view.call.own_project), _escaped(line))


def _escaped(line: str) -> str:
    """Line breaks and control characters as JSON writes them, so that JSON stays JSON."""
    if line.isprintable():
        return line
    escapes = {code: f"\\u{code:04x}" for code in (*range(32), *range(127, 160), 0x2028, 0x2029)}
    return line.translate({**escapes, 9: "\t", 10: "\\n", 13: "\\r"})


def _run(act: Act, _: str, run: Data) -> None:
    from hookkit.engine.running import start

    start(act, run)


def _text_later(act: Act, kind: str, text: Any) -> None:
    act.later(kind, render_text(text, act.views[0]))


def _keystrokes(act: Act, kind: str, argument: Any) -> None:
    from hookkit.engine.typed import steps

    act.later("keys", steps(kind, argument, act.views[0]))


_ACTIONS: dict[str, Callable[[Act, str, Any], None]] = {
    **dict.fromkeys(("deny", "ask", "context", "tell"), _say),
    **dict.fromkeys(("set", "add"), _store),
    **dict.fromkeys(("notify", "retry"), _text_later),
    **dict.fromkeys(("type", "keys", "exit"), _keystrokes),
    "allow": _allow,
    "rewrite": _rewrite,
    "reply": _reply,
    "log": _log,
    "run": _run,
}
