"""Whether the wiring beside the rules still runs them. A plan carries the answer to each call."""

from __future__ import annotations

from hookkit.compiler.rules import Ruleset
from hookkit.hosts.claude.events import EVENTS
from hookkit.hosts.claude.scopes import SETTINGS_FILES
from hookkit.hosts.claude.wiring import entries, layout, mod_use
from hookkit.system import json, paths


def unwired(ruleset: Ruleset) -> tuple[str, list[str]]:
    """What the wiring lacks, and the events that it has. Rules that are installed nowhere are not judged."""
    folder = paths.name(paths.parent(ruleset.file))
    places = [(".." if folder == "hooks" else ".", "hooks")]
    if folder in SETTINGS_FILES:
        places.append(("..", folder))
    for root, home in places if paths.name(ruleset.file) == "rules.toml" else ():
        # Each call repeats these looks, so a newer event's file is not read.
        wanted = {
            event: need
            for event, need in entries.needs(ruleset.rules).items()
            if event not in layout.NEWER_EVENTS
            or _look(ruleset, f"{root}/{layout.carrier(home)}/{layout.own_file(event)}", False) is None
        }
        name = layout.main_file(home)
        try:
            hooks = json.from_file(_look(ruleset, f"{root}/{name}", True) or b"{}")["hooks"]
        except (ValueError, KeyError, TypeError):
            continue
        wired = [event for event in EVENTS if any(entries.our_handlers(hooks, event, home))]
        gaps = entries.unmet(wanted, hooks, home)
        if (
            mod_use.is_needed(ruleset.rules)
            and _look(ruleset, f"{root}/{layout.mod_script(home)}", False) is None
        ):
            gaps.append(mod_use.MISSING)
        if wired and gaps:
            return f"{paths.name(name)} no longer covers the rules: {'; '.join(gaps)}", wired
    return "", []


def _look(ruleset: Ruleset, path: str, content: bool) -> bytes | None:
    short = "/".join(name for name in path.split("/") if name != ".")
    return ruleset.sources.look(short.removeprefix("../hooks/"), content)
