"""Puts hookkit's status line into a settings file, and takes it out again."""

from __future__ import annotations

import re
import shlex

from hookkit.apps.statusline import cells
from hookkit.apps.statusline.cells import KEEP
from hookkit.authoring.install import bundle
from hookkit.errors import HookkitError
from hookkit.hosts.claude import scopes
from hookkit.system import captured, disk, env, paths
from hookkit.system.json import JsonObject
from hookkit.system.portable import os
from hookkit.system.settings_file import SettingsFile

_COPY = "hookkit-statusline"
_OPTIONS = "-I -S -X utf8"
_REFRESH = 13  # Seconds. A figure that nobody picks, so that `uninstall` can tell it from the user's.


def install(path: str) -> str:
    """The line runs a copy of the bundle, because a plugin's folder goes when it is updated or unloaded."""
    settings = SettingsFile(os.path.abspath(path))
    line = _line(settings)
    own = _users_command(line.get("command", ""))
    copy, data = os.path.abspath(f"{scopes.config_folder()}/{_COPY}"), bundle.running()
    bundle.require_replaceable(copy)
    bundle.install(copy, data)
    command = f"{_starter(copy)} statusline" + (f" {KEEP} {shlex.quote(cells.as_word(own))}" if own else "")
    settings.data["statusLine"] = line = {**line, "type": "command", "command": command}
    line.setdefault("refreshInterval", _REFRESH)  # Without it the countdown stands still while idle.
    settings.save()
    kept = f" Your own, `{own}`, is kept above it." if own else ""
    return f"The status line is set in {disk.shown(settings.path)}.{kept}"


def uninstall(path: str) -> str:
    settings = SettingsFile(os.path.abspath(path))
    line = _line(settings)
    command = line.get("command", "")
    if (own := _users_command(command)) == command:
        return f"{disk.shown(settings.path)} has no status line of hookkit's."
    line["command"] = own
    if line.get("refreshInterval") == _REFRESH:
        del line["refreshInterval"]
    if not own:
        del settings.data["statusLine"]
    settings.save()
    return f"The status line in {disk.shown(settings.path)} is " + (f"`{own}` again." if own else "removed.")


def _line(settings: SettingsFile) -> JsonObject:
    line = settings.data.get("statusLine") or {}
    if not isinstance(line, dict) or (line and not isinstance(line.get("command"), str)):
        raise settings.refusal("`statusLine` has no `command`, so it cannot be kept; mend or remove it first")
    return line


def _users_command(command: str) -> str:
    """The command that ours keeps, or else `command` itself."""
    try:
        program, *arguments = shlex.split(re.sub(rf"^py\w* {_OPTIONS} ", "", command))
    except ValueError:
        return command
    if os.path.basename(program) in (_COPY, "hookkit"):
        if arguments == ["statusline"]:
            return ""
        if arguments[:-1] == ["statusline", KEEP]:
            return cells.from_word(arguments[-1])
    return command


def _starter(path: str) -> str:
    """From `~` where it can be, since people share their settings between machines."""
    if paths.WINDOWS:  # The host may give it to bash or to PowerShell.
        return f"{_python()} {_OPTIONS} {disk.quoted(path)}"
    below_home = path.removeprefix(env.home() + "/")
    return shlex.quote(path) if below_home == path else "~/" + shlex.quote(below_home)


def _python() -> str:
    for name in ("py.exe", "python.exe", "python3.exe"):
        if (
            captured.output([name, "-c", "import sys;sys.exit(sys.version_info<(3,9))"], timeout=15)
            is not None
        ):
            return name.removesuffix(".exe")
    raise HookkitError("the status line needs Python 3.9 or later on PATH, as `py`, `python` or `python3`")
