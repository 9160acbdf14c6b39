"""Copies or moves one setting between files. The target is written first, so nothing is ever in neither."""

from __future__ import annotations

import copy
import re

from hookkit.authoring import wording
from hookkit.authoring.install import setup
from hookkit.authoring.pack import leaks
from hookkit.authoring.settings import keys
from hookkit.compiler import suggest
from hookkit.errors import HookkitError
from hookkit.hosts import sites
from hookkit.hosts.site import SCOPES, Site
from hookkit.system import disk, files, json
from hookkit.system.json import JsonObject
from hookkit.system.portable import os
from hookkit.system.settings_file import SettingsFile
from hookkit.system.terminal import one_line

_FROM_THE_FILE = r'"((?:Read|Edit|Write)\(/(?!/)[^"]*)"'


def site_named(name: str) -> Site:
    """A scope here, or another project as `DIR`, `DIR:project` or `DIR:local`."""
    if name in SCOPES:
        here = sites.USUAL.scopes_in_force(sites.USUAL.project_here())
        existing = [site for site in here if site.scope == name and os.path.exists(site.wiring)]
        return existing[-1] if existing else sites.USUAL.of_scope(name, sites.USUAL.project_here())
    folder, _, scope = name.rpartition(":")
    if scope not in SCOPES[1:]:
        folder, scope = name, "project"
    if not os.path.isdir(os.path.expanduser(folder)):
        raise HookkitError(f"`{name}` is not user, project or local, nor a project's folder or FOLDER:local")
    return sites.USUAL.of_scope(scope, os.path.expanduser(folder))


def carry(key: str, origin: Site, destination: Site, is_move: bool) -> str:
    if origin.shares_wiring(destination):
        raise HookkitError(f"--from and --to are the same file, {disk.shown(origin.wiring)}")
    source, target = SettingsFile(origin.wiring), SettingsFile(destination.wiring)
    node = _find(key, source)
    part = _alone(node)
    _require_portable(part, origin, destination)
    _merge(target.data, part, "", target)
    if is_move:
        disk.require_writable(source.path)
        _remove(node, source.data)
    if not target.exists and destination.scope != "project":
        files.replace(os.path.realpath(target.path), b"")  # A private file, since settings can hold keys.
    if destination.scope == "local":
        setup.hide_from_git(destination, target.path)
    was_added = target.save()
    source.save()
    if not (is_move or was_added):
        return one_line(f"{disk.shown(target.path)} already has {key}")
    verb = "moved" if is_move else "copied"
    return one_line(f"{verb} {key} from {disk.shown(source.path)} to {disk.shown(target.path)}")


def _find(key: str, source: SettingsFile) -> keys.Node:
    everything = list(keys.nodes(source.data))
    found = [node for node in everything if node.key == key]
    if not found:
        close = suggest.nearest(key, [str(wording.redacted(node.key)) for node in everything])
        advice = f"did you mean `{close}`?" if close else "`hookkit settings` shows each key and its scope"
        raise source.refusal(one_line(f"there is no `{key}`; {advice}"))
    if any(node.value != found[0].value for node in found):
        raise source.refusal(one_line(f"`{key}` names more than one setting; name the table that holds it"))
    return found[0]


def _alone(node: keys.Node) -> JsonObject:
    """Settings that hold nothing else."""
    value = copy.deepcopy(node.value)
    for step in reversed(node.steps):
        value = [value] if isinstance(step, int) else {step: value}
    return json.table(value)


def _require_portable(part: JsonObject, origin: Site, destination: Site) -> None:
    if any(map(origin.is_ours, origin.hooks_in(part))):
        raise HookkitError(
            f"that holds hookkit's wiring, which works only in its scope; use {destination.remedy('init')}"
        )
    anchored = re.search(_FROM_THE_FILE, json.dumps(part.get("permissions")))
    if anchored and "user" in (origin.scope, destination.scope):
        raise HookkitError(
            one_line(
                f"`{anchored[1]}` starts at its settings file's place; write its path with `//`, `~/` or `./`"
            )
        )
    if destination.scope == "project" and leaks.find("settings.json", json.dumps(part).encode()):
        raise HookkitError("that seems to hold a secret, and a project's settings are shared; use `local`")


def _merge(into: JsonObject, part: JsonObject, prefix: str, target: SettingsFile) -> None:
    for name, value in part.items():
        there = into.setdefault(name, value)
        if there is value:
            continue
        if isinstance(there, dict) and isinstance(value, dict):
            _merge(there, value, f"{prefix}{name}.", target)
        elif isinstance(there, list) and isinstance(value, list):
            there += [entry for entry in value if entry not in there]
        elif there != value or isinstance(there, bool) != isinstance(value, bool):
            raise target.refusal(
                one_line(f"`{prefix}{name}` has another value there, so nothing was changed")
            )


def _remove(node: keys.Node, data: JsonObject) -> None:
    names = [step for step in node.steps if isinstance(step, str)]
    for name in names[:-1]:
        data = data[name]
    if node.is_entry:
        data[names[-1]] = [entry for entry in data[names[-1]] if entry != node.value]
    else:
        del data[names[-1]]
