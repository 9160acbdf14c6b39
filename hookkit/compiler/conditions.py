"""Compiles `if` and `unless`."""

from __future__ import annotations

import re
from collections.abc import Iterator

from hookkit.compiler import lists, shapes, usages
from hookkit.compiler.locations import Invalid, Location, unknown
from hookkit.compiler.names import Names, reference
from hookkit.compiler.templates import compile_slot, compile_template, slots, uses_path
from hookkit.compiler.tests import compile_test, leaves
from hookkit.inspect.commands import pattern, pattern_text
from hookkit.inspect.workspace import patterns
from hookkit.model.plan import Condition, Reference, Slot, Test
from hookkit.words.filters import FILTERS
from hookkit.words.keys import CONDITION_KEYS, TESTS
from hookkit.words.subjects import ALL, RUN_RESULTS

_REGEX_COST = 5
_TEMPLATE_COST = 20  # It may use what the other conditions have found.


class WrittenClause:
    """One condition as its author wrote it."""

    def __init__(self, required: bool, words: list[str], value: object, location: Location) -> None:
        self.required = required
        self.words = words
        self.name = ".".join(words)
        self.has_filters = "|" in self.name and _has_filters(self.name)
        self.value = value
        self.location = location

    @property
    def needs_a_value(self) -> bool:
        """Whether it fails on an event that lacks its first word."""
        is_field_or_subject = not (self.name.startswith("$") or self.has_filters or self.name == "count")
        return self.required and self.value is not False and is_field_or_subject


class Clause(WrittenClause):
    """One condition, compiled too."""

    def __init__(self, written: WrittenClause, names: Names) -> None:
        super().__init__(written.required, written.words, written.value, written.location)
        meaning = _meaning(written, names)
        self.subject, self.keys = meaning["subject"], meaning["keys"]
        # What comes out of a filter is a plain value, whatever went in.
        self.word = word = ALL["jsonpath" if self.has_filters else self.subject]
        self.condition: Condition = {**meaning, "required": self.required, "kind": "value", "tests": []}
        if word.shape == "command" or word.shape == "path" or word.shape == "paths" or word.shape == "glob":
            self.condition["kind"] = word.shape
        self.condition["tests"] = self._compile_tests(names)
        self.tests = [leaf for test in self.condition["tests"] for leaf in leaves(test)]
        templates = [test[1] for test in self.tests if test[0] == "template" or test[0] == "unfinished"]
        self.slots = slots([(meaning,), *templates])  # Its subject, and every name that its tests use.
        self.needs_count = self.uses("count")
        if self.needs_count and names.after_run:
            raise Invalid("`count` belongs in the rule's own `if` or `unless`")
        judged_with = [(meaning,)] if word.shape == "command" else [(meaning,), *templates]
        self.per_path = not names.after_run and uses_path(judged_with)
        self.scoped = bool(word.each) or self.per_path

    def uses(self, subject: str) -> bool:
        return any(slot["subject"] == subject for slot in self.slots)

    def is_plain(self, subject: str) -> bool:
        return self.subject == subject and not self.has_filters

    @property
    def cost(self) -> int:
        has_regex = not self.word.each and any(test[0] == "regex" for test in self.tests)
        is_late = self.has_filters or any(test[0] == "unfinished" for test in self.tests)
        return self.word.cost + _REGEX_COST * has_regex + _TEMPLATE_COST * is_late

    @property
    def known_patterns(self) -> list[pattern.CommandPattern | None]:
        """As much of each of its command patterns as is known before a call."""
        found: list[pattern.CommandPattern | None] = []
        for test in self.condition["tests"]:
            if test[0] == "command":
                found.append(test[1])
            elif test[0] == "usage":
                found.append((tuple((program, None) for program in test[1][0]), (), (), 0))
            else:
                found.append(test[2] if test[0] == "template" else None)
        return found

    def _compile_tests(self, names: Names) -> list[Test]:
        shape = self.word.shape
        if shape == "glob":
            globs = (
                compile_template(text, names) for text in lists.unbraced(shapes.texts(self.name, self.value))
            )
            return [("glob", glob) if isinstance(glob, str) else ("template", glob, None) for glob in globs]
        if shape in ("command", "path", "paths"):
            options = shapes.listed(self.name, self.value)
            return [
                self._pattern(option, names)
                for option in (options if shape == "command" else lists.unbraced(options))
            ]
        if shape == "tool":
            tools = [tool for option in shapes.listed(self.name, self.value) for tool in _tools(option)]
            return [compile_test(self.name, tools, names)]
        if self.is_plain("branch"):
            options = lists.unbraced(shapes.listed(self.name, self.value))
            branches = [one for option in options for one in _either(option)]
            return [compile_test(self.name, branches, names)]
        return [compile_test(self.name, self.value, names)]

    def _pattern(self, option: object, names: Names) -> Test:
        if self.subject == "command" and usages.is_usage(option):
            return ("usage", usages.compile_usages(shapes.table(self.name, option, "")))
        if not isinstance(option, str):
            if isinstance(option, list) or type(option) in (int, float):
                raise shapes.wrong(self.name, "a pattern or a list of patterns", option)
            return compile_test(self.name, option, names)
        template = compile_template(option, names)
        parts = [template] if isinstance(template, str) else template
        sample = "".join(part if isinstance(part, str) else "x" for part in parts)
        is_path = self.word.shape != "command"
        try:
            test: Test = (
                ("path", patterns.parse(sample)) if is_path else ("command", pattern_text.parse(sample))
            )
        except ValueError as error:
            raise Invalid(f"bad pattern `{option}`: {error}") from None
        if isinstance(template, str):
            return test
        # The index can still go by the program and its subcommand, if those are written out.
        program = None if is_path else re.match(r"\s*([\w.|-]+(?: \w+)?)\s", option)
        return ("template", template, pattern_text.parse(program[1]) if program else None)


def written_clauses(table: shapes.Table, location: Location) -> Iterator[WrittenClause]:
    for key in CONDITION_KEYS:
        if key in table:
            with location / key as here:
                for name, value in shapes.table(key, table[key], f'{key}.tool = "Bash"').items():
                    words = [name] if name.startswith("$") or "|" in name else name.split(".")
                    yield from _flatten(key == "if", words, value, here / name)


def _flatten(required: bool, words: list[str], value: object, location: Location) -> Iterator[WrittenClause]:
    """TOML nests `if.a.b = 1`. A table is a test, and not more of the name, once it has a test's key."""
    if words == ["command"] and usages.is_usage(value):
        yield WrittenClause(required, words, value, location)
    elif (
        isinstance(value, dict)
        and value
        and TESTS.keys().isdisjoint(value)
        and words[0][:1] != "$"
        and "|" not in words[-1]
    ):
        for name, inner in value.items():
            yield from _flatten(required, [*words, name], inner, location / name)
    else:
        yield WrittenClause(required, words, value, location)


def compile_clauses(table: shapes.Table, location: Location, names: Names) -> list[Clause]:
    """Cheapest first."""
    clauses = []
    for written in list(written_clauses(table, location)):
        with written.location:
            clauses.append(clause := Clause(written, names))
            for test in (test[2] if test[0] == "unfinished" else test for test in clause.tests):
                if test[0] == "regex" and clause.required:
                    _, _, _, groups, by_name, _ = test[1]
                    names.groups.update(range(groups + 1), by_name)
    return sorted(clauses, key=lambda clause: clause.cost)


def _has_filters(name: str) -> bool:
    """A JSONPath may have a bar of its own."""
    found = re.findall(r"\|\s*(\w*)", name)
    return bool(found) and (name[0] != "$" or any(word in FILTERS and " |" in name for word in found))


def _meaning(written: WrittenClause, names: Names) -> Slot:
    if not written.has_filters:
        return {**_reference(written.words, names), "filters": []}
    slot = compile_slot(written.name, names)
    if isinstance(slot, str):
        raise Invalid(f"`{written.name}` names nothing")
    return slot


def _reference(words: list[str], names: Names) -> Reference:
    first = words[0]
    if first == "count":
        if len(words) > 1:
            raise unknown("test", words[1], TESTS)
        return reference(first, first)
    if first in RUN_RESULTS:
        if not names.after_run:
            raise Invalid(
                f"`{first}` is known only after `run`: write `failed.if.{first}` or `passed.if.{first}`"
            )
        if len(words) > 1:
            advice = f"; for a field of its JSON, write `'{first} | parse {'.'.join(words[1:])}'`"
            raise Invalid(f"{unknown('test', words[1], TESTS)}{advice * (first != 'status')}")
        names.used.add(first)
        return reference(first, first)
    meaning = names.resolve(words, RUN_RESULTS if names.after_run else ())
    if names.after_run and ALL[meaning["subject"]].each:
        raise Invalid(f"`{first}` belongs in the rule's own `if` or `unless`")
    return meaning


def _either(option: object) -> list[object]:
    """`main|master`. A bar inside a template starts a filter."""
    return [*re.split(r"\s*\|(?![^{]*\}\})\s*", option)] if isinstance(option, str) else [option]


def _tools(option: object) -> list[object]:
    """The host's matcher forms: `Edit|Write`, `Edit, Write`, and `mcp__github__.*`."""
    if not isinstance(option, str) or "{{" in option:
        return _either(option)
    if re.search(r"[\^$+\\[]|\.[^*]|\(.*\|", option):
        return [{"regex": option}]
    names = re.split("[|,]", "|".join(lists.unbraced([option])).strip("|, "))
    tools = [tool.strip().replace(".*", "*") or "*" for tool in names]
    # Some hosts turn the hyphens of a server's name, and of its tools', into underscores.
    return [*tools, *(tool.replace("-", "_") for tool in tools if "__" in tool and "-" in tool)]
