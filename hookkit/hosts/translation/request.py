"""Puts another agent's payload into Claude Code's terms, which are those of the rules."""

from __future__ import annotations

from hookkit.hosts.claude.request import PROJECT_VARIABLE, ClaudeRequest
from hookkit.hosts.translation import results
from hookkit.hosts.translation.calls import Calls
from hookkit.hosts.translation.dialect import Dialect
from hookkit.system import env, json

# Starts the reason for a blocked Stop, where that comes back as if a person had sent it.
ECHO = "Stop hook feedback:\n"


class TranslatedRequest(ClaudeRequest):
    calls: Calls | None = None

    def __init__(self, dialect: Dialect, event: str, payload: json.JsonObject, rules_file: str) -> None:
        super().__init__(event, payload, rules_file)
        self.host = dialect.name
        self._dialect = dialect

    def named_files(self) -> list[tuple[str, bool]]:
        if self.tool == "Delete":
            return [(json.text(self.tool_input.get("file_path")), True)]
        return super().named_files()

    def fact(self, name: str) -> object:
        if name != "idle" or self.event != "Stop":
            return None  # The others come from Claude Code's transcript.
        return not (self.payload.get("background_tasks") or self.payload.get("session_crons"))

    def ancestors(self) -> list[str] | None:
        return []

    def last_prompt(self) -> str | None:
        return None

    def is_internal(self) -> bool:
        is_echo = self._dialect.echoes_blocks and json.text(self.payload.get("prompt")).startswith(ECHO)
        return is_echo or self._dialect.is_internal(self.event, self.payload)

    def is_from_person(self) -> bool:
        return True

    def why_no_more_blocks(self, so_far: int) -> str:
        return ""


def translated(dialect: Dialect, event: str, own: json.JsonObject, rules_file: str) -> TranslatedRequest:
    payload = {dialect.renamed.get(name, name): value for name, value in own.items()}
    for name, values in dialect.values.items():
        if (value := json.text(payload.get(name))) in values:
            payload[name] = values[value]
    dialect.prepare(event, payload)
    if project := dialect.project():
        env.put(PROJECT_VARIABLE, project)  # For `run` too.
    payload.update(host=dialect.name, hook_event_name=event)
    if "tool_name" not in payload:
        return TranslatedRequest(dialect, event, payload, rules_file)

    if json.text(payload.get("tool_input")).lstrip().startswith("{"):  # Still as the model wrote it.
        payload["tool_input"] = json.loads(payload["tool_input"])
    calls = Calls(dialect, payload, is_over=event.startswith("Post"))
    if "tool_response" in payload and own.get("host") != dialect.name:
        event = results.translate(dialect, calls.each[0]["tool_name"], payload)
    parts = [TranslatedRequest(dialect, event, {**payload, **call}, rules_file) for call in calls.each]
    request = parts[0]
    if len(parts) > 1:
        request = TranslatedRequest(dialect, event, payload, rules_file)
        request.parts = parts
    request.calls = calls
    return request
