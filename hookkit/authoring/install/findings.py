"""Everything that `check` looks at. `pack` and `doctor` look at the same."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterator
from typing import Any

from hookkit.authoring import loading
from hookkit.authoring.install import bundle
from hookkit.authoring.lint import rules
from hookkit.authoring.pack import needs
from hookkit.compiler.locations import Problem
from hookkit.compiler.rules import Ruleset
from hookkit.hosts.claude.vocabulary import VOCABULARY
from hookkit.hosts.claude.wiring import command_line, entries, layout, manifest, neighbours, site, wire
from hookkit.system import disk
from hookkit.system.settings_file import Refusal, SettingsFile
from hookkit.system.terminal import one_line, paint


class Findings:
    """With `as_synced`, the wiring is judged as `sync` would leave it."""

    def __init__(self, rules_file: str, as_synced: bool = False) -> None:
        self.ruleset = ruleset = Ruleset(rules_file, VOCABULARY)
        self.site = site.of_rules(rules_file)
        self.errors = [loading.located(error, ruleset) for error in ruleset.errors]
        warnings = [] if ruleset.errors else rules.warnings(ruleset)
        self.warnings = [loading.located(warning, ruleset) for warning in warnings]
        self.unmet: list[Problem] = []
        if self.site and not ruleset.errors:
            self.unmet = list(needs.unmet(self.site, ruleset))
            self.warnings += self.unmet
        if self.site:
            self._check_bundle(self.site)
            try:
                self._check_plugin(self.site)
                self._check_wiring(self.site, as_synced and not ruleset.errors)
            except Refusal as refusal:
                self.errors.append(Problem(*refusal.parts))

    def _add(self, path: str, text: str, is_error: bool = True) -> None:
        (self.errors if is_error else self.warnings).append(Problem(disk.shown(path), 0, one_line(text)))

    def _check_bundle(self, place: site.Site) -> None:
        data = disk.content(place.bundle)
        if cause := "is missing" if data is None else bundle.damage(data):
            self._add(place.bundle, f"the file {cause}; run {place.remedy('init')} from an intact copy")
        elif not os.access(place.bundle, os.X_OK):
            self._add(place.bundle, "the file is not executable; run `chmod +x` on it", False)

    def _check_plugin(self, place: site.Site) -> None:
        if place.scope:
            return
        file = SettingsFile(place.manifest)
        for text in manifest.faults(file.data) if file.exists else ():
            self._add(file.path, text)
        above = place.root + "/rules.toml"
        if os.path.exists(above) and os.path.realpath(above) != os.path.realpath(place.rules):
            self._add(above, "the file is never read, because hooks/rules.toml comes first; keep one of them")

    def _check_wiring(self, place: site.Site, as_synced: bool) -> None:
        file = wire.rewired(place, self.ruleset.rules) if as_synced else wire.read(place)
        for is_fatal, text in neighbours.faults(file.data):
            self._add(file.path, text, is_fatal)
        if self.ruleset.errors:
            return
        hooks, remedy = file.hooks(), place.remedy("sync")
        wanted = entries.hooks_table(self.ruleset.rules, place.locator(), place.is_in_project)
        gaps = entries.gaps(self.ruleset.rules, hooks, place.folder)
        if any(one.bom for one in (file, *file.newer.values())) and not place.scope:
            gaps.append("the file starts with a byte order mark, so Claude Code does not load it")
        is_outdated = any(
            any(entries.our_handlers(file.data.get("hooks"), event, place.folder))
            for event in layout.NEWER_EVENTS
        )
        for event in {**hooks, **wanted}:
            handlers = [handler for _, handler in entries.our_handlers(hooks, event, place.folder)]
            if event not in wanted:
                if handlers:
                    self._add(file.path, f"no rule needs {event}; run {remedy}", False)
                continue
            right = wanted[event][0]["hooks"][0]
            is_outdated |= not handlers and not gaps
            for handler in handlers:
                gaps += _handler_faults(handler, right, event, place)
                is_outdated |= _is_plain(handler, event, place)
        for gap in dict.fromkeys(gaps):
            self._add(file.path, f"{gap}; run {remedy}")
        if is_outdated and not gaps:
            self._add(
                file.path, f"the wiring is of an older form, which can leave rules off; run {remedy}", False
            )

    def report(self) -> None:
        for label, style, problems in (("error", "red", self.errors), ("warning", "yellow", self.warnings)):
            for one in problems:
                text = f"{paint(label, style, sys.stderr)}: {one.text}"
                print(Problem(one.file, one.line, text), file=sys.stderr)


def _is_plain(handler: Any, event: str, place: site.Site) -> bool:
    """Whether it runs the executable and no more, which works while nothing is amiss."""
    survives_spaces = bool(handler.get("args")) or str(handler.get("command")).startswith('"')
    return survives_spaces and _bare(command_line.text_of(handler)) == _bare(f"{place.command()} {event}")


def _handler_faults(handler: Any, right: Any, event: str, place: site.Site) -> Iterator[str]:
    is_right = command_line.same_but_for_a_move(command_line.text_of(handler), right["command"])
    if not is_right and not _is_plain(handler, event, place):
        yield f"{event} should run {place.command()} by another command line"
    if "onFailure" in right and handler.get("onFailure") != "block":
        yield f'{event} lacks "onFailure": "block", so a hook that fails lets the call through'
    for key in ("async", "if", "once"):
        if handler.get(key):
            yield f"{event} has `{key}`, which keeps the rules from answering every call"


def _bare(command: str) -> str:
    return command.translate(dict.fromkeys(b'"{}'))
