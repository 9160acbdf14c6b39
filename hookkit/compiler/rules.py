"""Compiles a rules file into rules, with every error found in one run."""

from __future__ import annotations

from hookkit.compiler import names, shapes
from hookkit.compiler.actions import Setting
from hookkit.compiler.blocks import BLOCK_KEYS, action_names, blocks_in, compile_block, guards, has_action
from hookkit.compiler.conditions import compile_clauses, written_clauses
from hookkit.compiler.places import Invalid, unknown
from hookkit.compiler.sources import Sources
from hookkit.compiler.templates import Templates
from hookkit.errors import HookkitError
from hookkit.language.events import EVENTS
from hookkit.language.words import ACTIONS, CONDITION_KEYS, FILE_KEYS, RULE_KEYS, SUBJECTS
from hookkit.lean import store, wildcard

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hookkit.compiler.conditions import Clause
    from hookkit.compiler.places import Problem
    from hookkit.compiler.sources import Written
    from hookkit.engine.call import Data
    from hookkit.engine.predicates import Test

_KEYS = {**RULE_KEYS, **CONDITION_KEYS, **BLOCK_KEYS}


class Rule:
    """`by_event` holds what the engine runs on each event that the rule applies to."""

    def __init__(self, written: Written, sources: Sources, key: str) -> None:
        self.written = written
        self.table = written.table
        self.place = written.place
        self.id = written.id
        self.name = self.id or str(self.place)
        self.key = key
        self.events: list[str] = []
        self.clauses: list[Clause] = []
        self.by_event: dict[str, Data] = {}
        self._check_keys()
        with self.place / "on":
            self.events = self._events()
        self._compile(sources)

    def _check_keys(self) -> None:
        for key in self.table.keys() - _KEYS.keys():
            if key in FILE_KEYS:
                (self.place / key).error(
                    f"`{key}` belongs at the top of the file, above the first `[[rule]]`"
                )
            elif key in SUBJECTS or any(names.offers(event, key) for event in EVENTS):
                (self.place / key).error(f"unknown key `{key}`; did you mean `if.{key}`?")
            else:
                (self.place / key).error(str(unknown("key", key, _KEYS)))
        if self.table.keys() <= _KEYS.keys() and not has_action(self.table):
            self.place.error(f"the rule has no action; give it one of {', '.join(ACTIONS)}")
        with self.place / "id":
            shapes.text("id", self.table.get("id", ""))
        for key in ("fires", "ignores"):
            with self.place / key:
                for example in shapes.listed(key, self.table.get(key) or ""):
                    if not isinstance(example, (str, dict)):
                        raise shapes.wrong(key, "texts, or tables of payload fields", example)

    def _events(self) -> list[str]:
        if "on" not in self.table:
            raise Invalid('the rule needs an event, as in `on = "PreToolUse"`')
        events: list[str] = []
        for name in shapes.texts("on", self.table["on"]):
            if name == "*":
                events += self._every_event()
            elif name in EVENTS:
                events.append(name)
            else:
                (self.place / "on").error(str(unknown("event", name, EVENTS)))
        return list(dict.fromkeys(events))

    def _every_event(self) -> list[str]:
        """All that are harmless to hook, less those on which the rule's conditions cannot hold."""
        harmless = [name for name, event in EVENTS.items() if not event.has("costly")]
        needed = [
            clause.keys[0]
            for clause in written_clauses(self.table, self.place)
            if clause.required and clause.value is not False and clause.name[:1] != "$"
        ]
        return [event for event in harmless if all(names.offers(event, name) for name in needed)] or harmless

    def _compile(self, sources: Sources) -> None:
        templates = Templates(self.events or list(EVENTS), set())
        self.clauses = compile_clauses(self.table, self.place, templates)
        # Without a valid event, go on with a likely one, so that the other errors are found too.
        likely = "StopFailure" if "retry" in self.table else "PreToolUse"
        for event in self.events or [likely] * ("reply" not in self.table):
            reported = len(sources.errors)
            setting = Setting(sources, self.written, event, templates)
            block = compile_block(self.table, self.place, setting, self.key, frozenset())
            self.by_event[event] = self._for_engine(block)
            if len(sources.errors) > reported and len(self.events) > 5:
                break  # One event that cannot do it says enough.
        self._check_allow()

    def _for_engine(self, block: Data) -> Data:
        return {
            "id": self.id,
            "name": self.name,
            "key": self.key,
            "folder": self.written.folder,
            "plugin": self.written.plugin,
            "conditions": [clause.compiled for clause in self.clauses if not clause.scoped],
            "scoped": [clause.compiled for clause in self.clauses if clause.scoped],
            "programs": self.programs(),
            "per_path": any(clause.per_path for clause in self.clauses),
            "stateful": any(clause.subject == "state" for clause in self.clauses),
            "waits": any(inner["waits"] for inner in blocks_in(block)),
            "guards": guards(block),
            "allows": "allow" in action_names(block),
            "block": block,
        }

    def required(self, *scopes: str) -> Clause | None:
        return next((clause for clause in self.clauses if clause.required and clause.about(*scopes)), None)

    def programs(self) -> tuple[str, ...]:
        """The only programs that the rule can match, or none if it can match any."""
        clause = self.required("command")
        if clause is None:
            return ()
        from hookkit.shell.pattern import programs

        found = [pattern and programs(pattern) for pattern in clause.patterns]
        return tuple(dict.fromkeys(name for some in found for name in some or ())) if all(found) else ()

    def _check_allow(self) -> None:
        clause = self.required("command")
        allows = any(compiled["allows"] for compiled in self.by_event.values())
        if allows and clause and not all(map(_names_a_command, clause.tests)):
            clause.place.error(
                '`allow` needs a command pattern, such as "git status", or `is` with one command, '
                "and no other test"
            )


def _names_a_command(test: Test) -> bool:
    if test[0] != "is":
        return test[0] in ("pattern", "template")
    from hookkit.shell.line import scan

    _, text, ignores_case = test
    return not ignores_case and any(command.text == text for command in scan(text, "/", "/", "/").commands)


class Ruleset:
    """`rules` are in force and `switched_off` are not. Use neither if there are `errors`."""

    def __init__(self, rules_file: str) -> None:
        self.file = rules_file
        self.sources = sources = Sources(rules_file)
        compiled = []
        taken: dict[str, int] = {}
        for written in sources.rules:
            # Counts are stored under this key, so it must survive edits to other rules.
            key = written.id or store.fingerprint(repr(written.table))
            taken[key] = taken.get(key, 0) + 1
            with written.place:
                compiled.append(Rule(written, sources, key if taken[key] == 1 else f"{key}#{taken[key]}"))
        off = self._off()
        self.rules = [rule for rule in compiled if rule.id not in off]
        self.switched_off = [rule for rule in compiled if rule.id in off]
        order = list(dict.fromkeys(error.file for error in sources.errors))
        self.errors: list[Problem] = sorted(
            sources.errors, key=lambda e: (order.index(e.file), e.line, e.text)
        )

    def _off(self) -> set[str]:
        ids = {written.id for written in self.sources.rules if written.id}
        off = set()
        for pattern, place in self.sources.off:
            wanted = wildcard.parse(pattern)
            candidates = ids & {wanted} if isinstance(wanted, str) else ids
            found = {rule_id for rule_id in candidates if wildcard.matches(wanted, rule_id)}
            if not found:
                place.error(str(unknown("rule id", pattern, ids)))
            off |= found
        return off


def load(rules_file: str) -> Ruleset:
    """`rules_file` is absolute. Raises HookkitError with every error, one to a line."""
    ruleset = Ruleset(rules_file)
    if ruleset.errors:
        from hookkit.lean.terminal import one_line

        raise HookkitError("\n".join(one_line(str(error))[:1000] for error in ruleset.errors))
    return ruleset
