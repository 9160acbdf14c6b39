"""Where a set of rules is installed: in a plugin, or beside a settings file."""

from __future__ import annotations

import os
import re
import shlex

from hookkit.errors import HookkitError
from hookkit.hosts.claude import scopes
from hookkit.hosts.claude.scopes import SETTINGS_FILES
from hookkit.hosts.claude.wiring import command_line, layout
from hookkit.system import disk, env, resources

SCOPES = ("user", "project", "local")
MANIFEST = ".claude-plugin/plugin.json"
SCHEMA = "rules.schema.json"


class Site:
    """`root` is the plugin, or the folder of the settings file. `scope` is "" for a plugin."""

    def __init__(self, root: str, scope: str = "") -> None:
        self.root = root
        self.scope = scope
        self.folder = {"": "hooks", "local": "hookkit.local"}.get(scope, "hookkit")
        self.bundle = f"{root}/{self.folder}/hookkit"
        self.is_in_project = scope in ("project", "local")
        self.wiring = f"{root}/{layout.main_file(self.folder)}"
        self.carrier = f"{root}/{layout.carrier(self.folder)}".removesuffix("/.")
        self.manifest = f"{self.carrier}/{MANIFEST}"
        near = f"{root}/{self.folder}/rules.toml"
        self.rules = near if scope or os.path.exists(near) else f"{root}/rules.toml"
        self.skill_name = f"hookkit-{scope}-rules" if scope else "hookkit-rules"  # Or one would hide another.
        # In a plugin it is a project skill: the host loads it for the author, and not for the users.
        self.skill = f"{root}/{'' if scope else '.claude/'}skills/{self.skill_name}/SKILL.md"

    def file_of(self, newer_event: str) -> str:
        return self.carrier + layout.own_file(newer_event).removeprefix(".")

    def command(self) -> str:
        """The executable, quoted for the shell."""
        if not self.scope:
            return '"${CLAUDE_PLUGIN_ROOT}/hooks/hookkit"'
        if self.scope == "project":
            return '"$CLAUDE_PROJECT_DIR/.claude/hookkit/hookkit"'
        return _quoted(self.bundle)

    def locator(self) -> str:
        """How the wiring finds the executable, on other machines too."""
        if self.scope != "local":
            return command_line.at(self.command())
        project = os.path.dirname(self.root)
        return command_line.in_local_scope(_quoted(project), os.path.exists(project + "/.git"))

    def shares_wiring(self, other: Site) -> bool:
        return os.path.realpath(self.wiring) == os.path.realpath(other.wiring)

    def skill_text(self) -> str:
        project = os.path.dirname(self.root) if self.scope else self.root
        executable, rules = (os.path.relpath(path, project) for path in (self.bundle, self.rules))
        if self.scope in ("user", "local"):
            executable = self.command()
            rules = executable.removesuffix('hookkit"') + 'rules.toml"'
        owner = f"the {self.scope} settings" if self.scope else "this plugin"
        blanks = {"NAME": self.skill_name, "OWNER": owner, "HOOKKIT": executable, "RULES": rules}
        return re.sub(
            "@([A-Z]+)@", lambda blank: blanks[blank[1]], resources.read("authoring/install/skill.md")
        )

    def remedy(self, command: str) -> str:
        """The command line that runs `init`, `sync` or the like here, in backticks."""
        if command != "init":
            return f"`hookkit {command} {shlex.quote(disk.shown(os.path.dirname(self.rules)))}`"
        if self.scope == "user":
            return "`hookkit init --scope user`"
        folder = shlex.quote(disk.shown(os.path.dirname(self.root) if self.scope else self.root))
        return f"`hookkit init {f'--scope {self.scope} ' if self.scope else ''}{folder}`"


def _quoted(path: str) -> str:
    home = env.home()
    start = "$HOME" if home != "/" and disk.inside(path, home) else ""
    rest = path[len(home) :] if start else path
    return '"' + start + "".join("\\" + letter if letter in '\\"$`' else letter for letter in rest) + '"'


def of_scope(scope: str, project: str) -> Site:
    user, root = os.path.abspath(scopes.config_folder()), os.path.realpath(project) + "/.claude"
    if scope == "project" and os.path.realpath(root) == os.path.realpath(user):
        raise HookkitError(f"{root} holds your user settings; use `--scope user`, or go to a project")
    return Site(user if scope == "user" else root, scope)


def all_scopes(project: str) -> list[Site]:
    """Weakest first. In the home folder, the project's settings are the user's and come once."""
    user = of_scope("user", ".")
    inner = (Site(os.path.realpath(project) + "/.claude", scope) for scope in ("project", "local"))
    return [user, *(site for site in inner if not site.shares_wiring(user))]


def of_rules(rules_file: str) -> Site | None:
    """None for a file that no hook would read by itself, such as an include."""
    folder = os.path.dirname(rules_file)
    above, name = os.path.split(folder)
    sites = [of_scope("user", "."), Site(os.getcwd() + "/.claude", "project")]
    is_plugin = os.path.isdir(folder + "/.claude-plugin") or os.path.isdir(folder + "/hooks")
    if name in SETTINGS_FILES and not is_plugin:
        is_home = above == os.path.realpath(env.home() + "/.claude")
        in_project = os.path.basename(above) == ".claude" and not is_home
        if in_project or os.path.isfile(folder + "/hookkit"):
            shared_scope = "project" if in_project else "user"
            sites.append(Site(above, shared_scope if name == "hookkit" else "local"))
    elif name == "hooks" and not is_plugin:
        sites.append(Site(above))
    elif is_plugin:
        sites.append(Site(folder))
    return next((site for site in sites if _same_place(site.rules, rules_file)), None)


def _same_place(one: str, other: str) -> bool:
    folders = {os.path.realpath(os.path.dirname(path)) for path in (one, other)}
    return len(folders) == 1 and os.path.basename(one) == os.path.basename(other)


def required(rules_file: str) -> Site:
    site = of_rules(rules_file)
    if site is None:
        raise HookkitError(
            f"no hook reads {disk.shown(rules_file)}: it is not the rules.toml of a plugin or a settings "
            "scope; make one with `hookkit init`"
        )
    return site
