"""The project's guards, which a job must not lose by a checkout or a stash."""

from __future__ import annotations

from hookkit.errors import HookkitError
from hookkit.hosts.claude.wiring import entries, wire
from hookkit.hosts.claude.wiring.site import ClaudeSite
from hookkit.hosts.site import Site
from hookkit.system import disk, git
from hookkit.system.portable import os


class Guards:
    """Judged only between turns, since one command may stash a guard and bring it back."""

    def __init__(self) -> None:
        scopes = [site for site in ClaudeSite.all_scopes() if site.is_in_project]
        if repository := git.ask(".", "rev-parse", "--show-toplevel"):
            scopes.append(ClaudeSite(repository + "/.claude", "local"))
        self._sites = list(filter(_guards, scopes))

    def loss(self) -> str | None:
        for site in self._sites:
            if not _guards(site):
                folder = disk.shown(os.path.dirname(site.bundle))
                return f"the project's guard in {folder} was taken away, as by a checkout or a stash"
        return None


def _guards(site: Site) -> bool:
    try:
        hooks = wire.HookFiles(site).data.get("hooks", {})
    except (HookkitError, OSError):
        return False
    handlers = (handler for event in hooks for _, handler in entries.our_handlers(hooks, event, site.folder))
    is_wired = any(handler.get("onFailure") == "block" for handler in handlers)
    return is_wired and all(map(os.path.isfile, (site.bundle, site.rules)))
