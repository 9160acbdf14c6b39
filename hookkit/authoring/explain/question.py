"""Works out which call `hookkit explain` is being asked about."""

from __future__ import annotations

import argparse
import re
import sys
from collections.abc import Iterator, Sequence

from hookkit.authoring import samples
from hookkit.authoring.rehearsal import GIVENS, Rehearsal
from hookkit.authoring.rollout import journals
from hookkit.compiler.locations import unknown
from hookkit.compiler.names import offers
from hookkit.compiler.reach import rules_by_event
from hookkit.compiler.rules import Definition, Ruleset
from hookkit.effects import journal
from hookkit.errors import HookkitError
from hookkit.hosts import identify
from hookkit.hosts.claude.events import EVENTS
from hookkit.model.state import State
from hookkit.serve.dispatch import PAYLOAD_LIMIT
from hookkit.system import files, json
from hookkit.system.json import JsonObject
from hookkit.system.portable import os

KINDS = {
    "command": "a shell line",
    "path": "a file that a tool reads or writes",
    "prompt": "a prompt",
    "payload": "a payload's file, - for stdin, or the name of a recording in `hookkit log`",
}


def readings(
    options: argparse.Namespace, rulesets: Sequence[Ruleset]
) -> Iterator[tuple[str, list[Rehearsal]]]:
    """The calls that the input could stand for, likeliest first, each with the kind it was read as.

    Each set of rules has its own rehearsal of a call.
    """
    fields = _fields(options)
    kind, text = _input(options, rulesets)
    if kind == "payload":
        payload = _payload(_recording(text, rulesets) or text)
        yield kind, [_replayed(payload, options.event, fields, ruleset.file) for ruleset in rulesets]
        return
    if kind != "event":
        fields[kind] = os.path.abspath(os.path.expanduser(text)) if kind == "path" else text
    usual = ["UserPromptSubmit"] if kind == "prompt" else ["PreToolUse"]
    others = [event for event in rules_by_event(_rules(rulesets)) if offers(EVENTS[event], kind)]
    for event in [options.event] if options.event else dict.fromkeys(usual + others):
        for tool in ("Write", "Edit", "Read") if kind == "path" and EVENTS[event].has("tool") else (None,):
            payload, given = samples.build(event, {"cwd": os.getcwd(), **fields}, [tool])
            yield kind, [Rehearsal(event, payload, ruleset.file, given) for ruleset in rulesets]


def _input(options: argparse.Namespace, rulesets: Sequence[Ruleset]) -> tuple[str, str]:
    """The kind of input (one of KINDS, "event" or "tool"), and its text."""
    if options.input in EVENTS and not options.event:
        options.event, options.input = options.input, None
    if options.event and options.event not in EVENTS:
        raise HookkitError(str(unknown("event", options.event, EVENTS)))
    for kind in KINDS:
        if (text := getattr(options, kind)) is not None:
            if options.input is not None:
                raise HookkitError(f"`{options.input}` is one input too many; put all of --{kind} in quotes")
            return kind, text
    if options.input is not None:
        is_tool = not options.tool and samples.names_a_tool(options.input)
        return "tool" if is_tool else _guess(options.input, options.event, rulesets), options.input
    if options.event:
        return "event", options.event
    if options.tool:
        return "tool", options.tool
    raise HookkitError('give it something to explain, as in `hookkit explain "git push -f"`')


def _fields(options: argparse.Namespace) -> JsonObject:
    fields: JsonObject = {"tool": options.tool} if options.tool else {}
    if options.host:
        fields["host"] = options.host
    for setting in options.set:
        name, equals, text = setting.partition("=")
        if not equals:
            raise HookkitError(f"`--set {setting}` needs a value, as in `--set state.untested=true`")
        try:
            value = text if name in ("branch", "content") else json.loads(text)
        except ValueError:
            value = text
        first, *rest = name.split(".")
        inner = samples.nested(rest, value)
        fields[first] = json.table(fields.get(first)) | json.table(inner) if rest else inner
    return fields


def _guess(text: str, event: str | None, rulesets: Sequence[Ruleset]) -> str:
    if text == "-" or _recording(text, rulesets) or _holds_payload(text):
        return "payload"
    if event and not EVENTS[event].has("tool"):
        return "prompt" if offers(EVENTS[event], "prompt") else "path"
    if samples.looks_like_a_command(text, (name for rule in _rules(rulesets) for name in rule.programs())):
        return "command"
    takes_prompts = not event and any(offers(EVENTS[on], "prompt") for on in rules_by_event(_rules(rulesets)))
    is_slash_command = takes_prompts and re.fullmatch(r"/[\w:-]+", text)
    if os.path.lexists(text) or (re.fullmatch(r"\S*[./]\S*\w", text) and not is_slash_command):
        return "path"
    return "prompt" if takes_prompts else "command"


def _rules(rulesets: Sequence[Ruleset]) -> list[Definition]:
    return [rule for ruleset in rulesets for rule in ruleset.rules]


def _recording(name: str, rulesets: Sequence[Ruleset]) -> str | None:
    if os.path.exists(name) or not re.fullmatch("[0-9a-f]{8}", name):
        return None
    folders = (folder for ruleset in rulesets for folder in journals.folders_of(ruleset.file))
    return next(filter(os.path.isfile, (journal.recording_path(folder, name) for folder in folders)), None)


def _holds_payload(path: str) -> bool:
    return os.path.isfile(path) and bool(
        re.match(rb'(?s)\W*\{.*"(hook_event_name|tool_name)"\s*:', files.read(path, 1 << 16))
    )


def _payload(source: str) -> JsonObject:
    data = (
        sys.stdin.buffer.read(PAYLOAD_LIMIT + 1) if source == "-" else files.read(source, PAYLOAD_LIMIT + 1)
    )
    if len(data) > PAYLOAD_LIMIT:
        raise HookkitError("the payload is larger than the limit of 64 MiB")
    try:
        payload = json.from_file(data)
    except ValueError as error:
        raise HookkitError(f"the payload in {source} is not JSON: {error}") from None
    if not isinstance(payload, dict):
        raise HookkitError(f"the payload in {source} is not a JSON object")
    return payload


def _replayed(payload: JsonObject, event: str | None, fields: JsonObject, rules_file: str) -> Rehearsal:
    event = event or payload.get("hook_event_name") or ("PreToolUse" if "tool_name" in payload else None)
    event = identify.EVENT_NAMES.get(json.text(event), event)
    if not isinstance(event, str) or event not in EVENTS:
        raise HookkitError("the payload names no known event; give one with --event")
    _, given = samples.build(event, fields)
    payload.update((name, value) for name, value in fields.items() if name not in GIVENS)
    given.setdefault("host", identify.sender(event, payload))
    call = Rehearsal(event, payload, rules_file, given)
    if isinstance(session_id := payload.get("session_id"), str) and session_id:
        stored = State(call.own_folder, session_id).read()
        call.state.table("counts").update(stored.get("counts", {}))
        call.state.table("values").update({**stored.get("values", {}), **given.get("state", {})})
    return call
