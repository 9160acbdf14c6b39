"""The project's guards, which a job must not lose by a checkout or a stash."""

from __future__ import annotations

import os

from hookkit.errors import HookkitError
from hookkit.hosts.claude.wiring import entries, site, wire
from hookkit.system import disk, git


class Guards:
    """Judged only between turns, since one command may stash a guard and bring it back."""

    def __init__(self) -> None:
        places = [place for place in site.all_scopes(".") if place.is_in_project]
        if repository := git.ask(".", "rev-parse", "--show-toplevel"):
            places.append(site.Site(repository + "/.claude", "local"))
        self._places = list(filter(_guards, places))

    def loss(self) -> str | None:
        for place in self._places:
            if not _guards(place):
                folder = disk.shown(os.path.dirname(place.bundle))
                return f"the project's guard in {folder} was taken away, as by a checkout or a stash"
        return None


def _guards(place: site.Site) -> bool:
    try:
        hooks = wire.read(place).data.get("hooks", {})
    except (HookkitError, OSError):
        return False
    handlers = (handler for event in hooks for _, handler in entries.our_handlers(hooks, event, place.folder))
    is_wired = any(handler.get("onFailure") == "block" for handler in handlers)
    return is_wired and all(map(os.path.isfile, (place.bundle, place.rules)))
