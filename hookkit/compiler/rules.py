"""Compiles a rules file into rules, with every error found in one run."""

from __future__ import annotations

from collections.abc import Callable

from hookkit.compiler import modes, row, shapes
from hookkit.compiler.actions import Setting
from hookkit.compiler.blocks import BLOCK_KEYS, compile_block, compile_pressed, has_action
from hookkit.compiler.conditions import Clause, compile_clauses, written_clauses
from hookkit.compiler.counters import Enclosure, compile_tally
from hookkit.compiler.locations import Invalid, Location, Problem, unknown
from hookkit.compiler.names import Names, offers
from hookkit.compiler.sources import Sources, Written
from hookkit.compiler.walk import action_names, blocks_in
from hookkit.errors import HookkitError
from hookkit.inspect.bash import line
from hookkit.inspect.commands import pattern
from hookkit.model.plan import Block, Rule, Test
from hookkit.model.vocabulary import Vocabulary
from hookkit.system import json, store, terminal
from hookkit.words.actions import ACTIONS, having
from hookkit.words.keys import CONDITION_KEYS, FILE_KEYS, RULE_KEYS
from hookkit.words.subjects import SUBJECTS

_INNER = ("passed", "failed", "exhausted")
_KEYS = {*RULE_KEYS, *CONDITION_KEYS, *BLOCK_KEYS}
_SWITCH_OFF = 'to leave the rule out, put `off = ["{id}"]` at the top of the file'
_SOFTEN = (
    'to have it ask or only log, put `"{id}" = "ask"` or `"trial"` under `[mode]`; '
    "to warn, use `tell` or `context`"
)
# Keys that other tools have, and what does their job here.
_BORROWED = {
    **dict.fromkeys(("enabled", "disabled", "enable", "disable", "active", "skip"), _SWITCH_OFF),
    **dict.fromkeys(("mode", "severity", "level", "warn", "dry_run", "trial"), _SOFTEN),
    **dict.fromkeys(("name", "title"), "did you mean `id`?"),
    **dict.fromkeys(("comment", "note", "why"), "did you mean `description`?"),
}


class Definition:
    """One `[[rule]]`. `by_event` holds what the engine runs on each event that it applies to."""

    def __init__(self, written: Written, sources: Sources, key: str, vocabulary: Vocabulary) -> None:
        self.written = written
        self.table = written.table
        self.location = written.location
        self.id = written.id
        self.name = self.id or str(self.location)
        self.key = key
        self.vocabulary = vocabulary
        self.mode = ""
        self.events: list[str] = []
        self.clauses: list[Clause] = []
        self.subjects_used: set[str] = set()
        self.by_event: dict[str, Rule] = {}
        self._check_keys()
        with self.location / "on":
            self.events = self._events()
        self._compile(sources)

    def _check_keys(self) -> None:
        for key in self.table.keys() - _KEYS:
            (self.location / key).error(self._misplaced(key))
        if self.table.keys() <= _KEYS and not has_action(self.table):
            self.location.error(f"the rule has no action; give it one of {', '.join(ACTIONS)}")
        for key in self.table.keys() & ("id", "description"):
            with self.location / key:
                shapes.text(key, self.table[key])
        for key in self.table.keys() & ("fires", "ignores"):
            with self.location / key:
                for example in shapes.listed(key, self.table[key] or ""):
                    if not isinstance(example, (str, dict)):
                        raise shapes.wrong(key, "texts, or tables of payload fields", example)

    def _misplaced(self, key: str) -> str:
        if key in _BORROWED:
            return f"unknown key `{key}`; " + _BORROWED[key].format(id=self.id or "ID")
        if key in FILE_KEYS:
            return f"`{key}` belongs at the top of the file, above the first `[[rule]]`"
        if key in SUBJECTS or any(offers(event, key) for event in self.vocabulary.events.values()):
            return f"unknown key `{key}`; did you mean `if.{key}`?"
        return str(unknown("key", key, _KEYS))

    def _events(self) -> list[str]:
        if "on" not in self.table:
            raise Invalid(f'the rule needs an event, as in `on = "{self.vocabulary.before_tool}"`')
        events: list[str] = []
        for name in shapes.texts("on", self.table["on"]):
            if name == "*":
                events += self._every_event()
            elif name in self.vocabulary.events:
                events.append(name)
            else:
                (self.location / "on").error(str(unknown("event", name, self.vocabulary.events)))
        return list(dict.fromkeys(events))

    def _every_event(self) -> list[str]:
        """All that are harmless to hook, less those on which the rule's conditions cannot hold."""
        harmless = {name: event for name, event in self.vocabulary.events.items() if not event.has("costly")}
        clauses = written_clauses(self.table, self.location)
        needed = [clause.words[0] for clause in clauses if clause.needs_a_value]
        fitting = [name for name, event in harmless.items() if all(offers(event, word) for word in needed)]
        return fitting or list(harmless)

    def _compile(self, sources: Sources) -> None:
        names = Names(self.vocabulary, self.events or list(self.vocabulary.events))
        self.subjects_used = names.used
        self.clauses = compile_clauses(self.table, self.location, names)
        on_count = [clause.condition for clause in self.clauses if clause.needs_count]
        for event in self.events or self._likely_events():
            reported = len(sources.errors)
            setting = Setting(sources, self.written, event, names)
            outer = Enclosure(counts=bool(on_count), tallies=bool(on_count))
            block = compile_block(self.table, self.location, setting, self.key, outer)
            rule = self.by_event[event] = self._for_engine(block)
            if on_count:
                rule["tally"] = compile_tally(self.table, self.location, setting, self.key, on_count)
            if len(sources.errors) > reported and len(self.events) > 5:
                break  # One event that cannot do it says enough.
        if "pressed" in self.table and self.events:
            self._compile_button(sources, names)
        clause = self.required("command")
        allows = any(rule["allows"] for rule in self.by_event.values())
        if allows and clause and not all(map(_names_a_command, clause.tests)):
            clause.location.error(
                '`allow` needs a command pattern, such as "git status", or `is` with one command, '
                "and no other test"
            )
        for clause in self.clauses:
            if allows and clause.subject == "sql":
                clause.location.error(
                    "`allow` cannot go by `sql`: any statement may call a function that writes"
                )

    def _compile_button(self, sources: Sources, names: Names) -> None:
        """A press is an event of its own, on which the rule has one more condition and other actions."""
        press = self.vocabulary.press
        with self.location / "pressed" as here:
            if self.events != [self.vocabulary.row] or not _names_show(self.table):
                raise Invalid(f'`pressed` needs `on = "{self.vocabulary.row}"` and a `show` for its label')
            setting = Setting(sources, self.written, press, names)
            rule = self.by_event[press] = self._for_engine(
                compile_pressed(self.table, here, setting, self.key)
            )
            rule["conditions"].insert(0, row.is_pressed(self.key))

    def _likely_events(self) -> list[str]:
        """Without a valid event, go on with a likely one, so that the other errors are found too."""
        if "reply" in self.table:
            return []
        retries = not self.table.keys().isdisjoint(having("rewakes"))
        return [self.vocabulary.failure if retries else self.vocabulary.before_tool]

    def _for_engine(self, block: Block) -> Rule:
        uncounted = [clause for clause in self.clauses if not clause.needs_count]
        return {
            "id": self.id,
            "name": self.name,
            "key": self.key,
            "folder": self.written.folder,
            "plugin": self.written.plugin,
            "conditions": [clause.condition for clause in uncounted if not clause.scoped],
            "scoped": [clause.condition for clause in uncounted if clause.scoped],
            "programs": self.programs(),
            "per_path": any(clause.per_path for clause in self.clauses),
            "per_statement": any(clause.word.each == "statement" for clause in self.clauses),
            "sees_elsewhere": self._sees_elsewhere(block),
            "tally": None,
            "stateful": any(clause.uses("state") for clause in self.clauses),
            "waits": any(inner["waits"] for inner in blocks_in(block)),
            "guards": block["guards"],
            "allows": "allow" in action_names(block),
            "on_trial": False,
            "mode": "",
            "block": block,
        }

    def _sees_elsewhere(self, block: Block) -> bool:
        """A rule about this machine's files or branch, or one that acts here, would mistake them."""
        subjects = {slot["subject"] for clause in self.clauses for slot in clause.slots}
        if "allow" in action_names(block):
            return False
        return "machine" in subjects or (
            block["guards"] and subjects.isdisjoint(("path", "writes", "branch"))
        )

    def take_mode(self, mode: str, entry: Location | None) -> None:
        """`entry` is where the rule is named in full. A wildcard passes over a rule that it cannot change."""
        for event, rule in self.by_event.items():
            if mode == "trial":
                rule["on_trial"], self.mode = True, mode
                for counter in filter(None, (block["counter"] for block in blocks_in(rule["block"]))):
                    counter["key"] += "/trial"  # It must not use up the real `max`.
            elif modes.decide_as(mode, rule["block"], self.vocabulary.events[event]):
                rule["mode"] = self.mode = mode
        if entry and self.events and not self.mode:
            entry.error(f"`{self.id}` has no `deny` or `ask` that {self.events[0]} could turn into `{mode}`")

    def required(self, subject: str) -> Clause | None:
        for clause in self.clauses:
            if clause.required and clause.is_plain(subject):
                return clause
        return None

    def programs(self) -> tuple[str, ...]:
        """The only programs that the rule can match, or none if it can match any."""
        clause = self.required("command")
        found: list[str] = []
        for known in clause.known_patterns if clause else ():
            if not (names := known and pattern.programs(known)):
                return ()
            found += names
        return tuple(dict.fromkeys(found))


def _names_show(table: shapes.Table) -> bool:
    return "show" in table or any(_names_show(json.table(table[key])) for key in table.keys() & _INNER)


def _names_a_command(test: Test) -> bool:
    if test[0] != "is":
        return test[0] in ("command", "template", "usage")
    _, text, ignores_case = test
    return not ignores_case and any(
        command.text == text for command in line.scan(text, "/", "/", "/").commands
    )


class Ruleset:
    """`rules` are in force and `switched_off` are not. Use neither if there are `errors`."""

    def __init__(self, rules_file: str, vocabulary: Vocabulary) -> None:
        """`rules_file` is absolute."""
        self.file = rules_file
        self.sources = sources = Sources(rules_file)
        compiled = []
        taken: dict[str, int] = {}
        for written in sources.rules:
            # Counts are stored under this key, so it must survive edits to other rules.
            key = written.id or store.fingerprint(repr(written.table))
            taken[key] = taken.get(key, 0) + 1
            if taken[key] > 1:
                key = f"{key}#{taken[key]}"
            with written.location:
                compiled.append(Definition(written, sources, key, vocabulary))
        ids = {written.id for written in sources.rules if written.id}
        chosen, off = modes.by_id(sources.modes, ids), self._off(ids)
        for rule in compiled:
            if rule.id in chosen:
                rule.take_mode(*chosen[rule.id])
        self.rules = [rule for rule in compiled if rule.id not in off]
        self.switched_off = [rule for rule in compiled if rule.id in off]
        order = list(dict.fromkeys(error.file for error in sources.errors))
        self.errors: list[Problem] = sorted(
            sources.errors, key=lambda error: (order.index(error.file), error.line, error.text)
        )

    def _off(self, ids: set[str]) -> set[str]:
        off = set()
        for text, location in self.sources.off:
            with location:
                off.update(modes.matching_ids(text, ids))
        return off

    def checked(
        self, heading: str = "", shown: Callable[[Problem], Problem] = lambda error: error
    ) -> Ruleset:
        """Raises HookkitError with every error, one to a line."""
        if self.errors:
            lines = (terminal.one_line(str(shown(error)))[:1000] for error in self.errors)
            raise HookkitError(heading + "\n".join(lines))
        return self
