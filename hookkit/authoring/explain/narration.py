"""Words the story that `hookkit explain --json` would print."""

from __future__ import annotations

import json
import shlex
import sys
from collections.abc import Iterator

from hookkit.authoring import verdicts
from hookkit.authoring.explain.story import Effect, RuleStory, Story
from hookkit.authoring.wording import brief, clipped, some
from hookkit.system.terminal import one_line, paint, without_controls

_COMMANDS_SHOWN = 30
_NAMES_SHOWN = 10
_TEXT_WIDTH = 2000


def narrate(story: Story) -> Iterator[str]:
    yield from _call(story)
    yield ""
    yield from _rules(story)
    yield ""
    yield from _reply(story)
    yield from map(_effect, story["effects"])
    yield from story["notes"]


def _call(story: Story) -> Iterator[str]:
    title = " ".join(filter(None, (story["event"], story["tool"])))
    guessed = f" (read as a {story['read_as']})" if story["read_as"] in ("command", "path", "prompt") else ""
    yield paint(one_line(title), "bold", sys.stdout) + guessed
    for command in story["commands"][:_COMMANDS_SHOWN]:
        doubt = "  (cannot be read, or known only at run time)" if command["program"] is None else ""
        yield f"  $ {clipped(one_line(command['text'] or ''), 100)}{doubt}"


def _rules(story: Story) -> Iterator[str]:
    """Those that match come last, next to the reply."""
    if not story["rules"]:
        yield f"No rule is on {story['event']}."
    if others := [rule["id"] or rule["place"] for rule in story["rules"] if rule["for_other_tools"]]:
        yield paint(f"For other tools: {some(others, _NAMES_SHOWN)}", "dim", sys.stdout)
    if story["switched_off"]:
        yield f"Left out by `off`: {', '.join(story['switched_off'])}"
    for rule in sorted(story["rules"], key=lambda rule: rule["matched"]):
        if not rule["for_other_tools"]:
            yield (f"[{rule['source']}] " if len(story["sources"]) > 1 else "") + _heading(rule)
            yield from (f"  {line}" for line in verdicts.lines(rule["conditions"]))


def _heading(rule: RuleStory) -> str:
    name = f"{paint(rule['id'], 'bold', sys.stdout)} ({rule['place']})" if rule["id"] else rule["place"]
    if rule["matched"]:
        actions = ", ".join(rule["actions"]) or "nothing to do"
        return f"{name} {paint(f'matches: {actions}', 'green', sys.stdout)}"
    return f"{name} switched off by HOOKKIT_OFF" if rule["off"] else f"{name} no match"


def _reply(story: Story) -> Iterator[str]:
    if story["decision"] == "allow":
        yield paint("allow", "bold", sys.stdout)
    for channel, texts in story["texts"].items():
        text = without_controls(clipped("\n".join(texts).strip(), _TEXT_WIDTH)).replace("\n", "\n  ")
        yield f"{paint(channel, 'bold', sys.stdout)}: {text}"
    if isinstance(story["reply"], dict) and "lines" in story["reply"]:
        yield from map(_row, story["reply"]["lines"])
    elif story["exit_status"]:
        yield f"Reply: exit status {story['exit_status']}, with the reason on stderr"
    elif story["reply"]:
        reply = json.dumps(story["reply"], ensure_ascii=False, separators=(",", ":"))
        yield paint(f"Reply: {without_controls(clipped(reply, _TEXT_WIDTH))}", "dim", sys.stdout)
    else:
        yield "Reply: none, so the host carries on as usual"


def _row(pieces: list[dict[str, str]]) -> str:
    text = "".join(f"[ {piece['text']} ]" if "button" in piece else piece["text"] for piece in pieces)
    presses = [f"`Press --set button={piece['button']}`" for piece in pieces if "button" in piece]
    hint = paint(f"  (explain {' or '.join(presses)})", "dim", sys.stdout) if presses else ""
    return f"{paint('row', 'bold', sys.stdout)}: {text}{hint}"


def _effect(effect: Effect) -> str:
    action, value = effect["action"], effect["value"]
    if action in ("run", "background run") and isinstance(value, list):
        shown = without_controls(shlex.join(value))
    elif action == "log" and isinstance(value, dict):
        shown = one_line(f"to {value['file']}: {clipped(value['line'], 300)}")
    else:
        shown = brief(value, 300)
    after = f" after {effect['wait']:g} s" if effect.get("wait") else ""
    return f"Effect{after}: {action} {shown}"
