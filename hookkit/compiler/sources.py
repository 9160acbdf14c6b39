"""Reads a rules file and all that it includes."""

from __future__ import annotations

import tomli

from hookkit.compiler import shapes, suggest
from hookkit.compiler.lists import Lists
from hookkit.compiler.locations import Document, Invalid, Location, Problem, unknown
from hookkit.model.folders import RULES_LIMIT, Input, observe, plugin_folder
from hookkit.system import files, json, paths, resources, store
from hookkit.words.keys import FILE_KEYS, RULE_KEYS

_GUARD_TOPICS = (
    "git hooks remotes files disks system downloads secrets databases containers kubernetes infrastructure "
    "aws gcloud azure hosting publishing self"
)
_READ_ONLY_TOPICS = "shell files git packages containers cloud system databases web lists"
PRESETS = (
    *("autonomy", "guard", "read-only", "secrets"),
    *(f"guard/{topic}" for topic in _GUARD_TOPICS.split()),
    *(f"read-only/{topic}" for topic in _READ_ONLY_TOPICS.split()),
)
_DEPTH_LIMIT = 20
# The plugin of a `hookkit auto` job has this folder, with the user's files as they were at its start.
KEPT = ".hookkit-kept"
_CURLY_QUOTES = "“”‘’„"


class Written:
    """One `[[rule]]` as its author wrote it. `folder` leads from the main file's folder to its own."""

    def __init__(self, table: shapes.Table, location: Location, folder: str, preset: str) -> None:
        self.table = table
        self.location = location
        self.folder = folder
        self.preset = preset
        self.plugin = ""  # Its `{{ plugin }}`, unless that is the main file's.
        own_id = table.get("id")
        self.id = (f"{preset}/{own_id}" if preset else own_id) if isinstance(own_id, str) else ""


def kept_name(path: str) -> str:
    return f"{KEPT}/{store.fingerprint(path)}"


class Sources:
    def __init__(self, rules_file: str) -> None:
        self.folder = paths.parent(rules_file)
        self.inputs: list[Input] = []
        self.errors: list[Problem] = []
        self.rules: list[Written] = []
        self.off: list[tuple[str, Location]] = []
        self.modes: list[tuple[object, Location]] = []
        self.vouched: dict[str, list[str]] = {"not_secret": [], "not_shipped": []}
        self.lists = Lists()
        self._open: list[str] = []
        self._done: set[str] = set()
        self._looked_at: set[tuple[str, bool]] = set()
        self._size = 0
        self._is_job = files.is_folder(f"{self.folder}/{KEPT}")
        try:
            self._read_file(paths.name(rules_file))
        except Invalid as error:
            self.errors.append(Problem(paths.name(rules_file), 0, str(error)))
        self.lists.resolve([(rule.table, rule.location) for rule in self.rules])

    def look(self, name: str, content: bool = True) -> bytes | None:
        """Read a file, or only see that it exists, and make the plan's cache depend on what was seen."""
        if self._is_job and files.exists(f"{self.folder}/{kept_name(name)}"):
            name = kept_name(name)
        seen = observe(paths.join(self.folder, name), content)
        if (name, content) not in self._looked_at:
            self._looked_at.add((name, content))
            self.inputs.append((name, content, seen))
        return seen[1:] if seen.startswith(b"+") else None

    def missing(self, name: str) -> Invalid:
        path = paths.join(self.folder, name)
        if files.exists(path):
            return Invalid(f"cannot read {paths.native(path)}: it is a folder, or permission is lacking")
        siblings = files.names(paths.parent(path)) if files.is_folder(paths.parent(path)) else []
        close = suggest.nearest(paths.name(name), siblings)
        return Invalid(
            f"there is no file {paths.native(path)}" + (f"; did you mean `{close}`?" if close else "")
        )

    def _read_file(self, name: str) -> None:
        data = self.look(name)
        if data is None:
            raise self.missing(name)
        identity = paths.resolve(paths.join(self.folder, name))
        if identity in self._open:
            raise Invalid(f"`{name}` includes itself")
        if len(self._open) > _DEPTH_LIMIT:
            raise Invalid(f"includes are nested more than {_DEPTH_LIMIT} deep")
        if identity in self._done:
            return
        self._size += len(data)
        if self._size > RULES_LIMIT:
            raise Invalid("the rules are larger than the limit of 4 MiB")
        self._done.add(identity)
        try:
            text = data.decode("utf-8-sig")
        except UnicodeDecodeError as error:
            line = data.count(b"\n", 0, error.start) + 1
            self.errors.append(Problem(name, line, "this is not UTF-8; save the file as UTF-8"))
            return
        self._open.append(identity)
        first = len(self.rules)
        self._parse(name, text, name.rpartition("/")[0] or ".", "")
        self._open.pop()
        if self._is_job and len(self._open) == 1 and name.startswith("/"):  # Given by `--rules`.
            for rule in self.rules[first:]:
                rule.plugin = plugin_folder(name)

    def _read_preset(self, name: str) -> None:
        known = [f"hookkit:{preset}" for preset in PRESETS]
        if name not in known:
            raise unknown("preset", name, known)
        if name not in self._done:
            self._done.add(name)
            preset = name.partition(":")[2]
            self._parse(name, resources.read(f"presets/{preset}.toml"), ".", preset.partition("/")[0])

    def _parse(self, name: str, text: str, folder: str, preset: str) -> None:
        try:
            table = _preset_table(name, text) if preset else tomli.loads(text)
        except tomli.TOMLDecodeError as error:
            self.errors.append(Problem(name, error.lineno, _syntax_error(error)))
            return
        except (RecursionError, ValueError) as error:
            self.errors.append(Problem(name, 1, f"not valid TOML: {error}"))
            return
        top = Location(Document(name, text, self.errors))
        for key in RULE_KEYS.keys() & table.keys():
            (top / key).error(f"`{key}` belongs in a rule: put a `[[rule]]` line above it")
        if RULE_KEYS.keys().isdisjoint(table):
            shapes.known_keys(table, FILE_KEYS, top)
        for included in _names("include", table, top):
            with top / "include":
                if included.startswith("hookkit:"):
                    self._read_preset(included)
                else:
                    self._read_file(_from(folder, included))
        self.off += [(rule_id, top / "off") for rule_id in _names("off", table, top)]
        if table.get("mode", {}) != {}:
            self.modes.append((table["mode"], top / "mode"))
        for key, names in self.vouched.items():
            names += _names(key, table, top)
        if table.get("list", {}) != {}:
            self.lists.define(table["list"], top / "list")
        rules = table.get("rule", [])
        if isinstance(rules, list) and all(isinstance(rule, dict) for rule in rules):
            self.rules += (Written(rule, top / "rule" / at, folder, preset) for at, rule in enumerate(rules))
        else:
            (top / "rule").error("each rule starts with `[[rule]]`, in double brackets")


def _preset_table(name: str, text: str) -> json.JsonObject:
    """The build puts each preset in the bundle as JSON too, which is far quicker to read."""
    try:
        return json.table(json.loads(resources.read(f"presets/{name.partition(':')[2]}.json")))
    except FileNotFoundError:  # A checkout has only the TOML.
        return tomli.loads(text)


def _from(folder: str, name: str) -> str:
    if name.startswith("~/"):
        raise Invalid("`include` starts at this file's folder, and does not expand `~`")
    return paths.join(folder, name).removeprefix("./").removeprefix("./")


def _names(key: str, table: shapes.Table, top: Location) -> list[str]:
    with top / key:
        return [] if table.get(key, []) == [] else shapes.texts(key, table[key])
    return []


def _syntax_error(error: tomli.TOMLDecodeError) -> str:
    at = error.doc[error.pos : error.pos + 1]
    line = error.doc.split("\n")[error.lineno - 1]
    advice = ""
    if any(quote in line for quote in _CURLY_QUOTES):
        advice = "; the line has curly quotes, and TOML needs straight ones"
    elif at == "\0" or "\0" in line:
        advice = "; save the file as UTF-8"
    elif at.isspace() and not at.isascii():
        advice = f"; the line has a special space (U+{ord(at):04X})"
    elif "Unescaped" in error.msg or "hex value" in error.msg:
        advice = "; write a regex in single quotes"
    elif "overwrite" in error.msg:
        advice = "; a key appears twice: use a list for several values, or start a new `[[rule]]`"
    elif error.msg == "Invalid value":
        advice = "; text needs quotes"
    return f"not valid TOML: {error.msg} (column {error.colno}){advice}"
