"""The mod's end of the mailbox. Any program of the user's can write there, so the rules judge each letter."""

from __future__ import annotations

import marshal
import time
from collections.abc import Callable, Iterator
from typing import Optional

from hookkit.compiler.walk import blocks_in
from hookkit.hosts.claude.events import EVENTS
from hookkit.hosts.claude.mod import needs
from hookkit.hosts.claude.mod.mailbox import Letter, Mailbox
from hookkit.model import state
from hookkit.model.plan import Plan, Rule
from hookkit.system import files, json, paths, store
from hookkit.system.json import JsonObject
from hookkit.words import keystrokes

PlanFor = Callable[[str], Optional[Plan]]

_POLL = 0.005
_PATIENCE = 5.0
_DAYS_KEPT = 2


def answer(question: JsonObject, own_folder: str, rules_file: str, plan_for: PlanFor) -> JsonObject:
    mailbox = Mailbox(own_folder)
    if "kind" in question:
        offers = mailbox.letters("toast" if question["kind"] == "toast" else "keys")
        return {"letter": _take(offers[0], question, rules_file, plan_for)} if offers else {}
    setup: JsonObject = {"has_row": any(_rules(plan_for, "Row"))}
    if question.get("is_first"):
        _open(mailbox)
        every_rule = [rule for event in EVENTS for rule in _rules(plan_for, event)]
        setup.update(mailbox=paths.native(mailbox.folder), figures=paths.native(mailbox.figures_file))
        setup.update(
            prefix=mailbox.prefix, sessions=paths.native(paths.parent(state.path_in(own_folder, "")))
        )
        setup.update(has_figures=needs.reads_figures(every_rule))
    return setup


def _open(mailbox: Mailbox) -> None:
    files.make_folders(mailbox.folder)
    store.prune(mailbox.folder, _DAYS_KEPT)
    for letter in mailbox.letters("taken"):
        if not letter.is_at("answer"):
            reason = "the plugin's mod was reloaded during a step, which was not tried again"
            letter.write("answer", {"result": "failed", "reason": reason})


def _rules(plan_for: PlanFor, event: str) -> Iterator[Rule]:
    plan = plan_for(event) if event in EVENTS else None
    rules = plan["rules"] if plan else []
    return (marshal.loads(rules[number]) for number in range(len(rules)))


def _take(letter: Letter, question: JsonObject, rules_file: str, plan_for: PlanFor) -> JsonObject | None:
    content = letter.read(question["kind"])
    event, action, text = (json.text(content.get(name)) for name in ("event", "action", "text"))
    refusal = ""
    if not any(_declares(rule, action, text, rules_file) for rule in _rules(plan_for, event)):
        refusal = "the rules no longer ask for it"
    elif (action == "notify") != (question["kind"] == "toast"):
        refusal = "it is in the wrong queue"
    elif action == "exit" and question.get("has_draft"):
        refusal = "the session was left open, since a draft in the prompt box or the stash would be lost"
    if refusal:
        letter.write("answer", {"result": "declined", "reason": refusal})
        letter.remove(question["kind"])
    elif letter.move(question["kind"], "asked") and _is_granted(letter):
        return {"event": event, "action": action, "text": text, "answer": paths.native(letter.path("answer"))}
    return None


def _declares(rule: Rule, action: str, text: str, rules_file: str) -> bool:
    for actions in (block["actions"] for block in blocks_in(rule["block"])):
        if action == "type":
            folder = paths.join(paths.parent(rules_file), rule["folder"])
            if any(keystrokes.could_type(template, text, folder) for template in actions.get("type", ())):
                return True
        elif action in ("exit", "notify") and action in actions:
            return True
    return False


def _is_granted(letter: Letter) -> bool:
    deadline = time.monotonic() + _PATIENCE
    while letter.is_at("asked") and time.monotonic() < deadline:
        time.sleep(_POLL)
    letter.remove("asked")
    return letter.move("granted", "taken")
