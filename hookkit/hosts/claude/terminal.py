"""What the host's terminal UI is doing, read from its screen and its internal files.

None of this is a published interface, so all of it stays in this module. Seen on Claude Code 2.1.358.
"""

from __future__ import annotations

import re
import unicodedata
from collections import namedtuple

from hookkit.errors import HookkitError
from hookkit.hosts.claude import process, scopes
from hookkit.hosts.claude.transcript import rows
from hookkit.system import files, json, paths, tmux
from hookkit.system.json import JsonObject

SUBMIT = "Enter"
SUBMIT_KEYS = ("enter", "kpenter", "c-m")
STASH = "C-s"  # Sets a draft aside until the next submit. In an empty box, brings it back.
ERASE_LINE = "C-u"
SHELVE = ("Escape", "Escape")  # Moves a draft to the prompt history.
EXIT = "/exit"
NEW_SESSION = ("/clear", "/new", "/reset")

_STYLE = re.compile(r"\x1b\[[0-9;:]*m|\x1b\][^\x07\x1b]*(?:\x07|\x1b\\)")
_DIM = re.compile(r"\x1b\[(?:[0-9];)*2m")
_RULE = "─"
_PROMPT = "❯\xa0"  # Past prompts and menus have a plain space.
_SHELL_PROMPT = "!\xa0"
_SPINNER = re.compile(r"[·✢✳✶✻✽*] [^·]*…")
_ATTACHMENT = re.compile(r"\[\s*(?:Pasted\s+text|Image)\s+#[^\]]*\]")
_OTHER_VIEWS = re.compile(r"(?i)(?:enter|esc|↓|ctrl\+o) to |detailed transcript")
_SUBAGENT_VIEW = "◯ main"
_NOT_PROMPTS = ("<command-name>", "<local-command-", "<bash-", "[Request interrupted")
_PLUGIN_FAILED = re.compile(
    r"(?:inline\[\d+\]|@inline) - error type: (?:path-not-found|generic-error|hook-load-failed)\n"
    r"(?s:.*?)Plugin loading errors: (.*)\n"
)
_HOOKS_FAILED = re.compile(r"\[ERROR\] Failed to load hooks (.*)")
# An older host reports as failures that it drops a newer event's file, and loads hooks.json only once.
_HARMLESS = re.compile(r"from \./hooks/hookkit\.\w+\.json |Duplicate hooks file detected")

# `accept` is the label of the choice that agrees, where a key press is all that it takes.
Dialog = namedtuple("Dialog", "name sign accept")
STARTUP_DIALOGS = (
    Dialog("trust", "Yes, I trust this folder", "Yes, I trust this folder"),
    Dialog("api-key", "Do you want to use this API key?", "Yes"),
    Dialog("offline", "Unable to connect to Anthropic services", None),
    # These are worded as in the host's binary. They were not seen on a screen.
    Dialog("bypass", "running in Bypass Permissions mode", "Yes, I accept"),
    Dialog("onboarding", "Choose the text style", None),
    Dialog("login", "Select login method", None),
    Dialog("mcp", "found in this project", None),
    Dialog("imports", "Allow external CLAUDE.md file imports?", None),
)


class Screen:
    """One capture of the host's pane, with or without colour codes."""

    def __init__(self, capture: str, cursor: tuple[int, int] = (0, 0)) -> None:
        self._styled = capture.split("\n")
        self._rows = [_STYLE.sub("", row) for row in self._styled]
        self._cursor_column, self._cursor_row = self.cursor = cursor
        self._box = self._find_box()

    def _find_box(self) -> range:
        """The rows between the last two rules, if they open with a prompt."""
        rules = [number for number, row in enumerate(self._rows) if row.startswith(_RULE)]
        for top, bottom in reversed(list(zip(rules, rules[1:]))):
            if self._rows[top + 1].startswith((_PROMPT, _SHELL_PROMPT)):
                return range(top + 1, bottom)
        return range(0)

    def says(self, words: str) -> bool:
        """Whether `words` are on the screen, however they wrap."""
        return words in " ".join(" ".join(self._rows).split())

    @property
    def has_box(self) -> bool:
        return bool(self._box)

    @property
    def has_prompt(self) -> bool:
        """Whether keys would go to the main agent's prompt box, not to a shell, a list or a subagent."""
        return (
            self._cursor_row in self._box
            and self._rows[self._box.start].startswith(_PROMPT)
            and not any(row.strip() == _SUBAGENT_VIEW for row in self._rows[self._box.stop :])
        )

    @property
    def is_known(self) -> bool:
        """A prompt box, or a dialog or view that a person can close."""
        return self._cursor_row in self._box or any(map(_OTHER_VIEWS.search, self._rows))

    @property
    def text(self) -> str:
        """What the box holds. Without colours, a placeholder counts too: it looks like a draft."""
        if len(self._box) == 1 and self.cursor_at_start and _DIM.search(self._styled[self._box.start]):
            return ""
        return "\n".join(self._rows[number][len(_PROMPT) :].rstrip() for number in self._box)

    @property
    def cursor_at_start(self) -> bool:
        return self._cursor_column == len(_PROMPT)

    @property
    def is_empty(self) -> bool:
        return self.has_prompt and not self.text and self.cursor_at_start

    @property
    def has_stash(self) -> bool:
        return bool(self._box) and "draft stashed" in self._rows[max(0, self._box.start - 2)]

    @property
    def is_working(self) -> bool:
        """Whether the spinner shows. Its absence proves nothing."""
        above = [row for row in self._rows[: max(0, self._box.start - 1)] if row[:1].strip()]
        return bool(above and _SPINNER.match(above[-1]))

    def is_emptied_from(self, before: Screen) -> bool:
        """Whether the draft in `before` has left the box. A placeholder may have taken its place."""
        moved = self.text != before.text or not before.cursor_at_start
        return self.has_prompt and self.cursor_at_start and moved

    def holds_only(self, text: str) -> bool:
        """Whether the box shows `text` and no more. It may wrap, scroll or fold what was pasted."""
        return bool(self.text) and _letters(_ATTACHMENT.sub("", self.text)) in _letters(text)

    def has_selected(self, label: str) -> bool:
        """Whether Enter would pick the menu entry that starts with `label`."""
        marked = [row.strip() for row in self._rows if row.lstrip().startswith("❯ ")]
        return not self._box and bool(marked) and marked[-1].lstrip("❯ 0123456789.").startswith(label)

    @property
    def asks_to_exit(self) -> bool:
        """A dialog that `/exit` opens, with Enter set to stop background work or to keep a worktree."""
        return self.has_selected("Exit and") or self.has_selected("Keep worktree")

    @property
    def startup_dialog(self) -> Dialog | None:
        """The dialog that keeps a new session from starting, if one is open."""
        return None if self._box else next((d for d in STARTUP_DIALOGS if self.says(d.sign)), None)


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", text)))


def pasteable(text: str) -> str:
    """`text` as it must be pasted: after a backslash, Enter starts a new line."""
    return text + " " if text.endswith("\\") else text


def look(pane: tmux.Pane) -> Screen:
    return Screen(*pane.capture())


def plugin_failure(debug_file: str) -> str:
    """Why a plugin from the command line did not load. The host says so nowhere but in its debug log."""
    try:
        log = files.read(debug_file, 1 << 20).decode("utf-8", "replace")
    except OSError:
        return ""
    if _HARMLESS.search(log):
        if faults := [cause for cause in _HOOKS_FAILED.findall(log) if not _HARMLESS.match(cause)]:
            return f"the hooks {faults[0]}"
        log = log.replace("hook-load-failed", "")
    found = _PLUGIN_FAILED.search(log)
    return found[1] if found else ""


class Status:
    """A host's own note of its state. Nothing holds while it is being rewritten, or if there is none."""

    def __init__(self, pid: int | str | None) -> None:
        try:
            note = rows.decode(files.read(f"{scopes.config_folder()}/sessions/{pid}.json"))
        except OSError:
            note = {}
        state = note.get("status")
        self.session_id = json.text(note.get("sessionId"))
        self.is_known = bool(state)
        self.is_idle = state == "idle"  # No turn, background shell or subagent is running.
        self.has_dialog = state == "waiting"
        self.rest_mark = f"{state} {note.get('statusUpdatedAt')}" if state in ("idle", "shell") else None


class Session:
    """The interactive host that fired this hook."""

    def __init__(self, session_id: str = "", transcript: str = "") -> None:
        """Raises HookkitError unless the host is what runs in the tmux pane that the environment names."""
        tmux.require_system()
        if process.has_no_ui():
            raise HookkitError("this session has no terminal UI (it was started with -p or by an SDK)")
        if not (pane := tmux.current_pane()):
            raise HookkitError("this session is not inside tmux; start Claude Code in a tmux pane")
        if not process.pid():
            raise HookkitError("CLAUDE_PID is not set, so the session's pane is unknown; update Claude Code")
        self._tty = pane.value("pane_tty")
        if process.terminal()[0] != self._tty:
            raise HookkitError(f"tmux pane {pane.target} belongs to another process")
        self.pane = pane
        self._first_id = session_id
        self._transcripts = paths.parent(transcript)

    @property
    def id(self) -> str:
        """The session id, which changes at `/clear`."""
        return Status(process.pid()).session_id or self._first_id

    def rest(self) -> str | None:
        """None during a turn or a dialog. Otherwise a mark that changes if a turn comes and goes."""
        status = Status(process.pid())
        if status.rest_mark:
            return status.rest_mark
        transcript = f"{self._transcripts}/{self.id}.jsonl"
        if status.has_dialog or (status.is_known and not files.exists(transcript)):
            return None
        return _last_turn_end(transcript)  # A background subagent keeps the status `busy` between turns.

    def is_in_front(self) -> bool:
        """False while it is suspended, when keys would go to the shell that started it."""
        return process.terminal() == (self._tty, True)


def _last_turn_end(transcript: str) -> str | None:
    """The mark of the transcript's last turn, or None if that turn is still going."""
    for row in rows.latest(transcript):
        if row.get("subtype") == "turn_duration":
            return f"turn {row.get('uuid')}"
        if not row or _is_work(row):  # Half written, or too long to be the end of a turn.
            return None
    return "no turn"


def _is_work(row: JsonObject) -> bool:
    if row.get("type") == "user":
        return not (row.get("isMeta") or rows.text(row).startswith(_NOT_PROMPTS))
    return row.get("type") == "assistant" or row.get("operation") == "dequeue"
