"""Reads journals, and words their entries."""

from __future__ import annotations

import contextlib
import sys
import time
from collections.abc import Sequence

from hookkit.authoring import in_force
from hookkit.authoring.rollout import tally
from hookkit.effects import journal, shared_log
from hookkit.hosts import sites
from hookkit.model import state
from hookkit.model.folders import own_folder
from hookkit.system import disk, files, git, json, store
from hookkit.system.json import JsonObject
from hookkit.system.portable import glob, os
from hookkit.system.terminal import one_line, paint

_ENTRY_START = b'{"version":'  # One that a full disk cut short shares its line with the next.


def folders_of(rules_file: str) -> list[str]:
    """Where its log is, and where 0.1.0 kept one for each worktree."""
    shared, label = shared_log.find(rules_file)
    copies = [rules_file]
    if os.path.isabs(label):
        main, *others = git.worktrees(os.path.dirname(rules_file)) or ["/"]
        copies += [top + label.removeprefix(main) for top in others]
    return list(dict.fromkeys([shared, *map(own_folder, copies)]))


class Journals:
    """The journals of some rules, or with none of all, including any that come into being later."""

    def __init__(self, rules_files: Sequence[str]) -> None:
        self._wants_all = not rules_files
        self._names = {
            folder: in_force.name_of(path, with_project=self._wants_all)
            for path in rules_files or _known_rules()
            for folder in folders_of(path)
        }
        self._followers: dict[str, Follower] = {}

    def followers(self) -> list[Follower]:
        everywhere = glob.glob(f"{glob.escape(store.root())}/rules/*")
        for folder in sorted({*(everywhere if self._wants_all else self._names)} - self._followers.keys()):
            path = journal.path_for(folder)
            if os.path.exists(path) or os.path.exists(path + ".1"):
                self._followers[folder] = Follower(path, self._names.get(folder) or _labelled(folder))
        return list(self._followers.values())


def _known_rules() -> list[str]:
    """0.1.0 left no label on a journal, so its name must be found from the other end."""
    scopes = [site for project in (".", *sites.USUAL.known_projects()) for site in sites.all_scopes(project)]
    known = dict.fromkeys([*in_force.rules_files(), *(site.rules for site in scopes)])
    return list(filter(os.path.exists, known))


def _labelled(folder: str) -> str:
    name = os.path.basename(folder)
    if not name.startswith("="):
        return name
    label = os.fsdecode(disk.content(folder + shared_log.LABEL) or b"unknown rules")
    return in_force.name_of(label, with_project=True) if os.path.isabs(label) else label


def count(entry: JsonObject, counts: tally.Tally) -> None:
    rule, session = json.text(entry.get("rule")), json.text(entry.get("session"))
    actions = tally.as_done(list(map(str, json.listed(entry.get("actions")))), bool(entry.get("trial")))
    text = " ".join(filter(None, (json.text(entry.get(key)) for key in ("event", "tool"))))
    if "payload" in entry:
        text += f" [payload {entry['payload']}]"
    example: tally.Example = {"time": entry["time"], "session": session, "text": text}
    if "error" in entry:
        score = counts.score(entry["plugin"], rule or "hookkit")
        score.errors += 1
        score.illustrate({**example, "text": f"{text}: error: {entry['error']}"}, str(entry["error"]))
    elif rule and actions and not entry.get("delayed"):
        scores = [counts.score(entry["plugin"], rule), *[counts.approved] * bool(entry.get("approved"))]
        for score in scores:
            score.add(session, actions)
            score.illustrate(example, session)


class Follower:
    """Follows one journal across its rotations."""

    def __init__(self, path: str, name: str) -> None:
        self.path = path
        self._name = name
        self._identity: int | None = None
        self._offset = 0
        self._partial = b""

    def everything(self) -> list[JsonObject]:
        newer = self._lines()
        return self._entries((disk.content(self.path + ".1") or b"").splitlines() + newer)

    def new(self) -> list[JsonObject]:
        return self._entries(self._lines())

    def _lines(self) -> list[bytes]:
        """No file stays open, or Windows could not rotate it."""
        data = self._partial
        for path in (self.path + ".1", self.path):
            with contextlib.suppress(FileNotFoundError), open(path, "rb", opener=files.open_to_read) as file:
                identity = files.identity(file.fileno())
                if identity == self._identity or path == self.path:
                    file.seek(self._offset if identity == self._identity else 0)
                    data += file.read()
                    self._identity, self._offset = identity, file.tell()
        *lines, self._partial = data.split(b"\n")
        return lines

    def _entries(self, lines: list[bytes]) -> list[JsonObject]:
        entries = []
        for row in lines:
            try:
                entry = json.loads(row[max(row.rfind(_ENTRY_START), 0) :].decode())
                entry.update(time=float(entry["time"]), plugin=self._name)
                time.localtime(entry["time"])
            except (ValueError, TypeError, KeyError, AttributeError, OverflowError, OSError):
                continue
            entries.append({**entry, "reason": self._exit_reason(entry)} if entry.get("failed") else entry)
        return entries

    def _exit_reason(self, entry: JsonObject) -> str:
        try:
            above, own = os.path.split(os.path.dirname(self.path))
            stored = json.from_file(
                files.read(state.path_in(f"{above}/{entry.get('state', own)}", entry["session"]))
            )
            return str(stored["exit"]["reason"])
        except (OSError, ValueError, KeyError, TypeError):
            return "no longer stored"


def line(entry: JsonObject, with_plugin: bool) -> str:
    def text(key: str) -> str:
        return one_line(str(entry.get(key, "")))

    when = time.strftime("%Y-%m-%d %H:%M:%S", time.localtime(entry["time"]))
    what = one_line(", ".join(map(str, json.listed(entry.get("actions"))))) or "no match"
    if "error" in entry:
        what = paint(f"error: {text('error')}", "red", sys.stdout)
    elif "reason" in entry:
        what = f"{what}: {text('reason')}"
    elif entry.get("delayed"):
        what = f"later: {what}"
    recording = f"[payload {text('payload')}]" if "payload" in entry else ""
    plugin = f"[{text('plugin')}]" if with_plugin else ""
    parts = [
        paint(f"{when} {text('session')[:8]}", "dim", sys.stdout),
        f"{text('event')} {text('tool')}".strip(),
    ]
    return "  ".join(filter(None, [*parts, plugin, text("rule"), what, recording]))
