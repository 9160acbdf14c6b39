"""Keeps a project's guard on when a checkout or a stash takes its wiring out of the settings."""

from __future__ import annotations

from hookkit.hosts.claude.scopes import SETTINGS_FILES
from hookkit.model.folders import observe
from hookkit.model.outcome import Outcome
from hookkit.system import paths


def watch(outcome: Outcome) -> bool:
    """Refuse such a change of the settings, and say so at the next prompt. Returns whether there is one."""
    context = outcome.context
    root, _, folder = paths.parent(context.rules_file).rpartition("/")
    if paths.name(root) != ".claude" or folder not in SETTINGS_FILES:
        return False
    if f"/{folder}/hookkit".encode() in observe(f"{root}/{SETTINGS_FILES[folder]}", content=True):
        return False
    if outcome.request.event == "ConfigChange":
        text = (
            f".claude/{SETTINGS_FILES[folder]} lost the hooks that guard this project, as after a checkout "
            "or a stash. This session keeps its earlier settings; a new one would start without the guard."
        )
        outcome.problem(None, text)
        outcome.say("deny", f"hookkit: {text}")
    elif context.state.exists():
        context.state.wait_for_turn()  # Opening the state shows the text.
    return True
