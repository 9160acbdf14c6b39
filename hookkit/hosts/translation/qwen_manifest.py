"""Qwen runs no hooks at all of a plugin whose manifest lists hook files. It prefers a manifest of its own."""

from __future__ import annotations

from hookkit.errors import HookkitError
from hookkit.system import disk, git_ignores, json
from hookkit.system.portable import os
from hookkit.system.settings_file import SettingsFile

NAME = "qwen-extension.json"
_MARK = {"writtenBy": "hookkit sync"}
_COPIED = ("name", "version", "description", "lspServers")


def beside(manifest: json.JsonObject, root: str) -> list[SettingsFile]:
    """The file as it should be, not yet saved. None if the author has their own."""
    file = SettingsFile(f"{root}/{NAME}")
    if file.exists and not _MARK.items() <= file.data.items():
        return []
    file.data = _fitting(manifest, root)
    return [file]


def _fitting(manifest: json.JsonObject, root: str) -> json.JsonObject:
    """Empty if Qwen can use the plugin's own manifest."""
    if not isinstance(manifest.get("hooks"), list):
        return {}
    found = {key: manifest[key] for key in _COPIED if key in manifest}
    servers = manifest.get("mcpServers", ".mcp.json")
    if isinstance(servers, str):
        servers = _shipped_servers(os.path.normpath(f"{root}/{servers}"), root)
    if servers := {name: _server(json.table(server)) for name, server in json.table(servers).items()}:
        found["mcpServers"] = servers
    return {**found, **_MARK}


def _shipped_servers(path: str, root: str) -> object:
    """A file that stays with the author may hold secrets, so nothing is copied from it."""
    try:
        listed = SettingsFile(path).data
        if not listed or os.path.islink(path) or not disk.inside(path, root):
            return None
        if git_ignores.may_be_ignored(path, root):
            return None
    except (HookkitError, OSError):
        return None
    return listed.get("mcpServers", listed)


def _server(server: json.JsonObject) -> json.JsonObject:
    address = "httpUrl" if server.get("type") == "http" else "url"
    return {address if key == "url" else key: value for key, value in server.items() if key != "type"}
