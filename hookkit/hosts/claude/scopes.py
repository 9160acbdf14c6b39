"""Where rules live outside a plugin."""

from __future__ import annotations

from hookkit.inspect.workspace import projects
from hookkit.system import env, paths

# The bundle and its rules share a folder, whose name says which settings file beside it wires them.
SETTINGS_FILES = {"hookkit": "settings.json", "hookkit.local": "settings.local.json"}


def config_folder() -> str:
    """Where the host keeps settings, sessions and transcripts."""
    return paths.canonical(env.get("CLAUDE_CONFIG_DIR") or env.home() + "/.claude")


def project_of(scope_folder: str, started_in: str) -> str:
    """The project of the rules in `.claude/hookkit` or the like. The user's own rules have none."""
    if paths.name(scope_folder) not in SETTINGS_FILES:
        return started_in
    settings = paths.parent(scope_folder)
    is_shared = paths.name(scope_folder) == "hookkit"
    if settings == started_in + "/.claude":
        return started_in
    if is_shared and any(
        projects.is_same(settings, user) for user in (config_folder(), env.home() + "/.claude")
    ):
        return started_in
    for above in projects.upwards(started_in):
        if projects.is_same(above + "/.claude", settings):
            return above
    return paths.parent(settings) if paths.name(settings) == ".claude" else started_in
