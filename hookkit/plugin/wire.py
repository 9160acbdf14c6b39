"""Puts hookkit's entries into a hooks table, and leaves everyone else's where they are."""

from __future__ import annotations

import os

from hookkit.compiler import wiring
from hookkit.errors import HookkitError
from hookkit.language.events import EVENTS
from hookkit.plugin import neighbours
from hookkit.plugin.settings_file import SettingsFile

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

    from hookkit.compiler.rules import Rule
    from hookkit.plugin.site import Site


def read(site: Site) -> SettingsFile:
    """The file that wires the site. Raises if entries cannot be added to it."""
    file = SettingsFile(site.wiring)
    hooks = file.data.get("hooks", {})
    if not isinstance(hooks, dict):
        raise file.refusal("`hooks` must be an object with a list for each event")
    for event, groups in hooks.items():
        if not isinstance(groups, list):
            raise file.refusal(f"`hooks.{event}` must be a list")
    if not site.scope:
        _require_no_other_wiring(site)
    return file


def _require_no_other_wiring(site: Site) -> None:
    """A manifest can hold hooks, or name more files of them. Were we there too, rules could act twice."""
    manifest = SettingsFile(site.manifest)
    declared = manifest.data.get("hooks", [])
    for entry in declared if isinstance(declared, list) else [declared]:
        file = SettingsFile(os.path.join(site.root, entry)) if isinstance(entry, str) else manifest
        table = entry if file is manifest else file.data
        hooks = table.get("hooks", table) if isinstance(table, dict) else {}
        wires_us = any(any(wiring.our_handlers(hooks, event)) for event in EVENTS)
        if wires_us and os.path.realpath(file.path) != os.path.realpath(site.wiring):
            raise file.refusal("this runs hookkit too; remove those entries, since hooks/hooks.json has them")


def rewired(site: Site, rules: Sequence[Rule]) -> SettingsFile:
    """The site's wiring as these rules need it, not yet saved. With no rules, ours is taken out."""
    file = read(site)
    before, wanted = file.data.get("hooks", {}), wiring.hooks_table(rules, site.command())
    hooks = {}
    for event in {**before, **wanted}:
        groups = _merged(before.get(event, []), wanted.get(event, []), event, site.folder)
        if groups or before[event] == []:
            hooks[event] = groups
    if hooks or not site.scope:
        file.data["hooks"] = hooks
    elif before:
        del file.data["hooks"]
    if not site.scope:
        file.bom = False  # The host loads no hooks.json that has one.
    return file


def _merged(groups: list[Any], ours: list[Any], event: str, folder: str) -> list[Any]:
    merged = []
    for group in groups:
        handlers = group.get("hooks") if isinstance(group, dict) else None
        handlers = handlers if isinstance(handlers, list) else []
        others = [handler for handler in handlers if not wiring.is_ours(handler, event, folder)]
        if others or not handlers:
            merged.append(group if others == handlers else {**group, "hooks": others})
        else:
            merged += ours
            ours = []
    return merged + ours


def require_loadable(file: SettingsFile) -> None:
    fatal = [str(file.refusal(text)) for is_fatal, text in neighbours.faults(file.data) if is_fatal]
    if fatal:
        raise HookkitError("\n".join(fatal))


def summary(site: Site, file: SettingsFile) -> list[str]:
    """Each event that runs hookkit, with its tools."""
    hooks = file.data.get("hooks", {})
    return [
        f"{event} ({matcher})" if matcher else event
        for event in hooks
        for matcher, _ in wiring.our_handlers(hooks, event, site.folder)
    ]
