"""The files that a plugin cannot work without, and which of them its users would lack."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from hookkit.authoring.pack import contents, mentions
from hookkit.compiler.locations import Problem
from hookkit.compiler.rules import Ruleset
from hookkit.errors import HookkitError
from hookkit.hosts.site import Site
from hookkit.system import disk, git
from hookkit.system.portable import os
from hookkit.system.terminal import one_line


def unmet(site: Site, ruleset: Ruleset) -> Iterator[Problem]:
    """Each place that names a file which is missing, or which would stay behind on the author's machine."""
    root = site.top
    excused = [os.path.normpath(name) for name in ruleset.sources.vouched["not_shipped"]]
    named = [
        one
        for one in mentions.find(site, ruleset)
        if not any(disk.inside(one.name, name) for name in excused)
    ]
    try:
        reasons = _staying_behind(site, ruleset, {one.name for one in named})
    except HookkitError as error:
        reasons = {}
        yield Problem(disk.shown(root), 0, str(error))
    for one in dict.fromkeys(named):
        path = os.path.join(root, one.name)
        if not os.path.lexists(path):
            fault = "there is no such file; add it, or list it in `not_shipped` if it is made later"
        elif reasons.get(one.name):
            fault = f"{reasons[one.name]}, so others will not have it"
        elif one.is_program and os.path.isfile(path) and not os.access(path, os.X_OK):
            fault = "not executable; run `chmod +x` on it"
        else:
            continue
        yield Problem(one.file, one.line, one_line(f"{one.name}: {fault}"))


def unmet_rules(site: Site, ruleset: Ruleset) -> list[str]:
    """A line for each file that the rules were read from, and that a zip would lack."""
    folder = os.path.relpath(os.path.dirname(site.rules), site.root)
    read = {os.path.normpath(os.path.join(folder, name)) for name, _, _ in ruleset.sources.inputs}
    return [
        f"  {one_line(name)}: {why}"
        for name, why in sorted(_staying_behind(site, ruleset, read).items())
        if why
    ]


def _staying_behind(site: Site, ruleset: Ruleset, names: Iterable[str]) -> dict[str, str]:
    root = site.top
    if site.scope == "project":
        return {name: "ignored by git" for name in names if git.ask(root, "check-ignore", "--", name)}
    if site.scope or not names:
        return {}
    shipped = contents.Contents(
        os.path.realpath(root), ruleset.sources.vouched["not_secret"], only=list(names)
    )
    return {name: shipped.why_not(name) for name in names}
