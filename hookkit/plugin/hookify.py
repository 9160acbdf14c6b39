"""Reads one of hookify's Markdown rules, and words it as a hookkit rule."""

from __future__ import annotations

import re
from typing import Any

from hookkit.errors import HookkitError

Data = dict[str, Any]

_KEYS = ("name", "enabled", "event", "pattern", "conditions", "action", "tool_matcher", "field")
# Each event's hook, its tools, and the field that a bare `pattern` tests.
_EVENTS = {
    "bash": ("PreToolUse", "Bash", "command"),
    "file": ("PreToolUse", "Edit|Write", "new_text"),
    "prompt": ("UserPromptSubmit", "", "user_prompt"),
    "stop": ("Stop", "", ""),
    "all": ("PreToolUse", "", "content"),
}
_CONTENT = ("content", "new_text", "new_string")
_NEVER_MISSING = (("file", "tool_input.old_string"), ("prompt", "prompt"))  # To hookify, at worst empty.
_LITERALS = {"contains": "{}", "equals": r"\A{}\Z", "starts_with": r"\A{}", "ends_with": r"{}\Z"}


def parse(text: str) -> tuple[Data, str]:
    """The front matter and the message. hookify reads plain `key: value` lines and knows no escapes."""
    found = re.match(r"(?s)\s*---[ \t]*\n(.*?)^---[ \t]*$(.*)", text, re.MULTILINE)
    if not found:
        raise HookkitError("it has no front matter between two `---` lines")
    conditions: list[Data] = []
    front: Data = {}
    for line in found[1].split("\n"):
        entry = line.strip()
        if not entry or entry.startswith("#"):
            continue
        if entry.startswith("-") and "conditions" in front:
            pairs = re.split(r",\s*(?=(?:field|operator|pattern)\s*:)", entry[1:])
            conditions.append(dict(_pair(pair) for pair in pairs if pair))
        else:
            (conditions[-1] if line[0].isspace() and conditions else front).update([_pair(entry)])
    if front.get("conditions", "") not in ("", "[]"):
        raise HookkitError("`conditions` must have each entry on a line of its own")
    return {**front, "conditions": conditions}, found[2].strip()


def _pair(entry: str) -> tuple[str, str]:
    key, colon, value = (part.strip() for part in entry.partition(":"))
    if not colon or re.fullmatch("[|>][+-]?", value):
        raise HookkitError(f"`{entry}` is not a one-line `key: value`")
    return key, (value if key == "pattern" else re.sub(r"\s+#.*", "", value)).strip('"').strip("'")


class Translation:
    """`table` has the rule's dotted keys, and `notes` how it differs. Raises if it cannot be carried over."""

    def __init__(self, front: Data, message: str) -> None:
        self.notes = [
            f"`{key}` means nothing to hookify, and is left out" for key in front if key not in _KEYS
        ]
        self.kind = front.get("event", "all")
        if self.kind not in _EVENTS:
            raise HookkitError(f"the event `{self.kind}` is not one of {', '.join(_EVENTS)}")
        self.event, tools, bare_field = _EVENTS[self.kind]
        conditions = front["conditions"] or self._bare(front, front.get("field", bare_field))
        if self.kind == "all" and all(one.get("field") in ("user_prompt", "prompt") for one in conditions):
            self.event = self.event if "tool_matcher" in front else "UserPromptSubmit"
        self.table: Data = {"on": self.event}
        self._select(tools, front.get("tool_matcher") or "*")
        by_subject: dict[str, list[Data]] = {}
        for condition in conditions:
            by_subject.setdefault(self._subject(condition.get("field", "")), []).append(condition)
        for subject, tests in by_subject.items():
            self._test(
                subject, [(one.get("operator", "regex_match"), one.get("pattern", "")) for one in tests]
            )
        self._act(front.get("action", "warn"), message or front.get("name", "A hookify rule matched."))
        if (
            self.kind == "file"
            and list(by_subject) == ["tool_input.file_path"]
            and "tool_matcher" not in front
        ):
            self.notes.append("it covers edits; hookify also matched Read, which you can add to `if.tool`")

    def _bare(self, front: Data, field: str) -> list[Data]:
        if not front.get("pattern"):
            raise HookkitError("it has no pattern and no conditions, so it never matched")
        if self.kind in ("prompt", "stop"):
            self.notes.append(f"hookify may never have matched a bare `pattern` on {self.kind}; this does")
        if self.kind == "all" and field == "content":
            self.notes.append("as in hookify, a bare `pattern` on all events tests only the text of edits")
        if self.kind == "stop" and front["pattern"] == ".*":
            return []
        return [{"field": field, "pattern": front["pattern"]}]

    def _select(self, tools: str, matcher: str) -> None:
        if matcher != "*" and self.event != "PreToolUse":
            raise HookkitError(f"`tool_matcher` never matches on {self.kind}")
        if tools or matcher != "*":
            self.table["if.tool"] = tools if matcher == "*" else matcher

    def _subject(self, field: str) -> str:
        if field == "transcript":
            raise HookkitError(
                "no condition searches the transcript; `set` a state when it happens, and test that"
            )
        if self.event == "UserPromptSubmit" and field in ("user_prompt", "prompt"):
            return "prompt"
        if (
            self.event != "PreToolUse"
            or field in ("user_prompt", "reason")
            or not re.fullmatch(r"\w+", field, re.A)
        ):
            raise HookkitError(
                f"{self.event} has no " + (f"field `{field}`" if field else "text for a pattern")
            )
        return "content" if field in _CONTENT else f"tool_input.{field.replace('old_text', 'old_string')}"

    def _test(self, subject: str, tests: list[tuple[str, str]]) -> None:
        wanted = [test for test in tests if test[0] != "not_contains"]
        unwanted = [pattern for operator, pattern in tests if operator == "not_contains"]
        if wanted:
            self.table[f"if.{subject}"] = _one_test(*wanted[0]) if len(wanted) == 1 else _all_tests(wanted)
        elif (self.kind, subject) not in _NEVER_MISSING:
            self.table[f"if.{subject}"] = "*"  # hookify matches no call that lacks the field.
        if unwanted:
            self.table[f"unless.{subject}"] = {"contains": unwanted if unwanted[1:] else unwanted[0]}
        if any(operator == "regex_match" and re.search(r"\\\\[sdwb.(]", text) for operator, text in tests):
            self.notes.append(
                "as in hookify, `\\\\` in the pattern is a real backslash; one may have been meant"
            )

    def _act(self, action: str, message: str) -> None:
        self.table["deny" if action == "block" else "tell"] = message.replace("{{", "{{ '{{' }}")
        if action not in ("warn", "block"):
            self.notes.append(f"the action `{action}` only warns, as it did in hookify")
        elif action == "block" and self.event == "Stop":
            self.notes.append("it sends the agent back at most 3 times in a row; `max` changes that")
        elif action == "block" and self.event == "UserPromptSubmit":
            self.notes.append("it blocks the prompt, where hookify only showed the message")


def _one_test(operator: str, pattern: str) -> Data:
    if operator == "regex_match":
        return {"regex": pattern, "ignore_case": True}
    if operator in ("contains", "equals"):
        return {"is" if operator == "equals" else operator: pattern}
    return {"regex": _as_regex(operator, pattern)}


def _all_tests(tests: list[tuple[str, str]]) -> Data:
    """A subject has one `if`, so several tests of it become one regex."""
    if any(operator == "regex_match" and re.search(r"\\[1-9]", text) for operator, text in tests[1:]):
        raise HookkitError("a back-reference cannot be joined with another test of the same field")
    return {"regex": r"\A" + "".join(rf"(?=[\s\S]*?{_as_regex(*test)})" for test in tests)}


def _as_regex(operator: str, pattern: str) -> str:
    if operator == "regex_match":
        return f"(?i:{pattern.removeprefix('(?i)')})"
    if operator not in _LITERALS:
        raise HookkitError(f"hookify has no operator `{operator}`, so it never matched")
    return _LITERALS[operator].format(re.escape(pattern))
