"""The settings files by which other agents run a scope's one bundle and rules."""

from __future__ import annotations

import contextlib
import re
import shlex
from collections.abc import Sequence

from hookkit.compiler.rules import Definition
from hookkit.errors import HookkitError
from hookkit.hosts import identify, others
from hookkit.hosts.claude.wiring import wire
from hookkit.hosts.site import Site
from hookkit.hosts.translation import qwen_manifest, wiring
from hookkit.hosts.translation.dialect import Dialect
from hookkit.model import folders
from hookkit.system import disk, env, git
from hookkit.system.portable import os
from hookkit.system.settings_file import SettingsFile

_REPOSITORY = '_hk=$PWD; until [ -e "$_hk/.git" -o "$_hk" = "${_hk%/*}" ]; do _hk=${_hk%/*}; done; '


class AgentFile:
    def __init__(self, dialect: Dialect, site: Site) -> None:
        self.dialect = dialect
        self.site = site
        self.project = site.top
        folder = f"{self.project}/{dialect.settings.folder}" if site.is_in_project else user_folder(dialect)
        self.path = f"{folder}/{dialect.settings.file}"

    def is_wired(self, folder: str = "") -> bool:
        """It goes by the text, since a file that is none of our business need not even parse."""
        try:
            return f"/{folder or self.site.folder}/hookkit".encode() in (disk.content(self.path) or b"")
        except (HookkitError, OSError):
            return False

    def rewired(self, rules: Sequence[Definition] | None) -> SettingsFile:
        """As these rules need it, not yet saved. With None, ours is taken out."""
        file = SettingsFile(self.path)
        hooks = file.data.get("hooks", {})
        wanted = {} if rules is None else wiring.hooks_table(self.dialect, rules, self._locator())
        if not isinstance(hooks, dict) or any(not isinstance(hooks.get(event, []), list) for event in wanted):
            raise file.refusal("`hooks` must be an object with a list for each event")
        for own_name, name in identify.EVENT_NAMES.items():  # As `gemini hooks migrate` leaves them.
            if isinstance(hooks.get(own_name), list) and hooks[own_name]:
                hooks[own_name] = wire.merged(hooks[own_name], [], name, self.site.folder)
        wire.put(file, wanted, self.site.folder)
        if wanted:
            file.data = {**self.dialect.settings.preamble, **file.data}
        return file

    def _locator(self) -> str:
        inside, variable = f"/.claude/{self.site.folder}/hookkit", self.dialect.project_in_shell
        if self.site.is_in_project and variable:
            return f'_hk="{variable}{inside}"'
        if self.site.scope != "project":
            return f"_hk={self.site.command()}"
        below = (git.ask(self.project, "rev-parse", "--show-prefix") or "").rstrip("/")
        folder = shlex.quote("/" + below) if below else ""
        return f'{_REPOSITORY}_hk="${{_hk:-$PWD}}"{folder}{inside}'

    def require_usable(self) -> None:
        """These agents have one file for a project, which is either shared or private."""
        self.rewired([])
        shown, title = disk.shown(self.path), self.dialect.title
        if self.site.is_in_project and self.is_wired(
            "hookkit.local" if self.site.scope == "project" else "hookkit"
        ):
            raise HookkitError(f"{shown} runs the project's other scope, and {title} has no second such file")
        if self.site.scope == "local" and git.ask(self.project, "ls-files", self.path):
            raise HookkitError(f"git tracks {shown}, and {title} has no private one; use another scope")

    def save(self, rules: Sequence[Definition] | None) -> bool:
        file = self.rewired(rules)
        if self.site.scope == "local":
            self._keep_out_of_git(rules is not None)
        if rules is not None or file.data != self.dialect.settings.preamble or os.path.islink(self.path):
            return file.save()
        os.unlink(self.path)
        with contextlib.suppress(OSError):  # It holds something else too.
            os.rmdir(os.path.dirname(self.path))
        return True

    def _keep_out_of_git(self, is_private: bool) -> None:
        if exclude := git.ask(self.project, "rev-parse", "--git-path", "info/exclude"):
            below = git.ask(self.project, "rev-parse", "--show-prefix") or ""
            line = f"/{below}{os.path.relpath(self.path, self.project)}"
            (disk.add_line if is_private else disk.remove_line)(os.path.join(self.project, exclude), line)


def user_folder(dialect: Dialect) -> str:
    settings = dialect.settings
    moved = env.get(settings.variable)
    return os.path.abspath(moved + settings.below) if moved else f"{env.home()}/{settings.folder}"


def reads_claudes_wiring(dialect: Dialect, site: Site) -> bool:
    """Then it gets none of its own, or each rule would act twice."""
    return site.scope in dialect.claude_scopes if site.scope else dialect.loads_plugins


def of(site: Site, names: Sequence[str] = others.NAMES) -> list[AgentFile]:
    """The files that these agents need for this site."""
    dialects = others.dialects(names) if site.scope else []
    return [AgentFile(dialect, site) for dialect in dialects if not reads_claudes_wiring(dialect, site)]


def wired(site: Site, names: Sequence[str] = others.NAMES) -> list[AgentFile]:
    return [file for file in of(site, names) if file.is_wired()]


def review(dialect: Dialect, site: Site) -> str:
    """What the person must do before the agent runs this site's rules. Empty if nothing."""
    if dialect.name == "qwen" and not site.scope and os.path.exists(f"{site.root}/{qwen_manifest.NAME}"):
        return "Install the plugin's own folder. From a marketplace, it runs none of this plugin's hooks."
    return dialect.settings.review if site.is_in_project or dialect.reviews_all else ""


def seems_reviewed(dialect: Dialect, site: Site) -> bool:
    """Whether the agent's own records mention the hooks. Only the agent can tell if that is up to date."""
    if not (dialect.settings.approvals and (site.scope or dialect.reviews_all)):
        return False
    records = (disk.content(f"{user_folder(dialect)}/{dialect.settings.approvals}") or b"").decode(
        "utf-8", "replace"
    )
    if dialect.reviews_all:
        name = f"{folders.plugin_name(site.rules)}@"
        return f'hooks.state."{AgentFile(dialect, site).path if site.scope else name}' in records
    project = re.escape(site.top)
    return bool(re.search(rf'"{project}"(?!: *"DO_NOT_TRUST|: *{{[^}}]*"rejected")', records))


def is_outdated(dialect: Dialect, site: Site, rules: Sequence[Definition]) -> bool:
    """Wiring that suits Claude Code can lack the names, or the manifest, that another reader needs."""
    return reads_claudes_wiring(dialect, site) and wire.rewired(site, rules).changed()


def absence(dialect: Dialect, site: Site) -> str:
    """Why the agent does not run this site's rules, with the remedy. Empty if it does."""
    if reads_claudes_wiring(dialect, site) or wired(site, [dialect.name]):
        return ""
    if not site.scope:
        remedy = f"`hookkit init --scope project --host {dialect.name}`, and put the rules there"
        return f"{dialect.title} loads no Claude Code plugin; run {remedy}"
    return f"{dialect.title} is not wired; run {site.remedy('init').removesuffix('`')} --host {dialect.name}`"
