"""Puts hookkit's entries into the host's files, and leaves everyone else's where they are."""

from __future__ import annotations

import contextlib
from collections.abc import Sequence

from hookkit.compiler.rules import Definition
from hookkit.errors import HookkitError
from hookkit.hosts.claude.events import EVENTS
from hookkit.hosts.claude.wiring import (
    command_line,
    entries,
    layout,
    manifest,
    mod_files,
    mod_use,
    neighbours,
)
from hookkit.hosts.site import Site
from hookkit.hosts.translation import qwen_manifest
from hookkit.system import disk, json
from hookkit.system.json import JsonObject
from hookkit.system.portable import os
from hookkit.system.settings_file import SettingsFile


class HookFiles(SettingsFile):
    """A site's hooks.json or settings, with the files of the newer events and the mod, and the manifest."""

    def __init__(self, site: Site) -> None:
        super().__init__(site.wiring)
        self._site = site
        self.manifest = SettingsFile(site.manifest)
        self.newer = {
            event: SettingsFile(carrier(site) + layout.own_file(event).removeprefix("."))
            for event in layout.NEWER_EVENTS
        }
        self.mod = mod_files.ModFiles(carrier(site))
        for file in (self, *self.newer.values()):
            _require_lists(file)
        if not site.scope:
            _require_no_other_wiring(site, self)

    def _beside(self) -> list[SettingsFile]:
        """The other files, each of which is there only if it holds something."""
        for_qwen = [] if self._site.scope else qwen_manifest.beside(self.manifest.data, self._site.root)
        return [*self.newer.values(), self.mod.listing, self.manifest, *for_qwen]

    def declared(self) -> list[object]:
        """The manifest's `hooks`: paths, or tables of hooks."""
        declared = self.manifest.data.get("hooks", [])
        return declared if isinstance(declared, list) else [declared]

    def has_other_mod(self) -> bool:
        """The host loads one module for each plugin, and neither of two."""
        own = layout.own_file(layout.MOD)
        names = [
            name for name in ("hooks/hooks.json", *self.declared()) if isinstance(name, str) and name != own
        ]
        return any(
            SettingsFile(os.path.join(carrier(self._site), name)).data.get("modules") for name in names
        )

    def hooks(self) -> JsonObject:
        """All that the newest host would load."""
        hooks = dict(self.data.get("hooks", {}))
        for event, file in self.newer.items():
            if layout.own_file(event) in self.declared():
                hooks[event] = [*hooks.get(event, []), *file.data.get("hooks", {}).get(event, [])]
        return hooks

    def summary(self) -> list[str]:
        hooks = self.hooks()
        return [
            f"{event} ({entries.without_other_agents(matcher)})" if matcher else event
            for event in hooks
            for matcher, _ in entries.our_handlers(hooks, event, self._site.folder)
        ] + ["the mod"] * bool(self.mod.script)

    def require_loadable(self) -> None:
        fatal = [str(self.refusal(text)) for is_fatal, text in neighbours.faults(self.data) if is_fatal]
        if fatal:
            raise HookkitError("\n".join(fatal))

    def contents(self) -> dict[str, bytes | None]:
        """What each file should hold. None if it should not be there."""
        beside = {file.path: file.encoded() if file.data else None for file in self._beside()}
        return {self.path: self.encoded(), self.mod.script_path: self.mod.script, **beside}

    def changed(self) -> bool:
        return super().changed() or self.mod.changed() or any(file.changed() for file in self._beside())

    def save(self) -> bool:
        changed = self.changed()
        self.mod.save_script()
        for file in self._beside():
            if file.data:
                file.save()
            elif file.changed():
                os.unlink(file.path)
        if self._site.scope:
            self._tidy_carrier(carrier(self._site))
        if super().changed():
            disk.save(self.path, self.encoded())
        return changed

    def _tidy_carrier(self, carrier: str) -> None:
        if self.manifest.data and self._site.scope == "local":
            disk.add_line(carrier + "/.gitignore", "*")
        elif not self.manifest.data and self.manifest.exists:
            with contextlib.suppress(FileNotFoundError):
                os.unlink(carrier + "/.gitignore")
            inner = (carrier + "/hooks", carrier + "/.claude-plugin")
            for folder in (*inner, carrier, os.path.dirname(carrier)):
                with contextlib.suppress(OSError):  # It holds something else too.
                    os.rmdir(folder)


def carrier(site: Site) -> str:
    return f"{site.root}/{layout.carrier(site.folder)}".removesuffix("/.")


def hooks_table(site: Site, rules: Sequence[Definition]) -> JsonObject:
    if site.scope == "local":
        locator = command_line.in_local_scope(disk.quoted(site.top), os.path.exists(site.top + "/.git"))
    else:
        locator = f"_hk={site.command()}"
    return entries.hooks_table(rules, locator, site.is_in_project)


def _require_lists(file: SettingsFile) -> None:
    hooks = file.data.get("hooks", {})
    if not isinstance(hooks, dict):
        raise file.refusal("`hooks` must be an object with a list for each event")
    for event, groups in hooks.items():
        if not isinstance(groups, list):
            raise file.refusal(f"`hooks.{event}` must be a list")


def _require_no_other_wiring(site: Site, found: HookFiles) -> None:
    """A manifest can hold hooks, or name more files of them. Were we there too, rules could act twice."""
    own = {os.path.realpath(file.path) for file in (found, *found.newer.values())}
    for entry in found.declared():
        file = SettingsFile(os.path.join(site.root, entry)) if isinstance(entry, str) else found.manifest
        table = entry if file is found.manifest else file.data
        hooks = table.get("hooks", table) if isinstance(table, dict) else {}
        wires_us = any(any(entries.our_handlers(hooks, event)) for event in EVENTS)
        if wires_us and os.path.realpath(file.path) not in own:
            raise file.refusal("this runs hookkit too; remove those entries, since hooks/hooks.json has them")


def rewired(site: Site, rules: Sequence[Definition] | None, with_mod: bool = True) -> HookFiles:
    """The site's wiring as these rules need it, not yet saved. With None, ours is taken out."""
    found = HookFiles(site)
    wanted = {} if rules is None else hooks_table(site, rules)
    for event, file in found.newer.items():
        put(file, {event: wanted.pop(event)} if event in wanted else {}, site.folder)
    put(found, wanted, site.folder)
    found.mod.put(with_mod and mod_use.is_of_use(rules or ()) and not found.has_other_mod())
    _declare(found, site)
    if not site.scope:
        found.data.setdefault("hooks", {})
        for file in (found, *found.newer.values()):
            file.bom = False  # The host loads no hooks file that has one.
    return found


def put(file: SettingsFile, wanted: JsonObject, folder: str) -> None:
    before, hooks = file.data.get("hooks", {}), {}
    for event in {**before, **wanted}:
        groups = before.get(event, [])
        if isinstance(groups, list):  # Some agents keep switches here too.
            groups = merged(groups, wanted.get(event, []), event, folder)
        if groups != [] or before[event] == []:
            hooks[event] = groups
    if hooks:
        file.data["hooks"] = hooks
    elif before:
        del file.data["hooks"]


def merged(groups: list[object], ours: list[object], event: str, folder: str) -> list[object]:
    found = []
    for group in groups:
        handlers = entries.handlers_of(group)
        others = [handler for handler in handlers if not command_line.is_ours(handler, event, folder)]
        if others or not handlers:
            found.append(group if others == handlers else {**json.table(group), "hooks": others})
        else:
            found += ours
            ours = []
    return found + ours


def _declare(found: HookFiles, site: Site) -> None:
    """Make the manifest name the files of the newer events and the mod, after whatever else it names."""
    files = {layout.own_file(event): file for event, file in found.newer.items()}
    files[layout.own_file(layout.MOD)] = found.mod.listing
    wanted = [name for name, file in files.items() if file.data]
    if not wanted and not any(name in found.declared() for name in files):
        return
    # Codex reads hooks.json unasked only if the manifest names no file. Claude Code loads it once either way.
    usual = [] if site.scope else ["./hooks/hooks.json"]
    entries = [entry for entry in found.declared() if entry not in (*usual, *files)]
    if wanted:
        entries += usual + wanted
    if entries:
        found.manifest.data = {**(found.manifest.data or _new_manifest(site)), "hooks": entries}
    elif site.scope:
        found.manifest.data = {}
    else:
        del found.manifest.data["hooks"]


def _new_manifest(site: Site) -> JsonObject:
    if not site.scope:
        return manifest.starter(site.root)
    return {
        "name": f"hookkit-{site.scope}-events",
        "version": "1.0.0",
        "description": "Hooks that older versions of Claude Code do not know, from `hookkit sync`",
        "author": {"name": "hookkit"},
    }
