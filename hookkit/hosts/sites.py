"""The sites of every host."""

from __future__ import annotations

from hookkit.errors import HookkitError
from hookkit.hosts.claude.wiring.site import ClaudeSite
from hookkit.hosts.site import Site
from hookkit.system import disk

USUAL: type[Site] = ClaudeSite
KINDS: dict[str, type[Site]] = {"claude": ClaudeSite}


def all_scopes(project: str = ".") -> list[Site]:
    return [site for kind in KINDS.values() for site in kind.all_scopes(project)]


def of_rules(rules_file: str) -> Site | None:
    return next(filter(None, (kind.of_rules(rules_file) for kind in KINDS.values())), None)


def required(rules_file: str) -> Site:
    site = of_rules(rules_file)
    if site is None:
        raise HookkitError(
            f"no hook reads {disk.shown(rules_file)}: it is not the rules.toml of a plugin or a settings "
            "scope; make one with `hookkit init`"
        )
    return site
