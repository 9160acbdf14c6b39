"""`os` and `glob`, taking and giving paths in hookkit's form."""

from __future__ import annotations

import glob as real_glob
import os as real_os
import posixpath
from collections.abc import Callable
from typing import Any

from hookkit.system.windows import calls, spelling


class _Module:
    """`real`, but for the `own` parts, and with the first argument of each of `taking_paths` converted."""

    def __init__(self, real: object, taking_paths: str, **own: object) -> None:
        self._real = real
        vars(self).update({name: _converting(getattr(real, name)) for name in taking_paths.split()}, **own)

    def __getattr__(self, name: str) -> object:
        return getattr(self._real, name)


def _converting(function: Callable[..., object]) -> Callable[..., object]:
    def call(path: object, *rest: object, **options: object) -> object:
        return function(spelling.native(path) if isinstance(path, str) else path, *rest, **options)

    return call


def _by_spelling(function: Callable[..., Any]) -> Callable[..., Any]:
    return lambda *paths: function(*(spelling.canonical(real_os.fspath(path)) for path in paths))


def _abspath(path: str) -> str:
    here = calls.getcwd()
    return spelling.normalize(posixpath.join(here, spelling.canonical(real_os.fspath(path), here)))


def _relpath(path: str, start: str = ".") -> str:
    try:
        return spelling.canonical(real_os.path.relpath(spelling.native(path), spelling.native(start)))
    except ValueError:  # They are on different drives.
        return _abspath(path)


def _glob(pattern: str, **options: Any) -> list[str]:
    return [spelling.canonical(path) for path in real_glob.glob(spelling.native(pattern), **options)]


def _walk(top: str, **options: Any) -> Any:
    for folder, folders, files in real_os.walk(spelling.native(top), **options):
        yield spelling.canonical(folder), folders, files


_SPELLING = ("basename", "commonpath", "dirname", "isabs", "join", "normpath", "split", "splitext")
path = _Module(
    real_os.path,
    "exists getmtime getsize isdir isfile islink lexists",
    **{name: _by_spelling(getattr(posixpath, name)) for name in _SPELLING},
    abspath=_abspath,
    expanduser=lambda path: spelling.canonical(real_os.path.expanduser(path)),
    realpath=lambda path: calls.realpath(_abspath(path)),
    relpath=_relpath,
    samefile=lambda one, other: real_os.path.samefile(spelling.native(one), spelling.native(other)),
)
os = _Module(
    real_os,
    "access chdir chmod listdir lstat makedirs mkdir open remove rmdir scandir stat unlink utime",
    getcwd=calls.getcwd,
    path=path,
    readlink=calls.readlink,
    rename=calls.rename,
    replace=calls.rename,
    sep="/",
    walk=_walk,
)
glob = _Module(real_glob, "", glob=_glob, iglob=_glob, escape=_by_spelling(real_glob.escape))
