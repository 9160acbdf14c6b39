"""Reads one of hookify's Markdown files as its author meant it, and says where hookify read it otherwise."""

from __future__ import annotations

import re

from hookkit.errors import HookkitError

_KEYS = ("name", "enabled", "event", "pattern", "conditions", "action", "tool_matcher", "field")
_BLOCK = r"[|>][+-]?(?:\s+#.*)?"
# What came of hookify's taking a comment for part of the value.
_COMMENTED = {"action": "only warned", "enabled": "left the rule on", "name": "showed it in the name"}


class HookifyFile:
    """Its front matter looks like YAML, but hookify reads plain `key: value` lines and knows no escapes."""

    def __init__(self, text: str) -> None:
        found = re.match(r"(?s)(\s*)---[ \t]*\n(.*?)^---[ \t]*$(.*)", text, re.MULTILINE)
        if not found:
            raise HookkitError("it has no front matter between two `---` lines")
        self.message = found[3].strip()
        self.front: dict[str, str] = {}
        self.conditions: list[dict[str, str]] = []
        self.notes: list[str] = []
        if found[1]:
            self.notes.append("hookify skipped this file, which does not start with `---`")
        if "---" in found[2]:
            self.notes.append("hookify stopped reading at the `---` inside the front matter; this reads on")
        lines = [line for line in found[2].split("\n") if line.strip() and not line.lstrip().startswith("#")]
        for entry in re.split(r"\n(?![\s-])", "\n".join(lines)) if lines else ():
            self._read(*entry.split("\n"))

    def _read(self, first: str, *below: str) -> None:
        key, _, value = (part.strip() for part in first.partition(":"))
        if key not in _KEYS:
            self.notes.append(f"`{key}` means nothing to hookify, and is left out")
        elif key != "conditions":
            self.front[key] = self._value(key, value, [line.strip() for line in below])
        elif value.startswith("#"):
            self.notes.append("the comment after `conditions` hid them from hookify; here they count")
            self._read("conditions:", *below)
        elif value not in ("", "[]"):
            raise HookkitError("`conditions` must have each entry on a line of its own")
        else:
            for item in re.split(r"(?m)^\s*-(?=\s|\w+:)", "\n".join(below))[1:]:
                self.conditions.append(self._condition(*item.split("\n")))

    def _condition(self, first: str, *below: str) -> dict[str, str]:
        inline = re.split(r",\s*(?=(?:field|operator|pattern)\s*:)", first)
        if any("," in pair for pair in inline):
            self.notes.append("hookify cut a condition short at a comma; this takes all of it")
        if any(re.match(r"\s{1,2}\S", line) for line in below):
            self.notes.append(
                "hookify skipped a condition's lines indented by under 3 spaces; here they count"
            )
        condition = {}
        for entry in re.split(
            r"\n(?=\s*\w+\s*:(?:\s|$)|\s*(?:field|operator|pattern):)", "\n".join([*inline, *below])
        ):
            head, *rest = (line.strip() for line in entry.split("\n"))
            key, _, value = (part.strip() for part in head.partition(":"))
            if key:
                condition[key] = self._value(key, value, list(filter(None, rest)))
        return condition

    def _value(self, key: str, value: str, below: list[str]) -> str:
        if below and (not value or re.fullmatch(_BLOCK, value)):
            if below[0].startswith("- ") and not value:
                raise HookkitError(f"`{key}` takes one value, not a list")
            self.notes.append(f"hookify did not read the lines under `{key}`; this does")
            return ("\n" if value.startswith("|") else " ").join(below)
        if comment := re.search(r"\s+#.*", value):
            if key == "pattern":
                self.notes.append(
                    f"as in hookify, `{comment[0].strip()}` is part of the pattern and no comment"
                )
            else:
                result = _COMMENTED.get(key, "did not match as written")
                self.notes.append(
                    f"hookify took the comment for part of `{key}`, and {result}; this does not"
                )
                value = value[: comment.start()]
        return value.strip('"').strip("'")
