"""Adds hookify's rules to the end of rules.toml."""

from __future__ import annotations

import glob
import os
import re
import sys
import tempfile
from collections.abc import Iterator

import tomli

from hookkit.authoring.importing import hookify, toml_text
from hookkit.authoring.importing.hookify_file import HookifyFile
from hookkit.authoring.install import setup
from hookkit.compiler.rules import Ruleset
from hookkit.errors import HookkitError, describe
from hookkit.hosts import sites
from hookkit.hosts.claude.vocabulary import VOCABULARY
from hookkit.system import disk
from hookkit.system.terminal import one_line

PATTERN = "hookify.*.local.md"


class Imported:
    """One hookify file as the text of a rule. A disabled one is commented out."""

    def __init__(self, path: str, taken: set[str]) -> None:
        with open(path, encoding="utf-8-sig") as file:
            source = HookifyFile(file.read())
        front, translation = source.front, hookify.Translation(source)
        stem = os.path.basename(path).removeprefix("hookify.").removesuffix(".local.md")
        self.id = "hookify/" + re.sub(r"[^\w.-]+", "-", front.get("name") or stem)
        while self.id in taken:
            self.id += "-" + re.sub(r"[^\w.-]+", "-", stem)
        self.notes = translation.notes
        self.text = toml_text.rule({"id": self.id, **translation.table})
        _require_loading(self.text)
        self.table = tomli.loads(self.text)["rule"][0]
        enabled = front.get("enabled", "true").lower()
        if enabled not in ("true", "false", ""):
            self.notes.append("it is on, as it was in hookify, where only `enabled: false` turns a rule off")
        elif enabled != "true":
            self.text = re.sub("(?m)^(?=.|\n)", "# ", self.text)
            self.notes.append("it is disabled, so it is commented out")


def files_in(source: str) -> list[str]:
    if os.path.isfile(source):
        return [os.path.abspath(source)]
    folder = glob.escape(os.path.abspath(source))
    found = glob.glob(f"{folder}/.claude/{PATTERN}") or glob.glob(f"{folder}/{PATTERN}")
    if not found:
        raise HookkitError(f"there is no .claude/{PATTERN} in {os.path.abspath(source)}")
    return sorted(found)


def translated(paths: list[str]) -> Iterator[Imported]:
    taken: set[str] = set()
    for path in paths:
        try:
            rule = Imported(path, taken)
        except (HookkitError, OSError, UnicodeDecodeError) as error:
            cause = "it is not UTF-8" if isinstance(error, UnicodeDecodeError) else describe(error)
            print(one_line(f"{disk.shown(path)}: not carried over: {cause}"), file=sys.stderr)
            continue
        for note in dict.fromkeys(rule.notes):
            print(one_line(f"{disk.shown(path)}: note: {note}"), file=sys.stderr)
        taken.add(rule.id)
        yield rule


def _require_loading(text: str) -> None:
    with tempfile.NamedTemporaryFile(suffix=".toml", buffering=0) as file:
        file.write(text.encode())
        if errors := Ruleset(file.name, VOCABULARY).errors:
            raise HookkitError(errors[0].text)


def add(rules: list[Imported], ruleset: Ruleset) -> None:
    before = (disk.content(ruleset.file) or b"").decode("utf-8-sig")
    known = {written.id: written.table for written in ruleset.sources.rules}
    new = [rule for rule in rules if rule.id not in known and rule.text not in before.replace("\r\n", "\n")]
    addition = "\n".join(rule.text for rule in new)
    try:
        tomli.loads(f"{before}\n{addition}")
    except tomli.TOMLDecodeError as error:
        raise HookkitError(f"cannot add to {disk.shown(ruleset.file)}: {error.msg}; use --print") from None
    if new:
        disk.append(ruleset.file, addition, gap="\n")
    for rule in rules:
        if rule in new:
            print(f"added {rule.id}")
        elif known.get(rule.id, rule.table) == rule.table:
            print(f"kept {rule.id}")
        else:
            print(f"kept {rule.id}; it differs, so delete it to import it again")
    if new and (site := sites.of_rules(ruleset.file)):
        setup.synchronize(site)
        print("Disable the hookify plugin, or both will act.")
