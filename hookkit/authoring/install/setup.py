"""Puts the bundle, starter rules and wiring into a site, and takes the wiring out again."""

from __future__ import annotations

import re
import shlex
from collections.abc import Sequence

from hookkit.authoring import loading, location
from hookkit.authoring.install import bundle
from hookkit.authoring.schema import schema_text
from hookkit.errors import HookkitError
from hookkit.hosts import others, sites
from hookkit.hosts.claude.wiring import manifest
from hookkit.hosts.site import SCHEMA, Site
from hookkit.hosts.translation import agent_files
from hookkit.system import disk, env, git, paths, resources
from hookkit.system.portable import os
from hookkit.system.settings_file import SettingsFile

_EDITOR, _PYTHON = ("notepad", "python ") if paths.WINDOWS else ("$EDITOR", "")
_IN_A_NEW_FOLDER = {".git", ".gitignore", ".DS_Store", "LICENSE", "README.md"}


def site_for(folder: str | None, scope: str | None) -> Site:
    if folder and os.path.lexists(folder) and not os.path.isdir(folder):
        raise HookkitError(f"{folder} is not a folder")
    if scope:
        return location.scope_site(scope, folder)
    if folder is None and (own := location.own_site()):
        return own
    root = os.path.realpath(folder or ".")
    if root in (os.path.realpath(env.home()), os.path.realpath(sites.USUAL.user_folder())):
        raise HookkitError(f"{disk.whole(root)} cannot be a plugin; name a new folder, or use `--scope user`")
    return sites.USUAL(root)


def install(site: Site, may_downgrade: bool, hosts: Sequence[str] = ()) -> None:
    # Whatever can be refused is refused before the first write.
    data = bundle.running()
    bundle.require_replaceable(site.bundle)
    if not may_downgrade:
        bundle.require_no_downgrade(site.bundle, data)
    starter = _starter(site)
    site.read()
    agents = _usable_agents(site, hosts)
    described = None if site.scope else SettingsFile(site.manifest)

    _install_bundle(site, data)
    if described and not described.data:
        described.data = manifest.starter(site.root)
        _report(described.save(), site.manifest, f"the plugin is named {described.data['name']}")
    _create(site.rules, starter)
    _write_schema(site)
    _create(site.skill, skill_text(site), "teaches Claude to write and test rules")
    _tell_git(site)
    rules = loading.load(site.rules).rules
    file = site.rewired(rules)
    _report(file.save(), file.path, ", ".join(file.summary()))
    for agent in agents:
        _report(agent.save(rules), agent.path, f"{agent.dialect.title} runs the same rules")
    file.require_loadable()


def _usable_agents(site: Site, hosts: Sequence[str]) -> list[agent_files.AgentFile]:
    """The files of these agents, and of those that are wired already."""
    for dialect in others.dialects(hosts):
        if not site.scope and not dialect.loads_plugins:
            raise HookkitError(f"{dialect.title} loads no Claude Code plugin, so it needs --scope")
    agents = [file for file in agent_files.of(site) if file.dialect.name in hosts or file.is_wired()]
    for agent in agents:
        agent.require_usable()
    return agents


def _starter(site: Site) -> str:
    """Only a new plugin gets a live rule. Anything else has users, who asked for none."""
    text = resources.read("starter.toml")
    is_new = not os.path.isdir(site.root) or set(os.listdir(site.root)) <= _IN_A_NEW_FOLDER
    if site.scope or not is_new:
        text = re.sub("(?m)^(?=[^#\n])", "# ", text)
    return f"#:schema ./{SCHEMA}\n{text}"


def _report(changed: bool, path: str, note: str = "") -> None:
    if changed:
        print(f"wrote {disk.shown(path)}" + (f": {note}" if note else ""))


def _create(path: str, text: str, note: str = "") -> None:
    _report(not os.path.lexists(path) and disk.save(path, text.encode()), path, note)


def _install_bundle(site: Site, data: bytes) -> None:
    old, new = bundle.version_of(disk.content(site.bundle) or b""), bundle.version_of(data)
    if bundle.install(site.bundle, data):
        _report(True, site.bundle, f"hookkit {new}" + (f", was {old}" if old not in ("", new) else ""))
    else:
        print(f"{disk.shown(site.bundle)} is already this hookkit, {new}.")


def _write_schema(site: Site) -> None:
    path = f"{os.path.dirname(site.rules)}/{SCHEMA}"
    _report(disk.save(path, schema_text().encode()), path, "completion and help in editors")


def _tell_git(site: Site) -> None:
    home = os.path.dirname(site.bundle)
    if site.scope == "local":
        _keep_out_of_git(site)
    else:
        folder, name = (home, "/hookkit") if site.scope else (site.root, "hooks/hookkit")
        path = folder + "/.gitattributes"
        _report(disk.add_line(path, f"{name} binary"), path, "git must not convert the bundle's line endings")


def _keep_out_of_git(site: Site) -> None:
    """Folders ignore themselves. The settings file goes in the clone's private list, which is not shared."""
    disk.add_line(os.path.dirname(site.bundle) + "/.gitignore", "*")
    hide_from_git(site, site.wiring)
    hide_from_git(site, site.skill)


def hide_from_git(site: Site, path: str) -> None:
    exclude = git.ask(site.root, "rev-parse", "--git-path", "info/exclude")
    if exclude and git.ask(site.root, "check-ignore", path) is None:
        pattern = f"**/{site.settings_folder}/{os.path.relpath(path, site.root)}"
        listed = os.path.join(site.root, exclude)
        _report(disk.add_line(listed, pattern), listed, f"git ignores {disk.shown(path)}")


def next_steps(site: Site) -> str:
    executable = _PYTHON + shlex.quote(disk.shown(site.bundle))
    steps = [
        (f"{_EDITOR} {shlex.quote(disk.shown(site.rules))}", "write your rules"),
        (f"{executable} test", "run their examples"),
        (f"{executable} sync", "wire what they need"),
    ]
    if not site.scope:
        steps.append((f"claude --plugin-dir {shlex.quote(disk.shown(site.root))}", "try the plugin"))
        steps.append((f"{executable} pack", "write its zip"))
    width = max(len(command) for command, _ in steps)
    return "\n".join(["", "Next:", *(f"  {command:<{width}}  # {why}" for command, why in steps)])


def skill_text(site: Site) -> str:
    executable, rules = (os.path.relpath(path, site.top) for path in (site.bundle, site.rules))
    if site.scope in ("user", "local"):
        executable = site.command()
        rules = executable.removesuffix('hookkit"') + 'rules.toml"'
    owner = f"the {site.scope} settings" if site.scope else "this plugin"
    blanks = {"NAME": site.skill_name, "OWNER": owner, "HOOKKIT": executable, "RULES": rules}
    return re.sub("@([A-Z]+)@", lambda blank: blanks[blank[1]], resources.read("authoring/install/skill.md"))


def synchronize(site: Site) -> None:
    rules = loading.load(site.rules).rules
    file = site.rewired(rules)
    changed = file.save()
    events = ", ".join(file.summary()) or "no events"
    print(f"{disk.shown(file.path)} {'now wires' if changed else 'already wires'} {events}")
    for agent in agent_files.wired(site):
        if agent.save(rules):
            review = agent_files.review(agent.dialect, site)
            print(f"{disk.shown(agent.path)} now wires them too. {review}".strip())
            changed = True
    file.require_loadable()
    if changed:
        print("Restart any running session, so that it has the new wiring.")


def uninstall(site: Site) -> None:
    file = site.rewired(None)
    leave_agents(site, [agent.dialect.name for agent in agent_files.wired(site)])
    if not file.save():
        print(f"{disk.shown(file.path)} does not run hookkit.")
        return
    print(f"took hookkit out of {disk.shown(file.path)}")
    if disk.content(site.skill) == skill_text(site).encode():
        _remove_skill(site)
    # The bundle stays too: without it, a session that is still running would refuse its tool calls.
    print(f"Your rules are still in {disk.shown(os.path.dirname(site.rules))}.")
    print("Restart any running session: until then it may keep them.")


def leave_agents(site: Site, names: Sequence[str]) -> None:
    agents = agent_files.of(site, names)
    if shared := set(names) - {agent.dialect.name for agent in agents}:
        raise HookkitError(f"{min(shared)} runs hookkit through {disk.shown(site.wiring)}; leave out --host")
    for agent in agents:
        if agent.is_wired() and agent.save(None):
            print(f"took hookkit out of {disk.shown(agent.path)}")
        else:
            print(f"{disk.shown(agent.path)} does not run hookkit.")


def _remove_skill(site: Site) -> None:
    os.unlink(site.skill)
    print(f"removed {disk.shown(site.skill)}")
    for folder in (os.path.dirname(site.skill), site.root + "/skills"):
        if not os.path.islink(folder) and not os.listdir(folder):
            os.rmdir(folder)
