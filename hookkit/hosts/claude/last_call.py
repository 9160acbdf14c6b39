"""Lets a SessionEnd call finish, though the host ends such hooks after about 1.5 s."""

from __future__ import annotations

from hookkit.effects.plugin_copy import PluginCopy
from hookkit.model.context import Context
from hookkit.model.host import Host
from hookkit.system import detach, process, trees

_PATIENCE = 1.0
_SHOWN = 2  # The exit status at which the host shows stderr.


def outlast_the_host(context: Context, argv: list[str], host: Host) -> list[str]:
    """Returns only in a detached process, which carries on with the call, and gives `argv` as it is there.

    The hook's own process passes on the reply if that comes in time, and exits.
    """
    copy = PluginCopy(context, host) if host.unpacked_mark in context.rules_file else None
    folder = f"{context.own_folder()}/copies{host.unpacked_mark}{process.own_id()}" if copy else ""
    detach.carry_on_alone(_PATIENCE, _SHOWN)
    context.is_detached = True
    if not (copy and copy.is_needed()):
        return argv
    detach.after_exit(lambda: trees.remove(folder))
    copy.move_to(folder)
    return copy.moved(argv)
