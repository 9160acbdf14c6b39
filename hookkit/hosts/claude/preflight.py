"""Finds what would keep the job's hooks from running, before the agent can act without them."""

from __future__ import annotations

from collections.abc import Iterator

from hookkit.errors import HookkitError
from hookkit.hosts.claude import settings
from hookkit.hosts.claude.transcript import rows
from hookkit.hosts.claude.wiring.site import ClaudeSite
from hookkit.system import disk, versions
from hookkit.system.json import JsonObject
from hookkit.system.portable import os
from hookkit.words.values import as_truth

OLDEST_HOST = "2.1.235"  # On 2.1.128 the rules act, but the session cannot be followed or ended.
_SWITCHES = ("CLAUDE_CODE_SIMPLE", "CLAUDE_CODE_SAFE_MODE")  # What --bare and --safe-mode set.


def require_hooks(argv: list[str]) -> None:
    """Raises HookkitError if the host, started with `argv`, would not do what the job's rules need."""
    version = versions.version_of(argv[0], "--version")
    if version and versions.numbers(version) < versions.numbers(OLDEST_HOST):
        raise HookkitError(
            f"`auto` needs Claude Code {OLDEST_HOST} or later, not {version}; run `claude update`"
        )
    causes = {name: f"{name} is set" for name in _SWITCHES if as_truth(os.environ.get(name))}
    for source, values, is_managed in _settings(argv):
        for key in ["disableAllHooks"] + ["allowManagedHooksOnly"] * is_managed:
            if key in values:
                causes[key] = f"{source} has `{key}`" if values[key] is True else ""
    if cause := next(filter(None, causes.values()), ""):
        raise HookkitError(f"{cause}, so no rule would act and the session could not end")


def _settings(argv: list[str]) -> Iterator[tuple[str, JsonObject, bool]]:
    """Each source's name and settings, and whether it is a policy. A later one overrides an earlier."""
    wanted = _value("--setting-sources", argv)
    for scope in ClaudeSite.all_scopes():
        if wanted is None or scope.scope in wanted:
            yield disk.shown(scope.wiring), settings.read(scope.wiring), False
    if given := _value("--settings", argv):
        yield "--settings", rows.decode(os.fsencode(given)) or settings.read(given), False
    for path in settings.managed_files():
        yield (
            "your organization's policy" if "remote-" in os.path.basename(path) else path,
            settings.read(path),
            True,
        )


def _value(option: str, argv: list[str]) -> str | None:
    found = None
    for argument, following in zip(argv, [*argv[1:], ""]):
        name, equals, value = argument.partition("=")
        if name == option:
            found = value if equals else following
    return found
