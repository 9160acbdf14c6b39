"""Every set of rules that a session started here would run, and what each is called."""

from __future__ import annotations

import sys

from hookkit.authoring import loading, location
from hookkit.compiler.rules import Ruleset
from hookkit.errors import HookkitError
from hookkit.hosts import sites
from hookkit.hosts.claude import settings
from hookkit.hosts.site import Site
from hookkit.inspect.workspace import projects
from hookkit.model import folders
from hookkit.system import disk, json
from hookkit.system.json import JsonObject
from hookkit.system.portable import os
from hookkit.system.terminal import one_line


def sites_here() -> list[Site]:
    """Each settings scope and enabled plugin, whether or not it runs hookkit."""
    found = []
    for kind in sites.KINDS.values():
        project = kind.project_here()
        found += kind.scopes_in_force(project) + kind.plugins(project)
    return found


def _settings_here() -> JsonObject:
    return settings.merged([site.wiring for site in sites.USUAL.scopes_in_force(sites.USUAL.project_here())])


def environment() -> JsonObject:
    """The variables that the settings give to every hook."""
    return json.table(_settings_here().get("env"))


def rules_files() -> list[str]:
    """Those at hand come first, and stand in for an installed copy of the same plugin."""
    own = location.own_rules()
    near = [own] if own else location.rules_in(".")
    found: dict[str, str] = {}
    for path in (*near, *(site.rules for site in sites_here() if _runs_hookkit(site))):
        found.setdefault(folders.plugin_name(path) or os.path.realpath(path), path)
    return list(found.values())


def _runs_hookkit(site: Site) -> bool:
    try:
        return bool(site.read().summary())
    except (HookkitError, OSError):
        return False  # Nor can the host read it, as `doctor` and `list` report.


def rulesets(named: str | None) -> list[Ruleset]:
    """Only the `named` rules, if there are any. Past the first, those that do not load are reported."""
    first, *others = (not named and rules_files()) or [location.find_rules(named)]
    found = [loading.load(first)]
    if not named and _settings_here().get("disableAllHooks"):
        print("hookkit: no rule runs here, since the settings have `disableAllHooks`", file=sys.stderr)
    for path in others:
        try:
            found.append(loading.load(path))
        except HookkitError as error:
            print(f"hookkit: left out {name_of(path)}: {error}", file=sys.stderr)
    return found


def name_of(rules_file: str, with_project: bool = False) -> str:
    """A plugin's name, or a scope, or else the file."""
    site = sites.of_rules(rules_file)
    return name_of_site(site, with_project) if site else one_line(disk.shown(rules_file))


def name_of_site(site: Site, with_project: bool) -> str:
    if site.is_in_project and with_project:
        return one_line(f"{os.path.basename(projects.in_main_checkout(site.top))}:{site.scope}")
    return site.scope or one_line(folders.plugin_name(site.rules) or os.path.basename(site.root))
