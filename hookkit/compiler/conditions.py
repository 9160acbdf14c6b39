"""Compiles `if` and `unless`."""

from __future__ import annotations

import re

from hookkit.compiler import names, shapes
from hookkit.compiler.places import Invalid, unknown
from hookkit.compiler.predicates import compile_test, leaves
from hookkit.compiler.templates import slots, uses
from hookkit.language.words import CONDITION_KEYS, RUN_RESULTS, TESTS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from types import ModuleType
    from typing import Any

    from hookkit.compiler.places import Place
    from hookkit.compiler.templates import Templates
    from hookkit.engine.match import Condition
    from hookkit.engine.predicates import Test

# Cheap subjects go first, so that a dear one is read only if it matters.
_COSTS = {"tool": 0, "state": 2, "exists": 3, "session": 4}
_SCOPE_COSTS = {"command": 0, "piped_to": 1, "path": 2, "writes": 2, "branch": 3}


class Clause:
    """One condition: as written, and compiled."""

    def __init__(self, required: bool, keys: list[str], value: Any, place: Place) -> None:
        self.required = required
        self.keys = keys
        self.name = ".".join(keys)
        self.value = value
        self.place = place
        self.subject = ""
        self.key: Any = None
        self.test: Any = None

    def about(self, *scopes: str) -> bool:
        return self.subject == "scope" and self.key in scopes

    @property
    def per_path(self) -> bool:
        return self.about("path", "writes") or (
            self.subject == "exists" and uses(self.test, "path", "writes")
        )

    @property
    def scoped(self) -> bool:
        """Whether it is judged for each command and path."""
        return self.subject == "scope" or self.per_path

    @property
    def tests(self) -> list[Test]:
        """The single tests that it is made of."""
        if self.subject == "exists":
            return []
        options = self.test if self.about("command", "piped_to", "path", "writes") else [self.test]
        return [leaf for option in options for leaf in leaves(option)]

    @property
    def patterns(self) -> list[Any]:
        """As much of each of its command patterns as is known before a call; None if nothing is."""
        return [test[-1] if test[0] in ("pattern", "template") else None for test in self.test]

    @property
    def cost(self) -> int:
        if self.subject == "scope":
            return _SCOPE_COSTS[self.key]
        return _COSTS.get(self.subject, 1) + 5 * any(test[0] == "regex" for test in self.tests)

    @property
    def compiled(self) -> Condition:
        return (self.required, self.name, self.subject, self.key, self.test)


def written_clauses(table: dict[str, Any], place: Place) -> Iterator[Clause]:
    for key in CONDITION_KEYS:
        if key in table:
            with place / key as here:
                for name, value in shapes.table(key, table[key], f'{key}.tool = "Bash"').items():
                    yield from _flatten(
                        key == "if", [name] if name[:1] == "$" else name.split("."), value, here / name
                    )


def _flatten(required: bool, keys: list[str], value: Any, place: Place) -> Iterator[Clause]:
    """TOML nests `if.a.b = 1`. A table is a test, and not more of the name, once it has a test's key."""
    if isinstance(value, dict) and value and TESTS.keys().isdisjoint(value) and keys[0][:1] != "$":
        for name, inner in value.items():
            yield from _flatten(required, [*keys, name], inner, place / name)
    else:
        yield Clause(required, keys, value, place)


def compile_clauses(table: dict[str, Any], place: Place, templates: Templates) -> list[Clause]:
    clauses = []
    for clause in list(written_clauses(table, place)):
        with clause.place:
            clause.subject, clause.key = _subject(clause, templates)
            clause.test = _test(clause, templates)
            clauses.append(clause)
            for test in clause.tests:
                if test[0] == "regex" and clause.required:
                    _, _, _, groups, by_name, _ = test[1]
                    templates.groups.update(range(groups + 1), by_name)
    return sorted(clauses, key=lambda clause: clause.cost)


def _subject(clause: Clause, templates: Templates) -> tuple[str, Any]:
    first = clause.keys[0]
    if first in RUN_RESULTS:
        if not templates.after_run:
            raise Invalid(
                f"`{first}` is known only after `run`: write `failed.if.{first}` or `passed.if.{first}`"
            )
        if len(clause.keys) > 1:
            raise unknown("test", clause.keys[1], TESTS)
        return first, None
    subject, key = names.resolve(clause.keys, templates.events, RUN_RESULTS if templates.after_run else ())
    if templates.after_run and subject == "scope":
        raise Invalid(f"`{first}` belongs in the rule's own `if` or `unless`")
    return subject, key


def _test(clause: Clause, templates: Templates) -> Any:
    name, value = clause.name, clause.value
    if clause.subject == "exists":
        return [templates.compile(pattern) for pattern in shapes.texts(name, value)]
    if clause.about("command", "piped_to"):
        from hookkit.shell import pattern

        return [_pattern(name, option, pattern, templates) for option in shapes.listed(name, value)]
    if clause.about("path", "writes"):
        from hookkit.workspace import patterns

        return [_pattern(name, option, patterns, templates) for option in shapes.listed(name, value)]
    if clause.subject == "tool":
        value = [tool for option in shapes.listed(name, value) for tool in _tools(option)]
    return compile_test(name, value)


def _tools(option: object) -> list[object]:
    """The host's matcher forms: `Edit|Write`, `Edit, Write`, and `mcp__github__.*`."""
    if not isinstance(option, str):
        return [option]
    if re.search(r"[\^$+\\[]|\.[^*]|\(.*\|", option):
        return [{"regex": option}]
    return [tool.strip().replace(".*", "*") or "*" for tool in re.split("[|,]", option.strip("|, "))]


def _pattern(name: str, option: object, syntax: ModuleType, templates: Templates) -> Test:
    if not isinstance(option, str):
        if isinstance(option, list) or type(option) in (int, float):
            raise shapes.wrong(name, "a pattern or a list of patterns", option)
        return compile_test(name, option)
    template = templates.compile(option)
    sample = "".join(part if isinstance(part, str) else "x" for part in template)
    try:
        parsed = syntax.parse(sample)
    except ValueError as error:
        raise Invalid(f"bad pattern `{option}`: {error}") from None
    if not slots(template):
        return ("pattern", parsed)
    # The index can still go by the program and its subcommand, if those are written out.
    program = re.match(r"\s*([\w.|-]+(?: \w+)?)\s", option)
    return ("template", template, program and syntax.parse(program[1]))
