"""Tests each private part of CPython that hookkit leans on. `standard` stands in for those that fail."""

from __future__ import annotations

import _imp
import importlib
import marshal
import re
import signal
import sys
from collections.abc import Callable

from hookkit.boot import loader
from hookkit.system import json, regex

_VALUE: object = {"z": [1, -2.5, 10**30, True, False, None, {}], 'é\n"\\😀': {"a": ""}}
_TEXT = '{"z":[1,-2.5,1' + "0" * 30 + r',true,false,null,{}],"é\n\"\\😀":{"a":""}}'
_ASCII_TEXT = _TEXT.replace("é", r"\u00e9").replace("😀", r"\ud83d\ude00")
_REGEXES = (
    r"git\s+push\b",
    r"^(?P<verb>rm|mv) (-[a-z]+ )?(\S+?)$",
    r"(?i)secret|é",
    r"(?i:KEY)=(?-i:ab)",
    r"(?<!x)(a|bc)\1{1,2}(?=d)",
    r"(?ms)^b.c[^\d]*\Z",
    r"(?:push|pull)?x*",
)
_SUBJECTS = "git  push,GIT PUSH,git pushy,rm -rf a,mv b,a SECRET,É,key=ab,KEY=AB,bcbcd,xaad,a\nb\ncd,"


def failing() -> tuple[str, ...]:
    """The names of the parts that are missing here, or raise, or give a wrong result."""
    return tuple(name for name, test in _TESTS.items() if not _passes(test))


def _passes(test: Callable[[], bool]) -> bool:
    try:
        return test()
    except Exception:
        return False


def _checksum() -> bool:
    data = bytes(range(256)) * 20
    inputs = [(1, data), (2, data), (1, b"x" + data[1:]), (1, data[:-1] + b"x"), (1, data[:-1]), (1, b"")]
    sums = [_imp.source_hash(*given) for given in inputs * 2]
    is_steady = sums[: len(inputs)] == sums[len(inputs) :]
    return is_steady and len(set(sums)) == len(inputs) and all(len(b"" + one) == 8 for one in sums)


def _imports() -> bool:
    sources = {
        "hookkit_trial/__init__.py": "",
        "hookkit_trial/outer.py": "import sys, colorsys\nfrom hookkit_trial import inner\nname = __name__",
        "hookkit_trial/inner.py": "import hookkit_trial.outer\nname = __name__",
    }

    class Trial(loader.Image):
        def __init__(self) -> None:
            self.prefix, self.failing, self.offsets = "", (), dict.fromkeys(sources, 0)

        def get_data(self, path: str) -> bytes:
            return marshal.dumps(compile(sources[path], path, "exec"))

    machinery = vars(sys.modules["_frozen_importlib"])
    usual, finders = machinery["_find_and_load"], sys.meta_path[:]
    try:
        Trial().install()
        outer = __import__("hookkit_trial.outer").outer
        names = outer.name, outer.inner.name, outer.colorsys.__name__
        is_shared = importlib.import_module("hookkit_trial.inner") is outer.inner
        return is_shared and names == ("hookkit_trial.outer", "hookkit_trial.inner", "colorsys")
    finally:
        machinery["_find_and_load"], sys.meta_path[:] = usual, finders


def _reads_json(loads: Callable[[str], object]) -> bool:
    for broken in ("", "{", "[1,]", '"\n"', "1 2"):
        try:
            loads(broken)
        except ValueError:
            continue
        return False
    return repr(loads(_TEXT)) == repr(loads(_ASCII_TEXT)) == repr(_VALUE)


def _lean_json() -> bool:
    written = json.dumps(_VALUE), json.dumps(_VALUE, ascii_only=False)
    return _reads_json(json.loads) and written == (_ASCII_TEXT, _TEXT)


def _json_accelerator() -> bool:
    import json

    written = [json.dumps(_VALUE, ensure_ascii=only, separators=(",", ":")) for only in (True, False)]
    return _reads_json(json.loads) and written == [_ASCII_TEXT, _TEXT]


def _lean_regex() -> bool:
    return all(_agrees_with_re(source, folded) for source in _REGEXES for folded in (False, True))


def _agrees_with_re(source: str, folded: bool) -> bool:
    frozen, needles = marshal.loads(marshal.dumps(regex.freeze(source, folded)))
    ours, theirs = regex.thaw(frozen), re.compile(source, re.IGNORECASE if folded else 0)
    for text in _SUBJECTS.split(","):
        searched = text.lower() if regex.ignores_case(frozen) else text
        if needles and theirs.search(text) and not any(needle in searched for needle in needles):
            return False
        if _findings(ours, text) != _findings(theirs, text):
            return False
    return True


def _findings(pattern: re.Pattern[str], text: str) -> object:
    found = pattern.search(text)
    return found and (found.span(), found.groups(), found.groupdict()), pattern.sub("#", text)


def _signals() -> bool:
    if sys.platform == "win32":
        return bool(__import__("_signal").SIGINT == signal.SIGINT)
    native = __import__("_signal")
    names = ("SIGALRM", "SIGTERM", "SIGINT", "SIGHUP", "SIGPIPE", "SIGXFSZ", "ITIMER_REAL")
    before = native.signal(signal.SIGALRM, print)
    is_set = signal.getsignal(signal.SIGALRM) is print
    native.signal(signal.SIGALRM, before)
    native.setitimer(signal.ITIMER_REAL, 100)
    left, _ = native.setitimer(signal.ITIMER_REAL, 0)
    return is_set and 50 < left < 101 and all(getattr(native, one) == getattr(signal, one) for one in names)


_TESTS = {
    "checksum": _checksum,
    "imports": _imports,
    "json_accelerator": _json_accelerator,
    "json": _lean_json,
    "regex": _lean_regex,
    "signals": _signals,
}
