"""Claude Code's settings files, the projects that it knows, and the plugins that it loads."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from hookkit.hosts.claude import scopes
from hookkit.hosts.claude.wiring.layout import MANIFEST
from hookkit.system import env, files, json
from hookkit.system.json import JsonObject
from hookkit.system.portable import glob, os

_MANAGED = ("/etc/claude-code", "/Library/Application Support/ClaudeCode")


def read(path: str) -> JsonObject:
    """Empty if it cannot be read, which the host reports."""
    try:
        return json.table(json.from_file(files.read(path)))
    except (OSError, ValueError):
        return {}


def managed_files() -> Iterator[str]:
    """An organization's policies, which override every scope. A later one overrides an earlier."""
    for folder in _MANAGED:
        yield f"{folder}/managed-settings.json"
        yield from sorted(glob.glob(f"{folder}/managed-settings.d/*.json"))
    yield scopes.config_folder() + "/remote-settings.json"


def known_projects() -> list[str]:
    record = read(f"{env.get('CLAUDE_CONFIG_DIR') or env.home()}/.claude.json")
    return sorted(filter(os.path.isdir, json.table(record.get("projects"))))


def merged(settings_files: Sequence[str]) -> JsonObject:
    """The strongest value of each key, and of each name in a table, given the files, weakest first."""
    found: JsonObject = {}
    for path in (*settings_files, *managed_files()):
        for key, value in read(path).items():
            found[key] = json.table(found.get(key)) | value if isinstance(value, dict) else value
    return found


def enabled_plugins(settings_files: Sequence[str], project: str) -> Iterator[str]:
    """The folder of each plugin that a session in `project` loads, given its settings, weakest first."""
    switches = json.table(merged(settings_files).get("enabledPlugins"))
    yield from filter(None, (_folder_of(name, project) for name, is_on in switches.items() if is_on))
    for above in dict.fromkeys(map(os.path.dirname, settings_files)):
        for manifest in sorted(glob.glob(f"{glob.escape(above)}/skills/*/{MANIFEST}")):
            if switches.get(f"{read(manifest).get('name')}@skills-dir", True):
                yield manifest.removesuffix("/" + MANIFEST)


def _folder_of(plugin: str, project: str) -> str:
    """A marketplace in a local folder is read in place. Any other's plugins are copies."""
    name, _, market = plugin.rpartition("@")
    records = scopes.config_folder() + "/plugins"
    known = json.table(read(records + "/known_marketplaces.json").get(market))
    if json.table(known.get("source")).get("source") == "directory":
        folder = json.text(known.get("installLocation"))
        for entry in map(
            json.table, json.listed(read(folder + "/.claude-plugin/marketplace.json").get("plugins"))
        ):
            if entry.get("name") == name and (source := json.text(entry.get("source"))):
                return os.path.normpath(os.path.join(folder, source))
    installed = json.table(read(records + "/installed_plugins.json").get("plugins"))
    copies = [json.table(copy) for copy in json.listed(installed.get(plugin))]
    copies.sort(key=lambda copy: (copy.get("projectPath") != project, copy.get("scope") != "user"))
    return json.text(copies[0].get("installPath")) if copies else ""
