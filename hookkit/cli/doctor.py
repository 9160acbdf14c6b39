"""`hookkit doctor`: whether this machine can run the rules, with a remedy for each problem."""

from __future__ import annotations

import os
import sys
import tempfile
from collections.abc import Iterator
from typing import NamedTuple

from hookkit import __version__
from hookkit.authoring import location
from hookkit.authoring.install.findings import Findings
from hookkit.authoring.wording import counted
from hookkit.cli.options import parser_for
from hookkit.compiler.walk import action_names
from hookkit.errors import HookkitError, describe
from hookkit.hosts.claude.events import OLDEST_HOST
from hookkit.hosts.claude.wiring import site, wire
from hookkit.system import disk, env, files, git, json, store
from hookkit.system.settings_file import SettingsFile
from hookkit.system.terminal import one_line, paint
from hookkit.system.versions import numbers, version_of
from hookkit.words.actions import having

_COMPLETE_HOST = "2.1.358"  # The first that is known to have every event.
_OLDEST_TMUX = "3.2"
_STYLES = {"ok": "green", "warning": "yellow", "error": "red"}


class Result(NamedTuple):
    status: str
    subject: str
    text: str
    remedy: str = ""


def main(argv: list[str]) -> int:
    parser = parser_for("doctor", "Exits with 1 if there is an error.")
    location.add_path(parser)
    parser.add_argument("--json", action="store_true", help="print the results as JSON")
    options = parser.parse_args(argv)
    named = options.path or options.rules
    findings = [Findings(path) for path in ([location.named_rules(options)] if named else _rules_in_force())]
    results = [_python(), _host(), _tmux(findings), *_folders(), *_settings(), *_all_rules(findings)]
    passed = all(result.status != "error" for result in results)
    if options.json:
        print(json.dumps({"ok": passed, "checks": [result._asdict() for result in results]}))
    else:
        for status, subject, text, remedy in results:
            print(f"{paint(status.ljust(7), _STYLES[status], sys.stdout)} {subject:<8} {one_line(text)}")
            if remedy:
                print(f"{'':17}{remedy}")
    return 0 if passed else 1


def _rules_in_force() -> list[str]:
    """The rules at hand, and each settings scope that runs hookkit."""
    own = location.own_rules()
    near = [own] if own else location.rules_in(".")
    scopes = [place.rules for place in site.all_scopes(".") if _runs_hookkit(place)]
    return list({os.path.realpath(path): path for path in (*near, *scopes)}.values())


def _runs_hookkit(place: site.Site) -> bool:
    try:
        return bool(wire.summary(place, wire.read(place)))
    except (HookkitError, OSError):
        return False  # `_settings` reports it.


def _python() -> Result:
    return Result(
        "ok", "python", f"{sys.version.split()[0]} at {sys.executable}, running hookkit {__version__}"
    )


def _host() -> Result:
    version = version_of("claude", "--version")
    if not version:
        return Result(
            "warning", "claude", "`claude --version` does not run", "Install Claude Code, and put it on PATH."
        )
    if numbers(version) < numbers(OLDEST_HOST):
        text = f"{version} is older than {OLDEST_HOST}, the oldest that hookkit supports, so rules may be off"
        return Result("error", "claude", text, "Run `claude update`.")
    if numbers(version) < numbers(_COMPLETE_HOST):
        text = f"{version} may lack newer events, such as the one for shell commands in a skill's text"
        return Result("warning", "claude", text, "Run `claude update`.")
    return Result("ok", "claude", version)


def _tmux(findings: list[Findings]) -> Result:
    version = version_of("tmux", "-V")
    if numbers(version) >= numbers(_OLDEST_TMUX):
        return Result("ok", "tmux", version)
    lack = f"{version} is too old" if version else "not found"
    rules = [rule for found in findings if not found.ruleset.errors for rule in found.ruleset.rules]
    used = {name for rule in rules for each in rule.by_event.values() for name in action_names(each["block"])}
    if needed := [f"`{name}`" for name in having("types") if name in used]:
        remedy = f"Install tmux {_OLDEST_TMUX} or later."
        return Result("error", "tmux", f"{lack}, and the rules use {', '.join(needed)}", remedy)
    return Result("ok", "tmux", f"{lack}; only `type`, `keys`, `exit` and `hookkit auto` need it")


def _folders() -> Iterator[Result]:
    for subject, folder, variable, cost in (
        ("cache", _cache_folder, "XDG_CACHE_HOME", "every call is slow"),
        ("state", store.root, "XDG_STATE_HOME", "nothing is counted, stored or logged"),
    ):
        try:
            yield Result("ok", subject, _writable(folder()))
        except OSError as error:
            remedy = f"Make the folder yours and writable, or set {variable} to one that is."
            yield Result("error", subject, f"{describe(error)}, so {cost}", remedy)


def _cache_folder() -> str:
    base = env.get("XDG_CACHE_HOME") or ""
    return (base if base.startswith("/") else env.home() + "/.cache") + "/hookkit"


def _writable(folder: str) -> str:
    files.make_folders(folder)
    if os.stat(folder).st_uid != os.geteuid():
        raise PermissionError(f"{folder} belongs to another user")
    with tempfile.TemporaryFile(dir=folder, buffering=0) as probe:
        probe.write(b"?")
    return folder


def _settings() -> Iterator[Result]:
    """The last of the three files that sets `disableAllHooks` decides."""
    disabled_in = ""
    for path in (place.wiring for place in site.all_scopes(".")):
        try:
            data = SettingsFile(path).data
        except (HookkitError, OSError) as error:
            yield Result("error", "settings", describe(error), "Mend the file: its hooks may not be running.")
        else:
            if "disableAllHooks" in data:
                disabled_in = disk.shown(path) if data["disableAllHooks"] else ""
    if disabled_in:
        yield Result("error", "settings", f"{disabled_in} turns every hook off", "Remove `disableAllHooks`.")
    if off := env.get("HOOKKIT_OFF"):
        yield Result("warning", "settings", f"HOOKKIT_OFF leaves out {off}", "Unset it to have those rules.")


def _all_rules(findings: list[Findings]) -> Iterator[Result]:
    if not findings:
        remedy = "Run `hookkit init DIR` for a plugin, or `hookkit init --scope project`."
        yield Result("warning", "rules", "none in this folder or in your user settings", remedy)
    for found in findings:
        yield from _rules(found)


def _rules(found: Findings) -> Iterator[Result]:
    for status, problems in (("error", found.errors), ("warning", found.warnings)):
        for problem in problems:
            text, _, remedy = str(problem).partition("; run ")
            yield Result(status, "rules", text, f"Run {remedy}." if remedy else "Edit that file.")
    shown = disk.shown(found.ruleset.file)
    if not found.site:
        yield Result("warning", "rules", f"no hook reads {shown}", "Run `hookkit init` in its folder.")
    elif not found.errors:
        yield Result("ok", "rules", f"{shown}: {counted(len(found.ruleset.rules), 'rule')}, wired")
        yield from _bundle(found.site)


def _bundle(place: site.Site) -> Iterator[Result]:
    version, shown = version_of("/bin/sh", place.bundle, "--version"), disk.shown(place.bundle)
    if not version:
        yield Result("error", "bundle", f"{shown} does not start", "Put Python 3.9 or later on PATH.")
    elif numbers(version) < numbers(__version__):
        yield Result("warning", "bundle", f"{shown} is the older {version}", f"Run {place.remedy('init')}.")
    else:
        yield Result("ok", "bundle", f"{shown} starts")
    if (git.ask(place.root, "ls-files", "--stage", place.bundle) or "").startswith("100644"):
        remedy = "Run `git add --chmod=+x` on it."
        yield Result("warning", "bundle", f"git has {shown} as not executable, so clones need `sh`", remedy)
