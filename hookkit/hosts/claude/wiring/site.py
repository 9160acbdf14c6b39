"""Claude Code's plugins and settings scopes."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from hookkit.compiler.rules import Definition
from hookkit.errors import HookkitError, describe
from hookkit.hosts.claude import settings
from hookkit.hosts.claude.events import OLDEST_HOST
from hookkit.hosts.claude.wiring import command_line, faults, layout, wire
from hookkit.hosts.site import Check, Fault, Hook, Site
from hookkit.system import disk
from hookkit.system.json import JsonObject
from hookkit.system.settings_file import SettingsFile
from hookkit.system.versions import numbers, version_of

_COMPLETE_HOST = "2.1.358"  # The first that is known to have every event.


class ClaudeSite(Site):
    settings_folder = ".claude"
    plugin_mark = ".claude-plugin"
    folder_variable = "CLAUDE_CONFIG_DIR"

    def __init__(self, root: str, scope: str = "") -> None:
        super().__init__(root, scope)
        self.wiring = f"{root}/{layout.main_file(self.folder)}"
        self.manifest = f"{wire.carrier(self)}/{layout.MANIFEST}"

    def command(self) -> str:
        if not self.scope:
            return '"${CLAUDE_PLUGIN_ROOT}/hooks/hookkit"'
        if self.scope == "project":
            return '"$CLAUDE_PROJECT_DIR/.claude/hookkit/hookkit"'
        return disk.quoted(self.bundle)

    def read(self) -> wire.HookFiles:
        return wire.HookFiles(self)

    def rewired(self, rules: Sequence[Definition] | None) -> wire.HookFiles:
        return wire.rewired(self, rules)

    def faults(self, rules: Sequence[Definition] | None, as_synced: bool) -> Iterator[Fault]:
        return faults.of_site(self, rules, as_synced)

    def hooks_in(self, data: JsonObject) -> Iterator[Hook]:
        try:
            for event, groups in data.get("hooks", {}).items():
                for group in groups:
                    matcher = group.get("matcher", "")
                    for hook in group.get("hooks", []):
                        yield {
                            "scope": self.scope,
                            "file": self.wiring,
                            "event": event,
                            "matcher": matcher,
                            "hook": hook,
                        }
        except (AttributeError, TypeError):
            raise HookkitError(f"{self.wiring}: `hooks` is not in the form that the host reads") from None

    def is_ours(self, hook: Hook) -> bool:
        return command_line.is_ours(hook["hook"], hook["event"], self.folder)

    @classmethod
    def plugins(cls, project: str) -> list[Site]:
        settings_files = [site.wiring for site in cls.scopes_in_force(project)]
        return [cls(folder) for folder in settings.enabled_plugins(settings_files, project)]

    @classmethod
    def known_projects(cls) -> list[str]:
        return settings.known_projects()

    @classmethod
    def checks(cls) -> Iterator[Check]:
        yield _host()
        yield from _settings([site.wiring for site in cls.all_scopes()])


def _host() -> Check:
    version = version_of("claude", "--version")
    if not version:
        return Check(
            "warning", "claude", "`claude --version` does not run", "Install Claude Code, and put it on PATH."
        )
    if numbers(version) < numbers(OLDEST_HOST):
        text = f"{version} is older than {OLDEST_HOST}, the oldest that hookkit supports, so rules may be off"
        return Check("error", "claude", text, "Run `claude update`.")
    if numbers(version) < numbers(_COMPLETE_HOST):
        text = f"{version} may lack newer events, such as the one for shell commands in a skill's text"
        return Check("warning", "claude", text, "Run `claude update`.")
    return Check("ok", "claude", version)


def _settings(paths: list[str]) -> Iterator[Check]:
    """The last of the three files that sets `disableAllHooks` decides."""
    disabled_in = ""
    for path in paths:
        try:
            data = SettingsFile(path).data
        except (HookkitError, OSError) as error:
            yield Check("error", "settings", describe(error), "Mend the file: its hooks may not be running.")
        else:
            if "disableAllHooks" in data:
                disabled_in = disk.shown(path) if data["disableAllHooks"] else ""
    if disabled_in:
        yield Check("error", "settings", f"{disabled_in} turns every hook off", "Remove `disableAllHooks`.")
