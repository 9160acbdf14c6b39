"""Everything that `check` looks at. `pack` and `doctor` look at the same."""

from __future__ import annotations

import sys

from hookkit.authoring import loading
from hookkit.authoring.install import bundle
from hookkit.authoring.lint import rules, shortfalls
from hookkit.authoring.pack import needs
from hookkit.compiler.locations import Problem
from hookkit.compiler.rules import Ruleset
from hookkit.hosts import sites
from hookkit.hosts.claude.vocabulary import VOCABULARY
from hookkit.hosts.site import Site
from hookkit.hosts.translation import agent_files
from hookkit.hosts.translation.dialect import Dialect
from hookkit.system import disk
from hookkit.system.portable import os
from hookkit.system.settings_file import Refusal
from hookkit.system.terminal import one_line, paint


class Findings:
    """With `as_synced`, the wiring is judged as `sync` would leave it."""

    def __init__(self, rules_file: str, as_synced: bool = False) -> None:
        self.ruleset = ruleset = Ruleset(rules_file, VOCABULARY)
        self.site = sites.of_rules(rules_file)
        self.errors = [loading.located(error, ruleset) for error in ruleset.errors]
        warnings = [] if ruleset.errors else rules.warnings(ruleset)
        self.warnings = [loading.located(warning, ruleset) for warning in warnings]
        self.unmet: list[Problem] = []
        if self.site and not ruleset.errors:
            self.unmet = list(needs.unmet(self.site, ruleset))
            self.warnings += self.unmet
        if self.site:
            self._check_files(self.site)
            try:
                for fault in self.site.faults(None if ruleset.errors else ruleset.rules, as_synced):
                    self._add(*fault)
                self._check_agents(self.site)
            except Refusal as refusal:
                self.errors.append(Problem(*refusal.parts))

    def add_agent(self, dialect: Dialect) -> None:
        """Name each rule that will not act in full there."""
        if not self.ruleset.errors:
            found = shortfalls.warnings(self.ruleset, dialect)
            self.warnings += (loading.located(warning, self.ruleset) for warning in found)
        if self.site and (cause := agent_files.absence(dialect, self.site)):
            self._add(self.ruleset.file, cause, is_error=False)
        elif (
            self.site and not self.errors and agent_files.is_outdated(dialect, self.site, self.ruleset.rules)
        ):
            text = f"the wiring may lack what {dialect.title} needs; run {self.site.remedy('sync')}"
            self._add(self.site.wiring, text, is_error=False)

    def _check_agents(self, site: Site) -> None:
        for agent in () if self.ruleset.errors else agent_files.wired(site):
            if agent.rewired(self.ruleset.rules).changed():
                self._add(agent.path, f"the wiring does not fit the rules; run {site.remedy('sync')}")

    def _add(self, path: str, text: str, is_error: bool = True) -> None:
        (self.errors if is_error else self.warnings).append(Problem(disk.shown(path), 0, one_line(text)))

    def _check_files(self, site: Site) -> None:
        data = disk.content(site.bundle)
        if cause := "is missing" if data is None else bundle.damage(data):
            self._add(site.bundle, f"the file {cause}; run {site.remedy('init')} from an intact copy")
        elif not os.access(site.bundle, os.X_OK):
            self._add(site.bundle, "the file is not executable; run `chmod +x` on it", False)
        above = site.root + "/rules.toml"
        if (
            not site.scope
            and os.path.exists(above)
            and os.path.realpath(above) != os.path.realpath(site.rules)
        ):
            self._add(above, "the file is never read, because hooks/rules.toml comes first; keep one of them")

    def report(self) -> None:
        for label, style, problems in (("error", "red", self.errors), ("warning", "yellow", self.warnings)):
            for one in problems:
                text = f"{paint(label, style, sys.stderr)}: {one.text}"
                print(Problem(one.file, one.line, text), file=sys.stderr)
