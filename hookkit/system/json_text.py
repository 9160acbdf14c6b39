"""Writes a changed JSON value back into its text, so that what did not change keeps its spelling."""

from __future__ import annotations

import json
import re
from typing import Any

_SPACE = re.compile(r"[ \t\r\n]*")
_NAME = re.compile(r'("(?:[^"\\]|\\.)*")\s*:\s*')
_decode = json.JSONDecoder().raw_decode


class _Member:
    """One entry of an object or array: the space before it, its key as written, and its value."""

    def __init__(self, text: str, start: int) -> None:
        self.lead = _space(text, start)
        name = _NAME.match(text, start + len(self.lead)) if text[0] == "{" else None
        self.head = name[0] if name else ""
        self.key: str | None = json.loads(name[1]) if name else None
        start += len(self.lead) + len(self.head)
        self.value, self.end = _decode(text, start)
        self.text = text[start : self.end]


def _space(text: str, start: int) -> str:
    found = _SPACE.match(text, start)
    return found[0] if found else ""


def _members(text: str) -> list[_Member]:
    members, position = [], 0
    while text[position] in "{[,":
        members.append(member := _Member(text, position + 1))
        position = member.end + len(_space(text, member.end))
    return members


def rewritten(text: str, value: Any) -> str:
    """`text`, which is valid JSON, changed to hold `value`."""
    body = text.strip()
    indented = re.search(r"\n([ \t]*)", body)
    newline = "\r\n" if "\r\n" in text else "\n"
    return text.replace(body, _splice(body, value, newline, indented[1] if indented else "  "), 1)


def _splice(text: str, new: Any, lead: str, indent: str) -> str:
    old = json.loads(text)
    if old == new and type(old) is type(new):
        return text
    if not (old and new and type(old) is type(new) and isinstance(new, (dict, list))):
        return _fresh(new, lead, indent)
    members = _members(text)
    unused = list(members)
    parts = []
    for at, (key, value) in enumerate(new.items() if isinstance(new, dict) else ((None, v) for v in new)):
        kept = next((m for m in unused if m.key == key and (key is not None or m.value == value)), None)
        lead = _lead(members, unused, kept) if at else members[0].lead
        if kept:
            unused.remove(kept)
            parts.append(lead + kept.head + _splice(kept.text, value, lead, indent))
        else:
            head = "" if key is None else f"{json.dumps(key, ensure_ascii=False)}: "
            parts.append(lead + head + _fresh(value, lead, indent))
    return text[0] + ",".join(parts) + text[members[-1].end :]


def _lead(members: list[_Member], unused: list[_Member], kept: _Member | None) -> str:
    """The space before a member that is not the first. One that stays keeps its own, blank lines and all."""
    if kept is None or kept is members[0]:
        last = members[-1].lead
        return re.sub(r"\s*?(\r?\n[ \t]*)\Z", r"\1", last) or " " * (len(members) == 1)
    before = members[members.index(kept) - 1]
    takes_its_line = before in unused and "\n" in before.lead and "\n" not in kept.lead
    return before.lead if takes_its_line else kept.lead


def _fresh(value: Any, lead: str, indent: str) -> str:
    """On several lines if `lead` starts a line, else on one."""
    line_start = re.search(r"\r?\n[ \t]*\Z", lead)
    text = json.dumps(value, indent=indent if line_start else None, ensure_ascii=False)
    return text.replace("\n", line_start[0]) if line_start else text
