"""`notify`: a toast in the session, and a desktop notification with a sound or else the terminal's bell.

A rule's text travels as an argument or in the environment, never inside a script.
"""

from __future__ import annotations

import sys
from collections.abc import Callable
from typing import Optional

from hookkit.errors import HookkitError
from hookkit.system import captured, paths, tmux, tty
from hookkit.system.portable import os
from hookkit.system.terminal import one_line, without_controls

Terminal = Callable[[], Optional[str]]  # Finds the path of the session's terminal.

_TIMEOUT = 15.0
_LONGEST = 1000

_APPLESCRIPT = """on run argv
display notification (item 3 of argv) with title (item 2 of argv) sound name "Glass"
end run"""

_POWERSHELL = (
    "Add-Type -AssemblyName System.Windows.Forms, System.Drawing;"
    "$icon = New-Object System.Windows.Forms.NotifyIcon;"
    "$icon.Icon = [System.Drawing.SystemIcons]::Information;"
    "$icon.Visible = $true;"
    "$icon.ShowBalloonTip(5000, $env:HOOKKIT_TITLE, $env:HOOKKIT_TEXT, 'Info');"
    "[System.Media.SystemSounds]::Asterisk.Play();"
    "Start-Sleep -Seconds 5;"
    "$icon.Dispose()"
)

_SOUND = "/usr/share/sounds/freedesktop/stereo/message.oga"
_PLAYERS = (["canberra-gtk-play", "-i", "message"], ["pw-play", _SOUND], ["paplay", _SOUND])


def notify(text: str, title: str, terminal: Terminal, toast: Callable[[str], bool]) -> None:
    """Raises HookkitError if there is no way to reach the person."""
    # Half of a surrogate pair cannot be an argument.
    text = without_controls(text)[:_LONGEST].encode("utf-8", "replace").decode()
    title = one_line(title)[:_LONGEST] or "hookkit"
    is_shown = toast(text)
    if not (
        _macos(text, title)
        or _windows(text, title)
        or _linux(text, title, terminal)
        or (_ring(terminal) and (is_shown or _on_tmux_line(text, title)))
        or is_shown
    ):
        raise HookkitError(
            "no way to notify: this session has no terminal, and osascript, powershell.exe "
            "and notify-send are missing or failed"
        )


def _macos(text: str, title: str) -> bool:
    # Over ssh it would show on a screen that nobody is looking at.
    if sys.platform != "darwin" or os.environ.get("SSH_CONNECTION"):
        return False
    # osascript reads options up to the first plain word, so a fixed one comes before the text.
    return _succeeds(["osascript", "-e", _APPLESCRIPT, "hookkit", title, text])


def _windows(text: str, title: str) -> bool:
    if not (paths.WINDOWS or os.environ.get("WSL_DISTRO_NAME") or os.environ.get("WSL_INTEROP")):
        return False
    # From WSL, Windows programs see only the variables that WSLENV lists.
    shared = ":".join(filter(None, [os.environ.get("WSLENV"), "HOOKKIT_TITLE", "HOOKKIT_TEXT"]))
    command = ["powershell.exe", "-NoProfile", "-NonInteractive", "-Command", _POWERSHELL]
    return _succeeds(command, HOOKKIT_TITLE=title, HOOKKIT_TEXT=text or title, WSLENV=shared)


def _linux(text: str, title: str, terminal: Terminal) -> bool:
    # notify-send reads backslash escapes in the body, and the desktop reads it as markup.
    body = text.replace("\\", "\\\\").replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    if not _succeeds(["notify-send", "--app-name=hookkit", "--", title, body]):
        return False
    if not any(_succeeds(player) for player in _PLAYERS):
        _ring(terminal)
    return True


def _on_tmux_line(text: str, title: str) -> bool:
    if pane := tmux.current_pane():
        pane.show_if_watched(f"{title}: {text}")
    return True


def _ring(terminal: Terminal) -> bool:
    path = terminal()
    return path is not None and tty.ring(path)


def _succeeds(command: list[str], **variables: str) -> bool:
    return captured.output(command, _TIMEOUT, variables) is not None
