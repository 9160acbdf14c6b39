"""The shell line by which the host starts hookkit, and how to know it among other people's hooks.

A line holds no `|` or `&&`, so that PowerShell can be told to skip it, and uses only the shell's builtins.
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
_CANDIDATES = re.compile(rf"(?s)^(?:{re.escape(_REPOSITORY)})?for _hk in .*?; do if ")


def command_line(locator: str, event: str, blocks: bool) -> str:
    """If hookkit cannot start, the status is 2 where that `blocks`, as it does on every host, and else 1.

    `sh` needs no executable bit. It would answer 2 to a missing or garbled file and 0 to an empty one,
    hence the look at the first line. After that the launcher sees to the status.
    """
    status = 2 if blocks else 1
    return (
        f'{locator}; read -r _hk1 2>/dev/null <"$_hk"; '
        f"case $_hk1 in '#!/bin/sh') HOOKKIT_UNSTARTED={status} exec /bin/sh \"$_hk\" {event};; esac; "
        "printf 'hookkit is missing or damaged. Restore %s, or remove its hooks and restart.\\n' "
        f'"$_hk" >&2; exit {status}'
    )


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
    return _CANDIDATES.sub("", one) == _CANDIDATES.sub("", other)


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
