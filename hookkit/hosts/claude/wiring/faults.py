"""What is wrong with a site's manifest and wiring."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from hookkit.compiler.rules import Definition
from hookkit.hosts.claude.wiring import (
    command_line,
    entries,
    layout,
    manifest,
    mod_files,
    mod_use,
    neighbours,
    wire,
)
from hookkit.hosts.site import Fault, Site
from hookkit.system.json import JsonObject
from hookkit.system.settings_file import SettingsFile


def of_site(site: Site, rules: Sequence[Definition] | None, as_synced: bool) -> Iterator[Fault]:
    if not site.scope and (described := SettingsFile(site.manifest)).exists:
        yield from ((described.path, text, True) for text in manifest.faults(described.data))
    file = wire.rewired(site, rules) if as_synced and rules is not None else wire.HookFiles(site)
    yield from ((file.path, text, is_fatal) for is_fatal, text in neighbours.faults(file.data))
    if rules is not None:
        if mod_use.is_needed(rules) and file.has_other_mod():
            yield file.path, "the rules need hookkit's mod, and a plugin can have only one in `modules`", True
        for text, is_error in (*_of_our_entries(site, file, rules), *_of_the_mod(file, rules)):
            yield file.path, f"{text}; run {site.remedy('sync')}", is_error


def _of_our_entries(
    site: Site, file: wire.HookFiles, rules: Sequence[Definition]
) -> Iterator[tuple[str, bool]]:
    hooks, wanted = file.hooks(), wire.hooks_table(site, rules)
    gaps = entries.gaps(rules, hooks, site.folder)
    if any(one.bom for one in (file, *file.newer.values())) and not site.scope:
        gaps.append("the file starts with a byte order mark, so Claude Code does not load it")
    in_main_file = (
        entries.our_handlers(file.data.get("hooks"), new, site.folder) for new in layout.NEWER_EVENTS
    )
    is_outdated = any(map(any, in_main_file))
    for event in {**hooks, **wanted}:
        handlers = [handler for _, handler in entries.our_handlers(hooks, event, site.folder)]
        if event in wanted:
            is_outdated |= not handlers
            for handler in handlers:
                gaps += _handler_faults(handler, wanted[event][0]["hooks"][0], event, site)
                is_outdated |= _is_plain(handler, event, site)
        elif handlers:
            yield f"no rule needs {event}", False
    yield from ((gap, True) for gap in dict.fromkeys(gaps))
    if is_outdated and not gaps:
        yield "the wiring is of an older form, which can leave rules off", False


def _of_the_mod(file: wire.HookFiles, rules: Sequence[Definition]) -> Iterator[tuple[str, bool]]:
    if file.mod.script and file.mod.listing.data and layout.own_file(layout.MOD) in file.declared():
        if file.mod.script != mod_files.script():
            yield f"{layout.MOD_SCRIPT} is not the one that this hookkit writes", True
    elif mod_use.is_of_use(rules) and not file.has_other_mod():
        is_needed = mod_use.is_needed(rules)
        yield mod_use.MISSING + ("" if is_needed else ", so only tmux can reach the session"), is_needed


def _is_plain(handler: JsonObject, event: str, site: Site) -> bool:
    """Whether it runs the executable and no more, which works while nothing is amiss."""
    survives_spaces = bool(handler.get("args")) or str(handler.get("command")).startswith('"')
    return survives_spaces and _bare(command_line.text_of(handler)) == _bare(f"{site.command()} {event}")


def _handler_faults(handler: JsonObject, right: JsonObject, event: str, site: Site) -> Iterator[str]:
    is_right = command_line.same_but_for_a_move(command_line.text_of(handler), right["command"])
    if not is_right and not _is_plain(handler, event, site):
        yield f"{event} should run {site.command()} by another command line"
    if "onFailure" in right and handler.get("onFailure") != "block":
        yield f'{event} lacks "onFailure": "block", so a hook that fails lets the call through'
    for key in ("async", "if", "once"):
        if handler.get(key):
            yield f"{event} has `{key}`, which keeps the rules from answering every call"


def _bare(command: str) -> str:
    return command.translate(dict.fromkeys(b'"{}'))
