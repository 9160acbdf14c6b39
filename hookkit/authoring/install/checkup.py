"""Whether this machine can run the rules, with a remedy for each problem."""

from __future__ import annotations

import sys
import tempfile
from collections.abc import Iterator, Sequence

from hookkit import __version__
from hookkit.authoring import in_force
from hookkit.authoring.install import agents
from hookkit.authoring.install.findings import Findings
from hookkit.authoring.wording import counted
from hookkit.compiler.walk import action_names
from hookkit.errors import describe
from hookkit.hosts import sites
from hookkit.hosts.site import Check, Site
from hookkit.system import disk, env, files, git, paths, programs, store
from hookkit.system.versions import numbers, version_of
from hookkit.words.actions import having

_OLDEST_TMUX = "3.2"


def checks(rules_file: str | None, hosts: Sequence[str]) -> Iterator[Check]:
    findings = [Findings(path) for path in ([rules_file] if rules_file else in_force.rules_files())]
    yield Check(
        "ok", "python", f"{sys.version.split()[0]} at {sys.executable}, running hookkit {__version__}"
    )
    for kind in sites.KINDS.values():
        yield from kind.checks()
    yield _tmux(findings)
    yield from _folders()
    if off := env.get("HOOKKIT_OFF"):
        yield Check("warning", "settings", f"HOOKKIT_OFF leaves out {off}", "Unset it to have those rules.")
    if not findings:
        remedy = "Run `hookkit init DIR` for a plugin, or `hookkit init --scope project`."
        yield Check("warning", "rules", "none in this folder or in your user settings", remedy)
    for found in findings:
        yield from _rules(found)
        if found.site and not found.ruleset.errors:
            yield from agents.checks(found.ruleset, found.site, hosts)


def _tmux(findings: list[Findings]) -> Check:
    version = version_of("tmux", "-V")
    if numbers(version) >= numbers(_OLDEST_TMUX):
        return Check("ok", "tmux", version)
    lack = f"{version} is too old" if version else "not found"
    rules = [rule for found in findings if not found.ruleset.errors for rule in found.ruleset.rules]
    used = {name for rule in rules for each in rule.by_event.values() for name in action_names(each["block"])}
    if needed := [f"`{name}`" for name in having("types") if name in used]:
        remedy = (
            "Windows has no tmux: use WSL." if paths.WINDOWS else f"Install tmux {_OLDEST_TMUX} or later."
        )
        text = f"{lack}, and the rules use {', '.join(needed)}"
        if "keys" in used:
            return Check("error", "tmux", text, remedy)
        return Check("warning", "tmux", text, f"{remedy} Only a session that does not load the mod needs it.")
    return Check("ok", "tmux", f"{lack}; only `keys` and `hookkit auto` always need it")


def _folders() -> Iterator[Check]:
    for subject, folder, variable, cost in (
        ("cache", store.cache_root, "XDG_CACHE_HOME", "every call is slow"),
        ("state", store.root, "XDG_STATE_HOME", "nothing is counted, stored or logged"),
    ):
        try:
            yield Check("ok", subject, _writable(folder()))
        except OSError as error:
            remedy = f"Make the folder yours and writable, or set {variable} to one that is."
            yield Check("error", subject, f"{describe(error)}, so {cost}", remedy)


def _writable(folder: str) -> str:
    files.make_folders(folder)
    files.require_own(folder)
    with tempfile.TemporaryFile(dir=paths.native(folder), buffering=0) as probe:
        probe.write(b"?")
    return paths.native(folder)


def _rules(found: Findings) -> Iterator[Check]:
    for problem in (*found.errors, *found.warnings):
        text, _, remedy = str(problem).partition("; run ")
        yield Check(
            "error" if problem in found.errors else "warning",
            "rules",
            text,
            f"Run {remedy}." if remedy else "Edit that file.",
        )
    shown = disk.shown(found.ruleset.file)
    if not found.site:
        yield Check("warning", "rules", f"no hook reads {shown}", "Run `hookkit init` in its folder.")
    elif not found.errors:
        yield Check("ok", "rules", f"{shown}: {counted(len(found.ruleset.rules), 'rule')}, wired")
        yield from _bundle(found.site)


def _bundle(site: Site) -> Iterator[Check]:
    version, shown = version_of(*programs.for_bundle(site.bundle), "--version"), disk.shown(site.bundle)
    if not version:
        yield Check("error", "bundle", f"{shown} does not start", "Put Python 3.9 or later on PATH.")
    elif numbers(version) < numbers(__version__):
        yield Check("warning", "bundle", f"{shown} is the older {version}", f"Run {site.remedy('init')}.")
    else:
        yield Check("ok", "bundle", f"{shown} starts")
    if (git.ask(site.root, "ls-files", "--stage", site.bundle) or "").startswith("100644"):
        remedy = "Run `git add --chmod=+x` on it."
        yield Check("warning", "bundle", f"git has {shown} as not executable, so clones need `sh`", remedy)
