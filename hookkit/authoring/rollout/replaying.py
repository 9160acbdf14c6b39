"""Puts past calls to today's rules, with the engine that a hook runs and a context that has no effects."""

from __future__ import annotations

import contextlib
import functools
import gc
import sys
import time
from collections import Counter
from collections.abc import Iterator, Sequence

from hookkit.authoring import in_force, wording
from hookkit.authoring.rehearsal import Rehearsal
from hookkit.authoring.rollout.history import PastSession
from hookkit.authoring.rollout.tally import Score, Tally, as_done
from hookkit.compiler.plan import event_plans
from hookkit.compiler.rules import Definition, Ruleset
from hookkit.compiler.walk import following, runs_in
from hookkit.engine import decide
from hookkit.hosts import sites
from hookkit.hosts.claude.transcript import calls
from hookkit.hosts.claude.transcript.calls import PastCall
from hookkit.inspect.workspace.workspace import Workspace
from hookkit.model.outcome import Outcome
from hookkit.model.plan import Rule
from hookkit.model.state import State
from hookkit.system import disk, env, json
from hookkit.words import moments

_EXAMPLE_WIDTH = 120
_EXAMPLE_READ = 8000  # Secrets are sought in this much of a call.
_PROGRESS_ON_TERMINAL, _PROGRESS_IN_FILE = 0.2, 10.0  # Seconds between reports.
_GARBAGE_KEPT = 20_000  # Objects. The loader puts off collecting, which suits only a single call.
_TODAYS = {"exists": "files", "env": "environment"}


class _Player:
    """One set of rules, going through one session at a time."""

    def __init__(self, ruleset: Ruleset) -> None:
        self.name = in_force.name_of(ruleset.file)
        self.plans = event_plans(ruleset.rules)
        self._file = ruleset.file
        self._workspace = functools.lru_cache(maxsize=16)(Workspace)
        self._site = sites.of_rules(ruleset.file)

    def begin(self, session: PastSession) -> None:
        self._state = State(str, "")
        self._project = session.folder
        if self._site and self._site.is_in_project and disk.inside(session.folder, self._site.top):
            is_worktree = disk.inside(session.folder, self._site.root)  # The host keeps them there.
            self._project = session.folder if is_worktree else self._site.top

    def play(self, call: PastCall) -> Outcome:
        rehearsal = Rehearsal(call.event, call.payload, self._file, {"branch": call.branch})
        rehearsal.opened_state = self._state
        rehearsal.request.workspace = self._workspace(self._project, call.payload["cwd"], env.home())
        return decide.decide(self.plans[call.event], rehearsal.request, rehearsal)


class Replay:
    def __init__(self, rulesets: Sequence[Ruleset], tally: Tally, since: float) -> None:
        self.events: Counter[str] = Counter()
        self.sessions = 0
        self._tally = tally
        self._since = since
        self._players = [_Player(ruleset) for ruleset in rulesets]
        self._reported = time.monotonic()
        self._is_on_terminal = sys.stderr.isatty()
        for player, ruleset in zip(self._players, rulesets):
            for rule in ruleset.rules:
                for why in _doubts(rule):
                    tally.doubt(player.name, rule.name, why)

    def run(self, families: list[list[PastSession]]) -> None:
        gc.set_threshold(_GARBAGE_KEPT)
        wanted = {event for player in self._players for event in player.plans}
        total = sum(map(len, families))
        done = 0
        for family in families:
            seen: set[object] | None = set() if len(family) > 1 else None
            for session in family:
                before = sum(self.events.values())
                for player in self._players:
                    player.begin(session)
                for call in (call for path in session.transcripts for call in calls.read(path, wanted)):
                    self._take(call, seen)
                    self._show_progress(done, total)
                self.sessions += sum(self.events.values()) > before
                done += 1
        if self._is_on_terminal:
            print("\r\x1b[K", end="", file=sys.stderr, flush=True)

    def _take(self, call: PastCall, seen: set[object] | None) -> None:
        """A call that is too old, or is a fork's copy, is not counted. It still leaves its state."""
        outcomes = [(one.name, one.play(call)) for one in self._players if call.event in one.plans]
        identity = (call.event, call.time, call.payload.get("tool_use_id"))
        if (self._since and _seconds(call.time) < self._since) or identity in (seen or ()):
            return
        if seen is not None:
            seen.add(identity)
        self.events[call.event] += 1
        for source, outcome in outcomes:
            for firing in (*outcome.firings, *outcome.trials):
                if actions := as_done(firing.actions, firing.rule["on_trial"]):
                    _note(self._tally.score(source, firing.rule["name"]), call, outcome, actions, firing.rule)
            for rule, text in outcome.problems:
                self._tally.score(source, rule or "hookkit").errors += 1
                self._tally.doubt(source, rule or "hookkit", text)
        if {outcome.decision for _, outcome in outcomes} - {None} == {"allow"}:
            _note(self._tally.approved, call, outcomes[0][1])

    def _show_progress(self, done: int, total: int) -> None:
        pause = _PROGRESS_ON_TERMINAL if self._is_on_terminal else _PROGRESS_IN_FILE
        if time.monotonic() - self._reported > pause:
            self._reported = time.monotonic()
            text = f"session {done + 1:,} of {total:,}, {self.events['PreToolUse']:,} tool calls"
            print(text, end="\r" if self._is_on_terminal else "\n", file=sys.stderr, flush=True)


def _doubts(rule: Definition) -> Iterator[str]:
    """What a transcript does not tell, of all that the rule depends on."""
    for event in rule.events:
        if event not in calls.EVENTS:
            yield f"transcripts do not record {event}"
    for clause in rule.clauses:
        is_lost = clause.subject == "field" and clause.keys[0] not in calls.FIELDS
        if is_lost or clause.subject in ("session", "changed"):
            yield f"transcripts do not record `{clause.name}`"
        elif clause.subject in _TODAYS:
            yield f"`{clause.subject}` was judged on today's {_TODAYS[clause.subject]}"
    if any(following(run) for compiled in rule.by_event.values() for run in runs_in(compiled["block"])):
        yield "`run` was not run, so what follows it is unknown"


def _note(
    score: Score, call: PastCall, outcome: Outcome, actions: Sequence[str] = (), rule: Rule | None = None
) -> None:
    session = json.text(call.payload.get("session_id"))
    score.add(session, actions)
    if score.lacks_examples:
        text = f"{outcome.request.tool or call.event} {_gist(outcome, rule)}".strip()
        score.illustrate({"time": _seconds(call.time), "session": session, "text": text}, text)


def _gist(outcome: Outcome, rule: Rule | None) -> str:
    """What the call is about, redacted, and cut to the part that the rule is about."""
    request = outcome.request
    fields = {**request.payload, **request.tool_input}
    names = ("command", "file_path", "notebook_path", "url", "pattern", "prompt", "last_assistant_message")
    text = next(filter(None, (json.text(fields.get(name)) for name in names)), "")
    if not text and request.tool_input:
        text = json.dumps(wording.redacted(request.tool_input), ascii_only=False)
    text = " ".join(str(wording.redacted(text[:_EXAMPLE_READ])).split())
    starts = [text.rfind(program + " ") for program in rule["programs"]] if rule else []
    start = min(max(starts, default=0), len(text) - _EXAMPLE_WIDTH)
    return wording.clipped(text if start <= 0 else "…" + text[start:], _EXAMPLE_WIDTH + 1)


def _seconds(stamp: str) -> float:
    with contextlib.suppress(ValueError):
        return moments.seconds(stamp)
    return 0.0
