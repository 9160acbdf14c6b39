"""Each setting in force, with the scope that it comes from."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from typing import TypedDict

from hookkit.authoring import wording
from hookkit.authoring.settings import keys
from hookkit.errors import HookkitError, describe
from hookkit.hosts import sites
from hookkit.hosts.claude import settings
from hookkit.hosts.claude.wiring import command_line, entries
from hookkit.hosts.site import SCOPES
from hookkit.system import json
from hookkit.system.portable import os
from hookkit.system.settings_file import SettingsFile
from hookkit.system.terminal import one_line, paint

_VALUE_WIDTH = 160


class ShownSetting(TypedDict):
    key: str
    value: object
    scope: str
    file: str
    project: str | None  # None if it holds in every project.
    overrides: list[str]  # The weaker scopes that set it too.


def in_projects(projects: list[str], under: str) -> list[ShownSetting]:
    """What holds everywhere comes first, and once."""
    found: dict[tuple[str | None, str, str], ShownSetting] = {}
    read: dict[str, list[keys.Node]] = {}
    for project in projects:
        for setting in _in_force(project, read):
            if not under or f"{setting['key']}.".startswith(f"{under}."):
                found.setdefault((setting["project"], setting["key"], setting["file"]), setting)
    return sorted(found.values(), key=lambda one: (one["project"] or "", one["key"].split(".")[:2]))


def _in_force(project: str, read: dict[str, list[keys.Node]]) -> Iterator[ShownSetting]:
    """The host joins the scopes' lists, and takes any other value from the strongest."""
    layers = [(site.scope, site.wiring) for site in sites.USUAL.scopes_in_force(project)]
    layers += [("managed", path) for path in settings.managed_files()]
    found: dict[object, ShownSetting] = {}
    for scope, path in layers:
        if path not in read:
            read[path] = _leaves(path)
        for node in read[path]:
            slot = (path, node.steps) if node.is_entry else node.steps
            weaker = found.get(slot)
            found[slot] = {
                "key": str(wording.redacted(node.key)),
                "value": _masked(node),
                "scope": scope,
                "file": path,
                "project": project if scope in SCOPES[1:] else None,
                "overrides": [*weaker["overrides"], weaker["scope"]] if weaker else [],
            }
    yield from found.values()


def _leaves(path: str) -> list[keys.Node]:
    try:
        data = SettingsFile(path).data
    except (HookkitError, OSError) as error:
        print(f"hookkit: {describe(error)}", file=sys.stderr)
        return []
    return [node for node in keys.nodes(data) if node.is_leaf and node.value not in ([], {})]


def _masked(node: keys.Node) -> object:
    """A plugin's switch is no secret, whatever the plugin is called."""
    if isinstance(node.value, bool):
        return node.value
    name = str(node.steps[-1])
    return json.table(wording.redacted({name: node.value}))[name]


def lines(found: list[ShownSetting], by_project: bool) -> Iterator[str]:
    if not by_project:
        yield from map(_line, sorted(found, key=lambda one: one["key"].split(".")[:2]))
        return
    for number, project in enumerate(dict.fromkeys(setting["project"] for setting in found)):
        yield "\n" * bool(number) + paint(one_line(project or "Every project"), "bold", sys.stdout)
        yield from (f"  {_line(setting)}" for setting in found if setting["project"] == project)


def _line(setting: ShownSetting) -> str:
    text, value = one_line(setting["key"]), setting["value"]
    if handlers := entries.handlers_of(value):
        matcher = json.table(value).get("matcher")
        what = "; ".join(_handler(handler, setting) for handler in handlers)
        text += ": " + wording.clipped(one_line(f"({matcher}) {what}" if matcher else what), _VALUE_WIDTH)
    elif not (isinstance(value, str) and setting["key"].endswith(f".{value}")):
        text += f" = {wording.brief(value, _VALUE_WIDTH)}"
    if setting["overrides"]:
        text += paint(f"  (overrides {', '.join(setting['overrides'])})", "dim", sys.stdout)
    return f"{setting['scope']:<7}  {text}"


def _handler(handler: object, setting: ShownSetting) -> str:
    folder = sites.USUAL(os.path.dirname(setting["file"]), setting["scope"]).folder
    return command_line.gist(handler, "".join(setting["key"].split(".")[1:2]), folder)
