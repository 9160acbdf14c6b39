"""Turns the command hooks in a hooks.json or a settings file into rules, and takes the old entries out."""

from __future__ import annotations

import re
import sys
from collections.abc import Iterator

from hookkit.authoring import loading, location, wording
from hookkit.authoring.importing import adding
from hookkit.authoring.install import setup
from hookkit.authoring.pack import leaks
from hookkit.compiler.rules import Ruleset
from hookkit.errors import HookkitError
from hookkit.hosts import sites
from hookkit.hosts.claude.wiring import command_line, entries, wrapping
from hookkit.hosts.site import Hook, Site
from hookkit.system import disk, json
from hookkit.system.json import JsonObject
from hookkit.system.portable import os
from hookkit.system.settings_file import SettingsFile
from hookkit.system.terminal import one_line

_Carried = tuple[Hook, adding.NewRule]


def convert(path: str, rules_path: str | None, only_print: bool) -> bool:
    """Returns whether each hook became a rule. The old entries go last, so an interruption loses none."""
    path = os.path.abspath(path)
    origin = _site_of(path)
    site = None if only_print else _destination(origin, rules_path)
    ruleset = loading.load(site.rules) if site else None
    known = {written.id: written.table for written in ruleset.sources.rules} if ruleset else {}
    reader = origin or sites.USUAL("")
    foreign = [hook for hook in reader.hooks_in(SettingsFile(path).data) if not reader.is_ours(hook)]
    is_home = site is None or site.shares_wiring(reader)
    carried = list(_carried(foreign, known, disk.shown(path), None if is_home else site))
    rules = list({rule.id: rule for _, rule in carried}.values())
    if not foreign:
        print(f"{disk.shown(path)} has no hooks to import.", file=sys.stderr)
    if ruleset is None:
        print("\n".join(rule.text for rule in rules), end="")
    elif carried:
        adding.add(rules, ruleset)
        setup.synchronize(sites.required(ruleset.file))
        carried = list(_in_effect(carried, loading.load(ruleset.file)))
        _take_out([hook for hook, _ in carried], path)
    return len(carried) == len(foreign)


def _in_effect(carried: list[_Carried], ruleset: Ruleset) -> Iterator[_Carried]:
    """A wildcard in `off` or `[mode]` may catch a new rule, which then would not run its hook."""
    running = {rule.id for rule in ruleset.rules if rule.mode != "trial"}
    for hook, rule in carried:
        if rule.id in running:
            yield hook, rule
        else:
            text = f"{rule.id} is off or on trial, so its hook is left as it is; import again once it is not"
            print(one_line(text), file=sys.stderr)


def _site_of(path: str) -> Site | None:
    if not os.path.isfile(path):
        raise HookkitError(f"there is no file {path}")
    above = os.path.dirname(os.path.dirname(path))
    candidates = [*sites.all_scopes(above), sites.USUAL(above)]
    found = (site for site in candidates if os.path.realpath(site.wiring) == os.path.realpath(path))
    return next(found, None)


def _destination(origin: Site | None, rules_path: str | None) -> Site:
    """Unless told otherwise, a hook stays with the people and projects that had it."""
    site = origin if origin and not rules_path else sites.required(location.find_rules(rules_path))
    if not (os.path.exists(site.rules) and os.path.exists(site.bundle)):
        raise HookkitError(f"these hooks have no rules to join yet; run {site.remedy('init')} first")
    return site


def _carried(
    hooks: list[Hook], known: dict[str, JsonObject], path: str, elsewhere: Site | None
) -> Iterator[_Carried]:
    """`elsewhere` is where the rules go, unless that is the plugin or scope that has the hooks."""
    for hook in hooks:
        what = str(wording.redacted(command_line.gist(hook["hook"], hook["event"], "hooks")))
        try:
            if elsewhere:
                _require_portable(json.dumps(hook["hook"]), elsewhere)
            table, stem = wrapping.as_rule(hook), f"hooks/{_name(what)}"
            rule, number = adding.NewRule(stem, table), 1
            while known.setdefault(rule.id, rule.table) != rule.table:
                number += 1
                rule = adding.NewRule(f"{stem}-{number}", table)
        except HookkitError as error:
            text = f"{path}: left as it is: {hook['event']} {wording.clipped(what, 60)}: {error}"
            print(one_line(text), file=sys.stderr)
        else:
            yield hook, rule


def _require_portable(handler: str, site: Site) -> None:
    if "CLAUDE_PLUGIN_" in handler:
        raise HookkitError("it finds its files through its plugin, so it can join only that one's rules")
    if site.scope not in ("user", "local") and leaks.find("settings.json", handler.encode()):
        raise HookkitError("it seems to hold a secret, and these rules are shared")


def _name(line: str) -> str:
    """That of its script, or else of its program."""
    found = re.search(r"([\w-]+)\.(?:\w*sh|py|[cm]?[jt]s|rb|pl)\b", line) or re.search(
        r"([\w-]+)\W*?(?:\s|$)", line
    )
    return found[1][:40] if found else "hook"


def _take_out(carried: list[Hook], path: str) -> None:
    file = SettingsFile(path)  # Afresh, since `sync` may have just written to it.
    table = file.data["hooks"]
    for event in dict.fromkeys(hook["event"] for hook in carried):
        gone = [(hook["matcher"], hook["hook"]) for hook in carried if hook["event"] == event]
        for group in list(filter(entries.handlers_of, table[event])):
            group["hooks"] = [one for one in group["hooks"] if (group.get("matcher", ""), one) not in gone]
            if not group["hooks"]:
                table[event].remove(group)
        if not table[event]:
            del table[event]
    if file.save():
        print(f"took {wording.counted(len(carried), 'hook')} out of {disk.shown(path)}")
