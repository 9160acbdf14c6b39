"""`hookkit init`: put the bundle, starter rules and wiring into a plugin or a settings scope."""

from __future__ import annotations

import os
import re
import shlex

from hookkit.authoring import loading, location
from hookkit.authoring.install import bundle
from hookkit.authoring.schema import schema_text
from hookkit.cli.options import parser_for
from hookkit.errors import HookkitError
from hookkit.hosts.claude import scopes
from hookkit.hosts.claude.wiring import manifest, site, wire
from hookkit.system import disk, env, git, resources
from hookkit.system.settings_file import SettingsFile

_EPILOG = "Run it again to upgrade the bundle. It never overwrites your rules, your skill or other hooks."
_IN_A_NEW_FOLDER = {".git", ".gitignore", ".DS_Store", "LICENSE", "README.md"}


def main(argv: list[str]) -> int:
    parser = parser_for("init", _EPILOG)
    parser.add_argument("folder", nargs="?", metavar="DIR", help="the plugin; with --scope, the project")
    parser.add_argument("--scope", choices=site.SCOPES, help="use this settings file, and make no plugin")
    parser.add_argument("--force", action="store_true", help="replace a newer bundle with this one")
    options = parser.parse_args(argv)
    place = _place(options.folder, options.scope)
    is_new = not os.path.lexists(place.rules)
    install(place, options.force)
    print(_next_steps(place) if is_new else f"{disk.shown(place.rules)} is kept as it was.")
    return 0


def _place(folder: str | None, scope: str | None) -> site.Site:
    if folder and os.path.lexists(folder) and not os.path.isdir(folder):
        raise HookkitError(f"{folder} is not a folder")
    if scope:
        return location.scope_site(scope, folder)
    if folder is None and (own := location.own_site()):
        return own
    root = os.path.realpath(folder or ".")
    if root in (os.path.realpath(env.home()), os.path.realpath(scopes.config_folder())):
        raise HookkitError(f"{root} cannot be a plugin; name a new folder, or use `--scope user`")
    return site.Site(root)


def install(place: site.Site, may_downgrade: bool) -> None:
    # Whatever can be refused is refused before the first write.
    data = bundle.running()
    bundle.require_replaceable(place.bundle)
    if not may_downgrade:
        bundle.require_no_downgrade(place.bundle, data)
    starter = _starter(place)
    wire.read(place)
    described = None if place.scope else SettingsFile(place.manifest)

    _install_bundle(place, data)
    if described and not described.data:
        described.data = manifest.starter(place.root)
        _report(described.save(), place.manifest, f"the plugin is named {described.data['name']}")
    _create(place.rules, starter)
    _write_schema(place)
    _create(place.skill, place.skill_text(), "teaches Claude to write and test rules")
    _tell_git(place)
    file = wire.rewired(place, loading.load(place.rules).rules)
    _report(file.save(), file.path, ", ".join(wire.summary(place, file)))
    wire.require_loadable(file)


def _starter(place: site.Site) -> str:
    """Only a new plugin gets a live rule. Anything else has users, who asked for none."""
    text = resources.read("starter.toml")
    is_new = not os.path.isdir(place.root) or set(os.listdir(place.root)) <= _IN_A_NEW_FOLDER
    if place.scope or not is_new:
        text = re.sub("(?m)^(?=[^#\n])", "# ", text)
    return f"#:schema ./{site.SCHEMA}\n{text}"


def _report(changed: bool, path: str, note: str = "") -> None:
    if changed:
        print(f"wrote {disk.shown(path)}" + (f": {note}" if note else ""))


def _create(path: str, text: str, note: str = "") -> None:
    _report(not os.path.lexists(path) and disk.save(path, text.encode()), path, note)


def _install_bundle(place: site.Site, data: bytes) -> None:
    old, new = bundle.version_of(disk.content(place.bundle) or b""), bundle.version_of(data)
    if bundle.install(place.bundle, data):
        _report(True, place.bundle, f"hookkit {new}" + (f", was {old}" if old not in ("", new) else ""))
    else:
        print(f"{disk.shown(place.bundle)} is already this hookkit, {new}.")


def _write_schema(place: site.Site) -> None:
    path = f"{os.path.dirname(place.rules)}/{site.SCHEMA}"
    _report(disk.save(path, schema_text().encode()), path, "completion and help in editors")


def _tell_git(place: site.Site) -> None:
    home = os.path.dirname(place.bundle)
    if place.scope == "local":
        _keep_out_of_git(place)
    else:
        folder, name = (home, "/hookkit") if place.scope else (place.root, "hooks/hookkit")
        path = folder + "/.gitattributes"
        _report(disk.add_line(path, f"{name} binary"), path, "git must not convert the bundle's line endings")


def _keep_out_of_git(place: site.Site) -> None:
    """Folders ignore themselves. The settings file goes in the clone's private list, which is not shared."""
    disk.add_line(os.path.dirname(place.bundle) + "/.gitignore", "*")
    exclude = git.ask(place.root, "rev-parse", "--git-path", "info/exclude")
    for path in (place.wiring, place.skill) if exclude else ():
        if git.ask(place.root, "check-ignore", path) is None:
            pattern = f"**/.claude/{os.path.relpath(path, place.root)}"
            listed = os.path.join(place.root, exclude or "")
            _report(disk.add_line(listed, pattern), listed, f"git ignores {disk.shown(path)}")


def _next_steps(place: site.Site) -> str:
    executable = shlex.quote(disk.shown(place.bundle))
    steps = [
        (f"$EDITOR {shlex.quote(disk.shown(place.rules))}", "write your rules"),
        (f"{executable} test", "run their examples"),
        (f"{executable} sync", "wire what they need"),
    ]
    if not place.scope:
        steps.append((f"claude --plugin-dir {shlex.quote(disk.shown(place.root))}", "try the plugin"))
        steps.append((f"{executable} pack", "write its zip"))
    width = max(len(command) for command, _ in steps)
    return "\n".join(["", "Next:", *(f"  {command:<{width}}  # {why}" for command, why in steps)])
