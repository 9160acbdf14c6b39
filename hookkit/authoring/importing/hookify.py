"""Words one of hookify's rules as a hookkit rule."""

from __future__ import annotations

import re
from collections.abc import Iterator

from hookkit.authoring.importing.hookify_file import HookifyFile
from hookkit.errors import HookkitError
from hookkit.hosts.claude.tool_inputs import INPUT_FIELDS
from hookkit.hosts.claude.tools import SHELLS
from hookkit.system.json import JsonObject

# Each event's hook, its tools, and the field that a bare `pattern` tests.
_EVENTS = {
    "bash": ("PreToolUse", "|".join(SHELLS), "command"),
    "file": ("PreToolUse", "Edit|Write", "new_text"),
    "prompt": ("UserPromptSubmit", "", "user_prompt"),
    "stop": ("Stop", "", ""),
    "all": ("PreToolUse", "", "content"),
}
_HIDDEN_TOOLS = {"bash": {"Edit", "Write"}, "file": {"Bash"}}
_CONTENT = ("content", "new_text", "new_string")
_NEVER_MISSING = (("file", "tool_input.old_string"), ("prompt", "prompt"))  # To hookify, at worst empty.
_LITERALS = {"contains": "{}", "equals": r"\A{}\Z", "starts_with": r"\A{}", "ends_with": r"{}\Z"}


class Translation:
    """`table` has the rule's dotted keys, and `notes` how it differs. Raises if it cannot be carried over."""

    def __init__(self, file: HookifyFile) -> None:
        front = file.front
        self.notes = list(file.notes)
        self.kind = front.get("event", "all")
        if self.kind not in _EVENTS:
            raise HookkitError(f"the event `{self.kind}` is not one of {', '.join(_EVENTS)}")
        self.event, tools, bare_field = _EVENTS[self.kind]
        conditions = file.conditions or self._bare(front, front.get("field", bare_field))
        if self.kind == "all" and all(one.get("field") in ("user_prompt", "prompt") for one in conditions):
            self.event = self.event if "tool_matcher" in front else "UserPromptSubmit"
        self.table: JsonObject = {"on": self.event}
        self._select(tools, front.get("tool_matcher") or "*")
        by_subject: dict[str, list[JsonObject]] = {}
        for condition in conditions:
            by_subject.setdefault(self._subject(condition.get("field", "")), []).append(condition)
        for subject, tests in by_subject.items():
            self._test(
                subject, [(one.get("operator", "regex_match"), one.get("pattern", "")) for one in tests]
            )
        self._act(front.get("action", "warn"), file.message or front.get("name", "A hookify rule matched."))
        fields = {one.get("field", "") for one in conditions}
        self.notes += self._differences(fields, front.get("tool_matcher") or "*")

    def _differences(self, fields: set[str], matcher: str) -> Iterator[str]:
        """hookify goes by `event` for Bash and edits alone, and tries every rule on any other tool."""
        if "user_prompt" in fields:
            yield "some versions of hookify took `user_prompt` for empty; this tests the prompt"
        if self.event != "PreToolUse":
            return
        tools = set(matcher.split("|"))
        if fields & {"new_text", "new_string"} and tools & {"*", "Write"}:
            yield "it tests what Write writes too; some versions of hookify saw new text only in an Edit"
        if re.search(r"[^\w|-]", matcher) and matcher != "*":
            yield "hookify took `tool_matcher` as exact names; here it is a pattern"
        if tools & _HIDDEN_TOOLS.get(self.kind, set()):
            yield f"`event: {self.kind}` kept hookify from some tools in `tool_matcher`; this covers them all"
        if matcher != "*":
            return
        if self.kind == "bash" and not fields <= set(INPUT_FIELDS["Bash"].split()):
            yield "it tests a field that Bash does not have, so it will not match; change `if.tool`"
        elif self.kind == "file" and fields == {"file_path"}:
            yield "it covers edits; hookify also matched Read, which you can add to `if.tool`"
        elif self.kind != "all":
            yield f"it covers {self.table['if.tool']}; hookify also matched an MCP tool with the same fields"
        elif fields.intersection(_CONTENT):
            yield "it tests Edit, Write and NotebookEdit; hookify tested any tool's field of that name"

    def _bare(self, front: JsonObject, field: str) -> list[JsonObject]:
        if not front.get("pattern"):
            raise HookkitError("it has no pattern and no conditions, so it never matched")
        if "field" in front:
            self.notes.append("hookify may have ignored `field` beside a bare `pattern`; this does not")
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
        elif action == "block":
            self.notes.append("the model reads the message, which hookify showed only to the person")
        elif self.event == "PreToolUse":
            self.notes.append("it warns before the call; hookify did so again after it")


def _one_test(operator: str, pattern: str) -> JsonObject:
    if operator == "regex_match":
        return {"regex": pattern, "ignore_case": True}
    if operator in ("contains", "equals"):
        return {"is" if operator == "equals" else operator: pattern}
    return {"regex": _as_regex(operator, pattern)}


def _all_tests(tests: list[tuple[str, str]]) -> JsonObject:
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
