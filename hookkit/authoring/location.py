"""Which rules a command acts on."""

from __future__ import annotations

import shlex
import sys

from hookkit.errors import HookkitError
from hookkit.hosts import sites
from hookkit.hosts.site import Site
from hookkit.model import folders
from hookkit.system import disk
from hookkit.system.portable import os


def scope_site(scope: str, project: str | None) -> Site:
    if project and scope == "user":
        raise HookkitError(
            f"`--scope user` takes no folder; {sites.USUAL.folder_variable} moves the user's settings"
        )
    if project and not os.path.isdir(project):
        raise HookkitError(f"there is no folder {project}")
    return sites.USUAL.of_scope(scope, project or ".")


def own_rules() -> str | None:
    """The rules of the plugin or settings scope that the running executable is in."""
    for executable in (os.path.abspath(sys.argv[0]), os.path.realpath(sys.argv[0])):
        folder = os.path.dirname(executable)
        if os.path.basename(folder) in ("hooks", "hookkit", "hookkit.local"):
            found = folders.rules_beside(executable)
            if os.path.exists(found) or os.path.isdir(os.path.join(folder, "..", sites.USUAL.plugin_mark)):
                return found
    return None


def own_site() -> Site | None:
    own = own_rules()
    return sites.of_rules(own) if own else None


def find_rules(path: str | None) -> str:
    """The absolute path of the rules in `path`; without one, this executable's, else the current folder's."""
    if path is None and (own := own_rules()):
        return own
    given = os.path.abspath(path or ".")
    if os.path.isfile(given):
        return os.path.join(os.path.realpath(os.path.dirname(given)), os.path.basename(given))
    if not os.path.isdir(given):
        raise HookkitError(f"there is no file or folder {disk.whole(given)}")
    found = rules_in(given)
    if len(found) > 1:
        choices = " or ".join(f"`--rules {shlex.quote(disk.shown(os.path.dirname(one)))}`" for one in found)
        raise HookkitError(f"there are both project and local rules; choose with {choices}")
    if not found:
        raise HookkitError(f"there is no rules.toml in {disk.whole(given)}; {_other_rules()}")
    return found[0]


def rules_in(folder: str) -> list[str]:
    """The rules of the plugin in `folder`, else those of its project and local settings."""

    def existing(*inner: str) -> list[str]:
        paths = (os.path.realpath(f"{folder}/{name}") + "/rules.toml" for name in inner)
        return list(filter(os.path.exists, dict.fromkeys(paths)))

    kinds = sites.KINDS.values()
    scopes = [f"{kind.settings_folder}/{name}" for kind in kinds for name in ("hookkit", "hookkit.local")]
    # The executable looks in `hooks` first.
    return existing("hooks", ".")[:1] or existing(*scopes)


def _other_rules() -> str:
    user = sites.USUAL.of_scope("user", ".").rules
    if os.path.exists(user):
        return f"for your user rules, add `--rules {shlex.quote(disk.whole(os.path.dirname(user)))}`"
    return "name a plugin, or start with `hookkit init DIR` or `hookkit init --scope local`"
