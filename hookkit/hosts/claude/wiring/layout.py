"""Which file wires each event.

Over one event that it does not know, an older host drops a plugin's whole hooks file, or opens a dialog about
the settings. So each newer event has a file of its own, which a plugin's manifest names. A settings scope
keeps those files in a small plugin under `skills/`, where the host finds it without an install.
"""

from __future__ import annotations

from hookkit.hosts.claude.events import EVENTS
from hookkit.hosts.claude.scopes import SETTINGS_FILES

MANIFEST = ".claude-plugin/plugin.json"
MOD = "mod"  # It has a file like a newer event's, so that no other reader of hooks.json meets it.
MOD_SCRIPT = "hookkit.mod.js"
HOOK_EVENTS = {name: event for name, event in EVENTS.items() if not event.has("mod")}
NEWER_EVENTS = [name for name, event in EVENTS.items() if event.has("newer")]


def main_file(folder: str) -> str:
    """`folder` holds the bundle. This path and the next start at the folder above it."""
    return SETTINGS_FILES.get(folder, "hooks/hooks.json")


def carrier(folder: str) -> str:
    """The plugin that holds the newer events."""
    return f"skills/{folder.replace('.', '-')}-events" if folder in SETTINGS_FILES else "."


def mod_script(folder: str) -> str:
    return f"{carrier(folder)}/hooks/{MOD_SCRIPT}"


def own_file(event: str) -> str:
    """As the carrier's manifest names it."""
    return f"./hooks/hookkit.{event}.json"
