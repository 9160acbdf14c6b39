"""The actions. Each is one row here, and the type of its compiled value in `model.plan.Actions`."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Literal

from hookkit.model import jobs
from hookkit.model.act import Act
from hookkit.model.outcome import Channel
from hookkit.model.plan import Actions, Log, ReplyField, Text, Value
from hookkit.model.view import View
from hookkit.system import terminal
from hookkit.words import cells, keystrokes, running, templates, values

# The kind of value that it takes, by which the compiler and the schema read it.
ActionShape = Literal[
    "text", "texts", "true", "exit", "values", "rewrite", "reply", "log", "argv", "keys", "cell"
]
# answer    only some events can carry it out
# reply     it needs the reply, so it cannot follow a background run
# guards    it stops a call
# blocks    where a turn is ending, it sends the agent back to work
# restarts  it can start a turn, on any event
# delayed   it happens after the reply, so `wait` can delay it
# types     it needs the session's terminal
# rewakes   it waits in the hook itself, which the host must run in the background
ActionTrait = Literal["answer", "reply", "guards", "blocks", "restarts", "delayed", "types", "rewakes"]


class Action:
    def __init__(
        self, shape: ActionShape, help: str, perform: Callable[[Act, Actions], None], *traits: ActionTrait
    ) -> None:
        self.shape = shape
        self.help = help
        self.perform = perform
        self.traits = traits


def having(trait: ActionTrait) -> list[str]:
    return [name for name, action in ACTIONS.items() if trait in action.traits]


def _first_views(act: Act) -> Iterable[View]:
    """One for each value of `per`, since each has been counted."""
    views: dict[str, View] = {}
    for view in act.views:
        views.setdefault(view.per, view)
    return views.values()


def _say(act: Act, channel: Channel, text: Text) -> None:
    for view in _first_views(act):
        if (words := templates.render_text(text, view)).strip():
            act.outcome.say(channel, words)


def _refuse(act: Act, channel: Channel, text: Text) -> None:
    reasons: dict[str, None] = {}
    try:
        for view in _first_views(act):
            reasons[templates.render_reason(text, view)] = None
    finally:  # A refusal stands even if its reason cannot be read.
        reason = "\n".join(filter(str.strip, reasons)) or f"Stopped by the rule `{act.firing.rule['name']}`."
        act.outcome.refuse(channel, act.firing.rule, reason)


def _relay(act: Act) -> None:
    outcome, answer = act.outcome, act.views[0].answer
    if answer is None:
        return
    if decision := answer["decision"]:
        act.firing.actions.append(decision)
        if decision == "allow":
            _allow(act)
        else:
            _refuse(act, "ask" if decision == "ask" else "deny", answer["reason"])
    _say(act, "context", answer["context"])
    _say(act, "tell", answer["tell"])
    if answer["tool_input"] is not None:
        outcome.tool_input = answer["tool_input"]
    outcome.fields.update(answer["fields"])


def _allow(act: Act) -> None:
    if act.certain:
        act.outcome.allowing += act.views


def _rewrite(act: Act, fields: dict[str, Value]) -> None:
    outcome = act.outcome
    current = outcome.tool_input or outcome.request.tool_input
    view = act.views[0].with_input(current)
    try:
        changes = {name: templates.render_value(value, view, needed=True) for name, value in fields.items()}
    except Exception:
        # What the rule allows is the call as it would have been rewritten.
        act.certain = False
        outcome.allowing = [view for view in outcome.allowing if view.rule is not act.firing.rule]
        raise
    outcome.tool_input = values.merged(current, changes)


def _reply(act: Act, fields: dict[str, ReplyField]) -> None:
    view, replies = act.views[0], act.outcome.fields
    for name, field in fields.items():
        if field["shape"] == "text":
            replies[name] = templates.render_text(field["text"], view)
        elif field["shape"] == "sequence":
            added = templates.render_text(field["text"], view, clean=terminal.one_line)
            replies[name] = values.as_text(replies.get(name)) + added
        elif field["shape"] == "list":
            replies[name] = _without_repeats(
                [replies.get(name), templates.render_value(field["value"], view)]
            )
        elif field["shape"] == "output":
            replies[name] = view.request.as_tool_output(templates.render_value(field["value"], view))
        else:
            replies[name] = templates.render_value(field["value"], view)


def _set(act: Act, entries: dict[str, Value]) -> None:
    for name, template in entries.items():
        _store(act, name, templates.render_value(template, act.views[0]))


def _add(act: Act, entries: dict[str, Value]) -> None:
    for name, template in entries.items():
        old = act.outcome.context.state.table("values").get(name)
        new = [templates.render_value(template, view) for view in act.each_path()]
        _store(act, name, _without_repeats([old or None, *new]))


def _store(act: Act, name: str, value: object) -> None:
    state = act.outcome.context.state
    act.firing.overwritten.setdefault(name, state.table("values").get(name))
    state.put("values", name, value)


def _without_repeats(items: list[object]) -> list[object]:
    return list({values.as_text(item): item for item in values.elements(items) if item != ""}.values())


def _log(act: Act, log: Log) -> None:
    for view in act.each_path() if log["per_path"] else act.views[:1]:
        line = values.as_text(templates.render_value(log["line"], view))
        path = templates.render_path(log["file"], view, view.request.workspace.own_project)
        lines = line.splitlines() if log["keeps_breaks"] else [line]
        view.context.log(path, "\n".join(map(_escaped, lines)))


def _escaped(line: str) -> str:
    """Line breaks and control characters as JSON writes them, so that JSON stays JSON."""
    if line.isprintable():
        return line
    escapes = {code: f"\\u{code:04x}" for code in (*range(32), *range(127, 160), 0x2028, 0x2029)}
    return line.translate({**escapes, 9: "\t", 10: "\\n", 13: "\\r"})


def _message(act: Act, name: Literal["notify", "retry"], text: Text) -> None:
    act.later(jobs.Message(name, templates.render_text(text, act.views[0])))


# In the order in which one rule carries them out.
# fmt: off
ACTIONS = {
    "set": Action(
        "values", "Stores values for this session, read as state.NAME.",
        lambda act, given: _set(act, given["set"])),
    "add": Action(
        "values", "Adds to a stored list, without repeats.",
        lambda act, given: _add(act, given["add"])),
    "deny": Action(
        "text", "Blocks, with this reason. On Stop, sends the agent back to work.",
        lambda act, given: _refuse(act, "deny", given["deny"]), "answer", "reply", "guards", "blocks"),
    "ask": Action(
        "text", "Asks the person, with this reason.",
        lambda act, given: _refuse(act, "ask", given["ask"]), "answer", "reply", "guards"),
    "allow": Action(
        "true", "Skips the permission prompt.",
        lambda act, _: _allow(act), "answer", "reply"),
    "context": Action(
        "text", "Text for the model.",
        lambda act, given: _say(act, "context", given["context"]), "answer", "reply", "blocks"),
    "tell": Action(
        "text", "Text for the person.",
        lambda act, given: _say(act, "tell", given["tell"])),
    "show": Action(
        "cell", "On Row: a cell of the row above the prompt. With `pressed` in the rule, a button.",
        lambda act, given: cells.show(act, given["show"]), "answer", "reply"),
    "rewrite": Action(
        "rewrite", "Changes fields of the tool's input and keeps the rest.",
        lambda act, given: _rewrite(act, given["rewrite"]), "answer", "reply"),
    "reply": Action(
        "reply", "Any other output field that the event has.",
        lambda act, given: _reply(act, given["reply"]), "reply"),
    "log": Action(
        "log", "Appends `line` to `file`. A table becomes one line of JSON. `text` may have several lines.",
        lambda act, given: _log(act, given["log"])),
    "run": Action(
        "argv", "Runs a program without a shell, with the payload on stdin.",
        lambda act, given: running.start(act, given["run"])),
    "relay": Action(
        "true", "Takes what `run` prints, and its exit status, as a hook's answer to the host.",
        lambda act, _: _relay(act), "reply", "guards", "blocks"),
    "notify": Action(
        "text", "A toast in the session, and a desktop or terminal notification.",
        lambda act, given: _message(act, "notify", given["notify"]), "delayed"),
    "type": Action(
        "texts", "Submits each text to this session, as a prompt or a command.",
        lambda act, given: keystrokes.submit(act, given["type"]), "delayed", "types", "restarts"),
    "keys": Action(
        "keys", "Sends tmux keys to this session's pane, one at a time.",
        lambda act, given: keystrokes.press(act, given["keys"]), "delayed", "types", "restarts"),
    "retry": Action(
        "text", "Resumes the failed turn of an interactive session, with this text.",
        lambda act, given: _message(act, "retry", given["retry"]),
        "answer", "reply", "delayed", "restarts", "rewakes"),
    "exit": Action(
        "exit", "Ends the session. A text is the reason why it failed.",
        lambda act, given: keystrokes.leave(act, given["exit"]), "delayed", "types"),
}
# fmt: on
