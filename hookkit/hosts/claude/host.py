"""Claude Code as a `Host`."""

from __future__ import annotations

from collections.abc import Callable

from hookkit.hosts.claude import delivery, events, lapse, last_call, process, reply, vocabulary
from hookkit.hosts.claude.request import ClaudeRequest
from hookkit.model.context import Context
from hookkit.model.host import BeforeSubmit, Reply
from hookkit.model.jobs import Keystroke
from hookkit.model.outcome import Outcome
from hookkit.model.request import Request
from hookkit.model.vocabulary import Event, Vocabulary
from hookkit.system.json import JsonObject


class Claude:
    title = "Claude Code"
    plugin_variable = "CLAUDE_PLUGIN_ROOT"
    unpacked_mark = "/claude-plugin-session-"

    def vocabulary(self) -> Vocabulary:
        return vocabulary.VOCABULARY

    def event(self, name: str) -> Event | None:
        return events.EVENTS.get(name)

    def decode(self, event: str, payload: JsonObject, rules_file: str) -> Request:
        return ClaudeRequest(event, payload, rules_file)

    def encode(self, outcome: Outcome) -> Reply:
        return reply.answer(outcome)

    def encode_retry(self, text: str) -> Reply:
        return 2, "", text

    def watch_wiring(self, outcome: Outcome) -> bool:
        return outcome.request.event in ("ConfigChange", "UserPromptSubmit") and lapse.watch(outcome)

    def before_run(self, context: Context, argv: list[str]) -> list[str]:
        if context.request.event == "SessionEnd" and not context.is_detached:
            return last_call.outlast_the_host(context, argv, self)
        return argv

    def pid(self) -> int | None:
        return process.pid()

    def is_gone(self) -> bool:
        return process.is_gone()

    def has_ui(self) -> bool:
        return not process.has_no_ui()

    def terminal(self) -> str | None:
        return process.terminal()[0]

    def why_no_keys(self, steps: list[Keystroke], context: Context) -> str | None:
        return delivery.unavailable(steps, context)

    def send_keys(
        self, steps: list[Keystroke], context: Context, wanted: Callable[[], bool], before: BeforeSubmit
    ) -> bool:
        return delivery.deliver(steps, context, wanted, before)

    def toast(self, text: str, context: Context) -> bool:
        return delivery.toast(text, context)
