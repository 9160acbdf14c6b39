"""Lets a SessionEnd call finish, though the host ends such hooks after about 1.5 s."""

from __future__ import annotations

import posix
import select

from hookkit.effects.plugin_copy import PluginCopy
from hookkit.model.context import Context
from hookkit.model.host import Host
from hookkit.system import files

_PATIENCE = 1.0
_REPLY_LIMIT = 1 << 20
_SHOWN = 2  # The exit status at which the host shows stderr.


def outlast_the_host(context: Context, argv: list[str], host: Host) -> list[str]:
    """Returns only in a detached process, which carries on with the call, and gives `argv` as it is there.

    The hook's own process passes on the reply if that comes in time, and exits.
    """
    copy = PluginCopy(context, host) if host.unpacked_mark in context.rules_file else None
    folder = f"{context.own_folder()}/copies{host.unpacked_mark}{posix.getpid()}" if copy else ""
    (stdout, its_stdout), (stderr, its_stderr) = posix.pipe(), posix.pipe()
    if posix.fork():
        posix.close(its_stdout)
        posix.close(its_stderr)
        try:
            posix._exit(_pass_on(stdout, stderr))
        finally:
            posix._exit(1)
    posix.setsid()
    for opened, descriptor in (
        (posix.open("/dev/null", posix.O_RDONLY), 0),
        (its_stdout, 1),
        (its_stderr, 2),
    ):
        posix.dup2(opened, descriptor)
        posix.close(opened)
    posix.close(stdout)
    posix.close(stderr)
    if posix.fork():  # An orphan is not found by a host that ends its hook's descendants.
        posix._exit(0)
    context.is_detached = True
    if not (copy and copy.is_needed()):
        return argv
    if worker := posix.fork():
        _remove_after(worker, folder)
    copy.move_to(folder)
    return copy.moved(argv)


def _pass_on(stdout: int, stderr: int) -> int:
    if not select.select([stderr], [], [], _PATIENCE)[0]:
        return 0
    told = files.read_all(stderr, _REPLY_LIMIT)
    files.write_all(1, files.read_all(stdout, _REPLY_LIMIT))
    files.write_all(2, told)
    return _SHOWN if told else 0


def _remove_after(worker: int, folder: str) -> None:
    try:
        posix.closerange(1, 3)
        posix.waitpid(worker, 0)
        import shutil

        shutil.rmtree(folder, ignore_errors=True)
    finally:
        posix._exit(0)
