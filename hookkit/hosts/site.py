"""Where a set of rules is installed: in a plugin, or beside a settings file. Each host has a subclass."""

from __future__ import annotations

import shlex
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple, Protocol, TypedDict

from hookkit.compiler.rules import Definition
from hookkit.errors import HookkitError
from hookkit.inspect.workspace import projects
from hookkit.system import disk, env
from hookkit.system.json import JsonObject
from hookkit.system.portable import os
from hookkit.system.settings_file import SettingsFile

SCOPES = ("user", "project", "local")
SCHEMA = "rules.schema.json"
Fault = tuple[str, str, bool]  # The file, what is wrong with it, and whether that is an error.


class Check(NamedTuple):
    """One line of `doctor`."""

    status: Literal["ok", "warning", "error"]
    subject: str
    text: str
    remedy: str = ""


class Hook(TypedDict):
    """One entry of a settings file, ours or not."""

    scope: str
    file: str
    event: str
    matcher: object
    hook: object


class Wiring(Protocol):
    """The host's files that run hookkit, as they are or as they should be."""

    path: str

    def summary(self) -> list[str]:
        """Each event that runs hookkit, with its tools."""

    def save(self) -> bool:
        """Returns whether anything changed."""

    def require_loadable(self) -> None:
        """Raises if someone else's entry keeps the host from loading ours."""


class Site(ABC):
    """`root` is the plugin, or the folder of the settings file. `scope` is "" for a plugin."""

    settings_folder: str  # Its name in a project, and in the home folder.
    plugin_mark: str  # What a plugin's folder holds.
    folder_variable: str  # Moves the user's settings.
    wiring: str
    manifest: str

    def __init__(self, root: str, scope: str = "") -> None:
        self.root = root
        self.scope = scope
        self.top = os.path.dirname(root) if scope else root  # The project, or the plugin.
        self.folder = {"": "hooks", "local": "hookkit.local"}.get(scope, "hookkit")
        self.bundle = f"{root}/{self.folder}/hookkit"
        self.is_in_project = scope in ("project", "local")
        near = f"{root}/{self.folder}/rules.toml"
        self.rules = near if scope or os.path.exists(near) else f"{root}/rules.toml"
        self.skill_name = f"hookkit-{scope}-rules" if scope else "hookkit-rules"  # Or one would hide another.
        # In a plugin it is a project skill: the host loads it for the author, and not for the users.
        self.skill = (
            f"{root if scope else f'{root}/{self.settings_folder}'}/skills/{self.skill_name}/SKILL.md"
        )

    @abstractmethod
    def command(self) -> str:
        """The executable, quoted for the shell."""

    @abstractmethod
    def read(self) -> Wiring:
        """Raises if entries cannot be added to it."""

    @abstractmethod
    def rewired(self, rules: Sequence[Definition] | None) -> Wiring:
        """The wiring as these rules need it, not yet saved. With None, ours is taken out."""

    @abstractmethod
    def faults(self, rules: Sequence[Definition] | None, as_synced: bool) -> Iterator[Fault]:
        """`rules` is None if they do not load. With `as_synced`, as `sync` would leave the wiring."""

    @abstractmethod
    def hooks_in(self, data: JsonObject) -> Iterator[Hook]:
        """The entries in what its wiring holds, or could hold."""

    @abstractmethod
    def is_ours(self, hook: Hook) -> bool: ...

    @classmethod
    @abstractmethod
    def checks(cls) -> Iterator[Check]:
        """Whether the host on this machine will run hooks in the current folder."""

    @classmethod
    def plugins(cls, project: str) -> list[Site]:
        """Those that are enabled there."""
        return []

    @classmethod
    def known_projects(cls) -> list[str]:
        return []

    def hooks(self) -> Iterator[Hook]:
        return self.hooks_in(SettingsFile(self.wiring).data)

    def shares_wiring(self, other: Site) -> bool:
        return os.path.realpath(self.wiring) == os.path.realpath(other.wiring)

    def remedy(self, command: str) -> str:
        """The command line that runs `init`, `sync` or the like here, in backticks."""
        words = ["hookkit", command]
        if command == "init" and self.scope:
            words += ["--scope", self.scope]
        if command != "init":
            words.append(disk.shown(os.path.dirname(self.rules)))
        elif self.scope != "user":
            words.append(disk.shown(self.top))
        return f"`{shlex.join(words)}`"

    @classmethod
    def user_folder(cls) -> str:
        return os.path.abspath(env.get(cls.folder_variable) or f"{env.home()}/{cls.settings_folder}")

    @classmethod
    def of_scope(cls, scope: str, project: str = ".") -> Site:
        user, root = cls.user_folder(), f"{os.path.realpath(project)}/{cls.settings_folder}"
        if scope == "project" and os.path.realpath(root) == os.path.realpath(user):
            raise HookkitError(
                f"{disk.whole(root)} holds your user settings; use `--scope user`, or go to a project"
            )
        return cls(user if scope == "user" else root, scope)

    @classmethod
    def all_scopes(cls, project: str = ".") -> list[Site]:
        """Weakest first. In the home folder, the project's settings are the user's and come once."""
        user = cls.of_scope("user")
        inner = (cls(f"{os.path.realpath(project)}/{cls.settings_folder}", scope) for scope in SCOPES[1:])
        return [user, *(site for site in inner if not site.shares_wiring(user))]

    @classmethod
    def project_here(cls) -> str:
        """The nearest folder of this repository that has settings, else its top, else the current folder."""
        here = os.getcwd()
        above = projects.up_to_repository(here)
        settled = (folder for folder in above if os.path.isdir(f"{folder}/{cls.settings_folder}"))
        return next(settled, above[-1])

    @classmethod
    def scopes_in_force(cls, project: str) -> list[Site]:
        """The main checkout's local settings also hold in its subfolders and worktrees."""
        found = cls.all_scopes(project)
        top = projects.in_main_checkout(projects.up_to_repository(os.path.realpath(project))[-1])
        inherited = cls(f"{top}/{cls.settings_folder}", "local")
        if not inherited.shares_wiring(found[-1]):
            found.insert(-1, inherited)
        return found

    @classmethod
    def of_rules(cls, rules_file: str) -> Site | None:
        """None for a file that no hook would read by itself, such as an include."""
        folder = os.path.dirname(rules_file)
        above, name = os.path.split(folder)
        sites = [cls.of_scope("user"), cls(f"{os.getcwd()}/{cls.settings_folder}", "project")]
        if os.path.isdir(f"{folder}/{cls.plugin_mark}") or os.path.isdir(folder + "/hooks"):
            sites.append(cls(folder))
        elif name == "hooks":
            sites.append(cls(above))
        elif name in ("hookkit", "hookkit.local"):
            is_home = above == os.path.realpath(f"{env.home()}/{cls.settings_folder}")
            in_project = os.path.basename(above) == cls.settings_folder and not is_home
            if in_project or os.path.isfile(folder + "/hookkit"):
                shared_scope = "project" if in_project else "user"
                sites.append(cls(above, shared_scope if name == "hookkit" else "local"))
        return next((site for site in sites if _is_same_file(site.rules, rules_file)), None)


def _is_same_file(one: str, other: str) -> bool:
    folders = {os.path.realpath(os.path.dirname(path)) for path in (one, other)}
    return len(folders) == 1 and os.path.basename(one) == os.path.basename(other)
