"""What `find` runs, deletes and picks. A test that cannot be worked out here, such as `-mtime`, may hold."""

from __future__ import annotations

from collections.abc import Iterator

from hookkit.inspect.behaviour.wrapping import MOST_INPUTS, Wrapping
from hookkit.inspect.commands.command import Command, Found, Named
from hookkit.inspect.commands.place import UNKNOWN, Place
from hookkit.inspect.workspace import brackets, contents
from hookkit.inspect.workspace.contents import Folder
from hookkit.system import files as disk
from hookkit.system import paths

# Three-valued logic: `and` is the lesser, `or` the greater.
_NO, _MAYBE, _YES = 0, 1, 2
_RUNNING = ("-exec", "-execdir", "-ok", "-okdir")
_PRINTING = ("-print", "-print0")
_ALWAYS = ("-depth", "-d", "-xdev", "-mount", "-follow", "-ls", "-true", "-daystart", "-noleaf")
_WITHOUT_VALUE = ("-readable", "-writable", "-executable", "-nouser", "-nogroup", "-quit")
_OPTIONS = ("-H", "-L", "-P", "-E", "-x", "-s", "-D", "-O1", "-O2", "-O3", "--")


def roots_of(words: list[str]) -> list[str]:
    roots: list[str] = []
    for before, word in zip(words, words[1:]):
        if (word in _OPTIONS or before == "-D") and not roots:
            continue
        if word.startswith("-") or word in ("(", "!"):
            break
        roots.append(word)
    return roots or ["."]


def found(command: Command) -> list[Found]:
    """Something below each root, with its name if one is asked for."""
    names = command.arguments.given("-name", "-iname")
    is_sure = len(names) == 1 and {"!", "-not", "-o", "-or", "-prune"}.isdisjoint(command.words)
    return found_by_words(command.base, command.words, names[0] if is_sure else "")


def found_by_words(start: Place, words: list[str], name: str) -> list[Found]:
    def below(root: str) -> Found:
        def folders(whole: bool) -> Iterator[Folder]:
            for folder in start.matching(root) if UNKNOWN not in root else ():
                yield contents.Folder(folder, selects=_Selection(words, root, folder, whole).selects)

        return f"{root.rstrip('/')}/{UNKNOWN}/{name}".removesuffix("/"), folders

    return list(map(below, roots_of(words)[:MOST_INPUTS]))


def stand_ins(command: Command) -> list[str]:
    return [stand_in for stand_in, _ in found(command)]


def run(wrapping: Wrapping) -> None:
    words, start = wrapping.command.words, 0
    inputs = stand_ins(wrapping.command) if not set(_RUNNING).isdisjoint(words) else []
    for at, word in enumerate([*words, ";"]):
        if not start and word in _RUNNING:
            start = at + 1
        elif start and (word == ";" or (word == "+" and words[at - 1] == "{}")):
            wrapping.take_inputs()
            mark = len(wrapping.shell.changes)
            if words[start - 1].endswith("dir"):
                wrapping.shell.assign("PWD", [UNKNOWN])
            wrapping.run_each(words[start:at], "{}", inputs)
            wrapping.shell.undo(mark)
            start = 0


def files(command: Command, operands: list[str], writes: bool) -> Named:
    deleted = stand_ins(command) if _deletes(command) else []
    return [(word, False) for word in roots_of(command.words)] + [(word, True) for word in deleted]


def _deletes(command: Command) -> bool:
    """Not where `-delete` is the value of a test. After `--` it reads as an operand."""
    return command.arguments.has("-delete") or "-delete" in command.arguments.operands


class _Selection:
    """What one `find` picks below `root`, which is `folder` on disk. `whole` folders take their contents."""

    def __init__(self, words: list[str], root: str, folder: str, whole: bool) -> None:
        starts = (at for at, word in enumerate(words) if word[:1] in ("-", "(", "!") and word not in _OPTIONS)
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
            return _YES * (disk.kind(self._path) in value.split(","))
        if name.replace("-i", "-") not in ("-name", "-path", "-wholename"):
            return _MAYBE
        text = paths.name(self._shown) if name in ("-name", "-iname") else self._shown
        if name.startswith("-i"):
            text, value = text.lower(), value.lower()
        return _YES * brackets.test(value)(text)

    def _is_empty(self) -> bool:
        if disk.kind(self._path) == "d":
            return not any(disk.listing(self._path))
        found = disk.stat(self._path)
        return found is not None and not found.st_size
