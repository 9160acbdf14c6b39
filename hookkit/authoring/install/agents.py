"""What `doctor` says of the agents other than Claude Code."""

from __future__ import annotations

import shutil
from collections.abc import Iterator, Sequence

from hookkit.authoring.lint import shortfalls
from hookkit.authoring.wording import counted
from hookkit.compiler.rules import Ruleset
from hookkit.hosts import others
from hookkit.hosts.site import Check, Site
from hookkit.hosts.translation import agent_files
from hookkit.hosts.translation.dialect import Dialect
from hookkit.system import disk


def checks(ruleset: Ruleset, site: Site, asked: Sequence[str]) -> Iterator[Check]:
    """For those that were asked about or wired, and those on PATH that read Claude Code's wiring unasked."""
    for dialect in others.dialects():
        name = dialect.name
        if cause := agent_files.absence(dialect, site):
            text, _, remedy = cause.partition("; run ")
            if name in asked:
                yield Check("error", name, f"{disk.shown(ruleset.file)}: {text}", f"Run {remedy}.")
        elif name in asked or shutil.which(name) or agent_files.wired(site, [name]):
            yield from _needs(dialect, ruleset, site)


def _needs(dialect: Dialect, ruleset: Ruleset, site: Site) -> Iterator[Check]:
    name, title, shown = dialect.name, dialect.title, disk.shown(ruleset.file)
    if not (review := agent_files.review(dialect, site)):
        yield Check("ok", name, f"{title} runs {shown}")
    elif agent_files.seems_reviewed(dialect, site):
        yield Check("ok", name, f"{title} runs {shown}, unless it has asked for a new review")
    else:
        yield Check("warning", name, f"{title} may not run {shown} yet", review)
    if partial := shortfalls.by_rule(ruleset, dialect):
        text = f"{counted(len(partial), 'rule')} will not act in full in {title}"
        yield Check("warning", name, text, f"Run `hookkit check --host {name}`.")
