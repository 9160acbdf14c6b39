"""The shell line by which the host starts hookkit, and how to know it among other people's hooks.

One line serves `sh` and PowerShell. `sh` stops at the `#`. PowerShell discards all from `--%` to the next
`|`, so the half for `sh` holds no `|` or `&&`. It uses only the shell's builtins.
"""

from __future__ import annotations

import re

from hookkit.system import json

# A locator is shell code that puts the bundle's path in `_hk`.
IN_PLUGIN = '_hk="${CLAUDE_PLUGIN_ROOT}/hooks/hookkit"'
_LOCAL = ".claude/hookkit.local"
_REPOSITORY = (
    "_hk=${CLAUDE_PROJECT_DIR%%/.claude/worktrees/*}; "
    'until [ -e "$_hk/.git" -o "$_hk" = "${_hk%/*}" ]; do _hk=${_hk%/*}; done; '
)
_CANDIDATES = re.compile(rf"(?s)({re.escape(_REPOSITORY)})?for _hk in .*?_DIR\" (.*?); do if ")
_POWERSHELL_REPOSITORY = (
    r"$_hk=$env:CLAUDE_PROJECT_DIR -replace '.\.claude.worktrees[\\/].*'; "
    'while ($_hk -and !(Test-Path -LiteralPath "$_hk/.git")) {$_hk=Split-Path $_hk}; '
)
_POWERSHELL_CANDIDATES = re.compile(rf"(?s)({re.escape(_POWERSHELL_REPOSITORY)})?foreach .*?\) {{if ")
_QUOTED_PATH = re.compile(r'(?s)_hk=("(?:[^"\\]|\\.)*")')
_LAUNCHER_LINES = 200  # The launcher for PowerShell is among the bundle's first lines, behind `#ps `.
_MISSING = "hookkit is missing or damaged. Restore %s, or remove its hooks and restart."


def command_line(locator: str, event: str, blocks: bool) -> str:
    """If hookkit cannot start, the status is 2 where that `blocks`, as it does on every host, and else 1.

    `sh` needs no executable bit. It would answer 2 to a missing or garbled file and 0 to an empty one,
    hence the look at the first line. After that the launcher sees to the status.
    """
    status = 2 if blocks else 1
    for_sh = (
        f'{locator}; read -r _hk1 2>/dev/null <"$_hk"; '
        f"case $_hk1 in '#!/bin/sh') HOOKKIT_UNSTARTED={status} exec /bin/sh \"$_hk\" {event};; esac; "
        f"printf '{_MISSING}\\n' \"$_hk\" >&2; exit {status}"
    )
    if not (in_powershell := _for_powershell(locator)):
        return for_sh
    return (
        f"echo --% >/dev/null; {for_sh} #| Out-Null; {in_powershell}; "
        f"$_hke=-split '{event}'; $_hks={status}; "
        f"try {{Invoke-Expression ((Get-Content -LiteralPath $_hk -TotalCount {_LAUNCHER_LINES} -EA Stop) "
        """-cmatch '^#ps ' -replace '^#ps ' -join "`n")} catch {}; """
        f'try {{[Console]::Error.WriteLine("{_MISSING % "$_hk"}")}} finally {{exit $_hks}}'
    )


def _for_powershell(locator: str) -> str:
    """The same locator. Empty unless it is a path in quotes, or that of a local scope."""
    if plain := _QUOTED_PATH.fullmatch(locator):
        return f"$_hk={_requoted(plain[1])}"
    if not (local := _CANDIDATES.match(locator)):
        return ""
    search, found = (_POWERSHELL_REPOSITORY, "$_hk,") if local[1] else ("", "")
    return (
        f"{search}foreach ($_hk in {found}$env:CLAUDE_PROJECT_DIR,{_requoted(local[2])}) "
        f'{{if (Test-Path -LiteralPath "$_hk/{_LOCAL}") {{break}}}}; $_hk+="/{_LOCAL}/hookkit"'
    )


def _requoted(quoted: str) -> str:
    """`$HOME` is a variable of PowerShell's own. A line break would end the comment that `sh` sees."""
    quoted = re.sub(r'^"\$\{?(CLAUDE_\w+)\}?', r'"$env:\1', quoted)
    return re.sub(r"\\(.)|([“”„])", r"`\1\2", quoted).replace("\n", "`n")


def in_local_scope(quoted_project: str, is_repository: bool) -> str:
    """A repository's local settings also hold in its subfolders and worktrees, and it may have moved.

    Only a worktree that lies outside it needs the path at which it was wired.
    """
    search, found = (_REPOSITORY, '"$_hk" ') if is_repository else ("", "")
    return (
        f'{search}for _hk in {found}"$CLAUDE_PROJECT_DIR" {quoted_project}; '
        f'do if [ -d "$_hk/{_LOCAL}" ]; then break; fi; done; _hk="$_hk/{_LOCAL}/hookkit"'
    )


def same_but_for_a_move(one: str, other: str) -> bool:
    return len({_POWERSHELL_CANDIDATES.sub("", _CANDIDATES.sub("", line)) for line in (one, other)}) == 1


def text_of(handler: object) -> str:
    """A handler's command, in shell form or in exec form. `handler` may be of any shape."""
    if not isinstance(handler, dict) or not isinstance(handler.get("args", []), list):
        return ""
    return " ".join(map(str, [handler.get("command"), *handler.get("args", [])]))


def is_ours(handler: object, event: str, folder: str = "hooks") -> bool:
    """Whether a handler is our line, with anything around it, or ends by running `FOLDER/hookkit EVENT`."""
    line, bundle = re.sub("[\"']", "", text_of(handler)).strip(), f"/{folder}/hookkit"
    return line.endswith(f"{bundle} {event}") or (f"{bundle};" in line and f" $_hk {event};" in line)


def gist(handler: object, event: str, folder: str) -> str:
    """What a handler does, for a person to read."""
    if is_ours(handler, event, folder):
        return f"{folder}/hookkit {event}"
    hook = json.table(handler)
    return (
        text_of(hook)
        if "command" in hook
        else str(hook.get("url") or hook.get("prompt") or hook.get("type", ""))
    )
