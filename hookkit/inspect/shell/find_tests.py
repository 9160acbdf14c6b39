"""Whether `find` may pick a file. A test that cannot be worked out here, such as `-mtime`, may hold."""

from __future__ import annotations

import posix

from hookkit.inspect.shell.command import UNKNOWN
from hookkit.inspect.workspace import brackets
from hookkit.system import paths

# Three-valued logic: `and` is the lesser, `or` the greater.
_NO, _MAYBE, _YES = 0, 1, 2
_RUNNING = ("-exec", "-execdir", "-ok", "-okdir")
_PRINTING = ("-print", "-print0")
_ALWAYS = ("-depth", "-d", "-xdev", "-mount", "-follow", "-ls", "-true", "-daystart", "-noleaf")
_WITHOUT_VALUE = ("-readable", "-writable", "-executable", "-nouser", "-nogroup", "-quit")
_TYPES = {0o040000: "d", 0o100000: "f", 0o120000: "l"}


class Selection:
    """What one `find` picks below `root`, which is `folder` on disk. `whole` folders take their contents."""

    def __init__(self, words: list[str], root: str, folder: str, whole: bool) -> None:
        starts = (at for at, word in enumerate(words) if word[:1] in ("-", "(", "!") and not _is_option(word))
        self._words = words[next(starts, len(words)) :]
        self._root, self._folder, self._whole = root, folder, whole
        self._acts = any(word in (*_RUNNING, *_PRINTING, "-delete") for word in self._words)
        self._depths = range(self._number("-mindepth", 0), self._number("-maxdepth", 1 << 30) + 1)

    def selects(self, inside: str) -> bool:
        names = inside.split("/")
        for depth in range(len(names) + 1):
            if depth not in self._depths:
                continue
            shown = "/".join([self._root.rstrip("/"), *names[:depth]])
            trial = _Trial(self._words, shown, "/".join([self._folder, *names[:depth]]))
            verdict = trial.either(_YES)
            if (trial.is_acted_on if self._acts else verdict) and (self._whole or depth == len(names)):
                return True
            if trial.is_pruned:
                break
        return False

    def _number(self, option: str, default: int) -> int:
        given = (value for name, value in zip(self._words, self._words[1:]) if name == option)
        return next((int(value) for value in given if value.isdecimal()), default)


def _is_option(word: str) -> bool:
    return word in ("-H", "-L", "-P", "-E", "-x", "-s")


class _Trial:
    """The expression, put to one file. `reached` is whether `find` gets as far as that part of it."""

    def __init__(self, words: list[str], shown: str, path: str) -> None:
        self._pending = words[::-1]
        self._shown, self._path = shown, path
        self.is_acted_on = self.is_pruned = False

    def either(self, reached: int) -> int:
        verdict = self._both(reached)
        while self._take("-o", "-or"):
            verdict = max(verdict, self._both(min(reached, _YES - verdict)))
        return verdict

    def _both(self, reached: int) -> int:
        verdict = _YES
        while self._pending and self._pending[-1] not in ("-o", "-or", ")"):
            verdict = min(verdict, self._one(min(reached, verdict)))
        return verdict

    def _take(self, *wanted: str) -> bool:
        return bool(self._pending and self._pending[-1] in wanted and self._pending.pop())

    def _next(self) -> str:
        return self._pending.pop() if self._pending else ";"

    def _one(self, reached: int) -> int:
        word = self._next()
        if word in ("!", "-not"):
            return _YES - self._one(reached)
        if word == "(":
            verdict = self.either(reached)
            self._take(")")
            return verdict
        if word in (*_RUNNING, *_PRINTING, "-delete"):
            self.is_acted_on |= reached != _NO
            while word in _RUNNING and self._next() not in (";", "+"):
                pass
        elif word == "-prune":
            self.is_pruned |= reached == _YES
        elif word in ("-maxdepth", "-mindepth"):
            self._next()
        elif word not in ("-a", "-and", *_ALWAYS):
            return self._test(word)
        return _YES

    def _test(self, name: str) -> int:
        if name == "-empty":
            return _YES * self._is_empty()
        value = UNKNOWN if name in _WITHOUT_VALUE or name[:1] != "-" else self._next()
        if UNKNOWN in value:
            return _MAYBE
        if name == "-type":
            return _YES * (self._type() in value.split(","))
        if name.replace("-i", "-") not in ("-name", "-path", "-wholename"):
            return _MAYBE
        text = paths.name(self._shown) if name in ("-name", "-iname") else self._shown
        if name.startswith("-i"):
            text, value = text.lower(), value.lower()
        return _YES * brackets.test(value)(text)

    def _is_empty(self) -> bool:
        try:
            return not (posix.listdir(self._path) if self._type() == "d" else posix.stat(self._path).st_size)
        except OSError:
            return False

    def _type(self) -> str:
        try:
            return _TYPES.get(posix.lstat(self._path).st_mode & 0o170000, "")
        except (OSError, ValueError):
            return ""
