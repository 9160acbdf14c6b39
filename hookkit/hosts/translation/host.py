"""Another agent as a `Host`."""

from __future__ import annotations

from collections.abc import Callable

from hookkit.hosts.claude import events, vocabulary
from hookkit.hosts.claude.host import Claude
from hookkit.hosts.translation import reply
from hookkit.hosts.translation.dialect import Dialect
from hookkit.hosts.translation.request import translated
from hookkit.model.context import Context
from hookkit.model.host import BeforeSubmit, Reply
from hookkit.model.jobs import Keystroke
from hookkit.model.outcome import Outcome
from hookkit.model.request import Request
from hookkit.model.vocabulary import Event, Vocabulary
from hookkit.system.json import JsonObject


class Translator:
    """It never takes an inherited process or terminal for its own."""

    plugin_variable = Claude.plugin_variable
    unpacked_mark = Claude.unpacked_mark

    def __init__(self, dialect: Dialect) -> None:
        self.dialect = dialect
        self.title = dialect.title

    def vocabulary(self) -> Vocabulary:
        return vocabulary.VOCABULARY

    def event(self, name: str) -> Event | None:
        row, own = events.EVENTS.get(name), self.dialect.events.get(name)
        if row is None:
            return None
        forms = own.forms if own else {}
        actions = " ".join(action for action in row.actions.split() if action in forms)
        traits = [trait for trait in row.traits.split() if trait != "mute"]
        if "tell" not in forms:
            traits.append("mute")
        return events.EventRow(row.when, row.fields, row.deny, actions, row.replies, " ".join(traits))

    def decode(self, event: str, payload: JsonObject, rules_file: str) -> Request:
        return translated(self.dialect, event, payload, rules_file)

    def encode(self, outcome: Outcome) -> Reply:
        return reply.answer(outcome, self.dialect)

    def encode_retry(self, text: str) -> Reply:
        return 0, "", ""

    def watch_wiring(self, outcome: Outcome) -> bool:
        return False

    def before_run(self, context: Context, argv: list[str]) -> list[str]:
        return argv

    def pid(self) -> int | None:
        return None

    def is_gone(self) -> bool:
        return False

    def has_ui(self) -> bool:
        return False

    def terminal(self) -> str | None:
        return None

    def toast(self, text: str, context: Context) -> bool:
        return False

    def why_no_keys(self, steps: list[Keystroke], context: Context) -> str | None:
        return "hookkit can type only into Claude Code"

    def send_keys(
        self, steps: list[Keystroke], context: Context, wanted: Callable[[], bool], before: BeforeSubmit
    ) -> bool:
        return False
