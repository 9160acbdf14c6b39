"""What the host's terminal UI is doing, read from its screen, its process and its internal files.

None of this is a published interface, so all of it stays in this module. Seen on Claude Code 2.1.358.
"""

from __future__ import annotations

import os
import re
import subprocess
import unicodedata
from collections import namedtuple

from hookkit.errors import HookkitError
from hookkit.host import tmux
from hookkit.lean import env, files, json, paths

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

SUBMIT = "Enter"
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
_OTHER_VIEWS = ("to cancel", "to confirm", "to select", "to close", "detailed transcript", "search prompts")
_TRANSCRIPT_TAIL = 1 << 18
_LINUX_PTS = 136  # The major device number of pseudo-terminals.

# `accept` is the label of the choice that agrees, where a key press is all that it takes.
Dialog = namedtuple("Dialog", "name sign accept")
STARTUP_DIALOGS = (
    Dialog("trust", "Trust this folder?", "Yes, I trust this folder"),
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

    def __init__(self, capture: str, cursor_column: int = len(_PROMPT)) -> None:
        self._styled = capture.split("\n")
        self._rows = [_STYLE.sub("", row) for row in self._styled]
        self._cursor_column = cursor_column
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
        """Whether text would go to the ordinary prompt box."""
        if not self._box or not self._rows[self._box.start].startswith(_PROMPT):
            return False
        return not any("search prompts" in row for row in self._rows[self._box.stop :])

    @property
    def is_known(self) -> bool:
        """A prompt box, or a dialog or view that a person can close."""
        return bool(self._box) or any(map(self.says, _OTHER_VIEWS))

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

    def holds_only(self, text: str) -> bool:
        """Whether the box shows `text` and no more. It may wrap, scroll or fold what was pasted."""
        return bool(self.text) and _letters(_ATTACHMENT.sub("", self.text)) in _letters(text)

    def has_selected(self, label: str) -> bool:
        """Whether Enter would pick the menu entry that starts with `label`."""
        marked = [row.strip() for row in self._rows if row.lstrip().startswith("❯ ")]
        return not self._box and bool(marked) and marked[-1].lstrip("❯ 0123456789.").startswith(label)

    @property
    def asks_to_exit(self) -> bool:
        """The dialog that `/exit` opens over background work, with its choice that stops the work."""
        return self.has_selected("Exit and")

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


class Session:
    """The interactive host with process id `pid`."""

    def __init__(self, pid: int, pane: tmux.Pane, session_id: str = "", transcript: str = "") -> None:
        self.pid = pid
        self.pane = pane
        self._first_id = session_id
        self._transcripts = paths.parent(transcript)

    def _record(self) -> dict[str, Any]:
        """The host's own note of its state. Empty while it is being rewritten, or if there is none."""
        try:
            found = json.loads(files.read(f"{env.host_config()}/sessions/{self.pid}.json").decode())
        except (OSError, ValueError):
            return {}
        return found if isinstance(found, dict) else {}

    @property
    def id(self) -> str:
        """The session id, which changes at `/clear`."""
        return str(self._record().get("sessionId") or self._first_id)

    def rest(self) -> str | None:
        """None during a turn or a dialog. Otherwise a mark that changes if a turn comes and goes."""
        record = self._record()
        status = record.get("status")
        if status in ("idle", "shell"):
            return f"{status} {record.get('statusUpdatedAt')}"
        # A background subagent keeps the status `busy` between turns.
        return None if status == "waiting" else _last_turn_end(f"{self._transcripts}/{self.id}.jsonl")

    def is_in_front(self) -> bool:
        """False while it is suspended, when keys would go to the shell that started it."""
        return _terminal_of(self.pid) == (self.pane.value("pane_tty"), True)


def own_session(session_id: str = "", transcript: str = "") -> Session:
    """The host that fired this hook. Raises HookkitError unless it is alone in front of a tmux pane."""
    if env.get("CLAUDE_CODE_SESSION_ATTENDED") == "0" or "sdk" in (env.get("CLAUDE_CODE_ENTRYPOINT") or ""):
        raise HookkitError("this session has no terminal UI (it was started with -p or by an SDK)")
    pane, pid = tmux.current_pane(), host_pid()
    if not pane:
        raise HookkitError("this session is not inside tmux; start Claude Code in a tmux pane")
    if not pid:
        raise HookkitError("CLAUDE_PID is not set, so the session's pane is unknown; update Claude Code")
    session = Session(pid, pane, session_id, transcript)
    if not session.is_in_front():
        raise HookkitError(f"tmux pane {pane.target} belongs to another process")
    return session


def _last_turn_end(transcript: str) -> str | None:
    """The mark of the transcript's last turn, or None if that turn is still going."""
    try:
        with open(transcript, "rb") as stream:
            start = stream.seek(max(0, stream.seek(0, os.SEEK_END) - _TRANSCRIPT_TAIL))
            lines = stream.read().splitlines()
    except (OSError, ValueError):
        return "no turn"
    for line in reversed(lines):
        try:
            entry = json.loads(line.decode())
        except ValueError:
            return None  # Half written, or too long to be the end of a turn.
        if entry.get("subtype") == "turn_duration":
            return f"turn {entry.get('uuid')}"
        if _is_work(entry):
            return None
    return None if start else "no turn"


def _is_work(entry: dict[str, Any]) -> bool:
    if entry.get("type") == "user":
        content = str(entry.get("message", {}).get("content"))
        return not content.startswith(("<command-name>", "<local-command-", "<bash-"))
    return entry.get("type") == "assistant" or entry.get("operation") == "dequeue"


def host_pid() -> int | None:
    pid = env.get("CLAUDE_PID") or ""
    return int(pid) if pid.isdecimal() else None


def host_is_running() -> bool:
    """Whether the host that fired this hook may still be there."""
    pid = host_pid()
    return not pid or is_running(pid)


def is_running(pid: int) -> bool:
    try:
        os.kill(pid, 0)
    except OSError:
        return False
    return _process_status(pid)[:1] != ["Z"]


def _process_status(pid: int) -> list[str]:
    """Linux's state, parent, group, session, terminal and foreground group. Elsewhere, nothing."""
    try:
        return files.read(f"/proc/{pid}/stat").rpartition(b")")[2].decode().split()[:6]
    except OSError:
        return []


def host_terminal() -> str | None:
    """The path of the terminal on which the host that fired this hook runs."""
    pid = host_pid()
    return _terminal_of(pid)[0] if pid else None


def _terminal_of(pid: int) -> tuple[str | None, bool]:
    """The path of a process's terminal, and whether the keys pressed there reach it."""
    if status := _process_status(pid):  # Slim Linux images have no ps.
        _, _, group, _, device, foreground = status
        if os.major(int(device)) == _LINUX_PTS:
            return f"/dev/pts/{os.minor(int(device))}", group == foreground
    try:
        listed = subprocess.run(["ps", "-o", "stat=", "-o", "tty=", "-p", str(pid)], capture_output=True)
        state, name = listed.stdout.decode().split()
    except (OSError, ValueError):
        return None, False
    return (None, False) if "?" in name else (f"/dev/{name}", "+" in state)
