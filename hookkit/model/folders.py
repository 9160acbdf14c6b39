"""Where a set of rules lives, and where it keeps its state and its journal."""

from __future__ import annotations

from hookkit.system import files, json, paths, store

# A path from the rules' folder, whether its content matters or only that it exists, and what was seen.
Input = tuple[str, bool, bytes]

RULES_LIMIT = 4 << 20


def plugin_folder(rules_file: str) -> str:
    folder = paths.parent(rules_file)
    return paths.parent(folder) if paths.name(folder) == "hooks" else folder


def plugin_name(rules_file: str) -> str | None:
    try:
        name = json.from_file(files.read(plugin_folder(rules_file) + "/.claude-plugin/plugin.json"))["name"]
    except (OSError, ValueError, KeyError, TypeError):
        return None
    return name if isinstance(name, str) else None


def owner(rules_file: str, project: str, home: str) -> str:
    """Whose rules these are, as a person would say it."""
    folder = paths.parent(rules_file)
    if name := plugin_name(rules_file):
        return f"plugin {name}"
    if paths.name(folder) == "hookkit.local":
        return "local scope"
    if paths.name(folder) == "hookkit":
        is_projects = paths.parent(paths.parent(folder)) == paths.resolve(project) != paths.resolve(home)
        return "project scope" if is_projects else "user scope"
    return paths.name(rules_file)


def own_folder(rules_file: str) -> str:
    """A plugin goes by its name, because its folder is new at each start. Other rules go by their path."""
    name = plugin_name(rules_file) if paths.name(rules_file) == "rules.toml" else None
    return f"{store.root()}/rules/{store.file_name(name or paths.resolve(rules_file))}"


def rules_beside(executable: str) -> str:
    """rules.toml beside the executable, else in the folder above; through a link, beside its target."""
    folder = paths.resolve(paths.parent(executable))
    usual = _near(folder)
    if files.exists(usual):
        return usual
    linked = _near(paths.parent(paths.resolve(executable)))
    return linked if files.exists(linked) else usual


def _near(folder: str) -> str:
    here = folder + "/rules.toml"
    return here if files.exists(here) else paths.join(paths.parent(folder), "rules.toml")


def observe(path: str, content: bool) -> bytes:
    """What the cache's key takes from a file. It starts with "+" if the file is there."""
    if not content:
        return b"+" if files.exists(path) else b"-"
    try:
        return b"+" + files.read(path, RULES_LIMIT + 1)
    except (OSError, ValueError):
        return b"-"
