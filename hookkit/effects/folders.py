"""Where one set of rules keeps its state, its journal and its data."""

from __future__ import annotations

from hookkit.lean import env, files, json, paths, store

_known: dict[str, str] = {}


def plugin_folder(rules_file: str) -> str:
    folder = paths.parent(rules_file)
    return paths.parent(folder) if paths.name(folder) == "hooks" else folder


def plugin_name(rules_file: str) -> str | None:
    try:
        name = json.from_file(files.read(plugin_folder(rules_file) + "/.claude-plugin/plugin.json"))["name"]
    except (OSError, ValueError, KeyError, TypeError):
        return None
    return name if isinstance(name, str) else None


def own_folder(rules_file: str) -> str:
    """A plugin goes by its name, because its folder is new at each start. Other rules go by their path."""
    if rules_file not in _known:
        name = plugin_name(rules_file) if paths.name(rules_file) == "rules.toml" else None
        _known[rules_file] = f"{store.root()}/rules/{store.file_name(name or paths.resolve(rules_file))}"
    return _known[rules_file]


def data_folder(rules_file: str) -> str:
    return env.get("CLAUDE_PLUGIN_DATA") or own_folder(rules_file) + "/data"
