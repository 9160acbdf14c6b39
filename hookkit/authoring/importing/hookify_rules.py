"""Finds hookify's files, and makes a rule of each."""

from __future__ import annotations

import re
import sys
from collections.abc import Iterator

from hookkit.authoring import loading, location
from hookkit.authoring.importing import adding, hookify
from hookkit.authoring.importing.adding import NewRule
from hookkit.authoring.importing.hookify_file import HookifyFile
from hookkit.authoring.install import setup
from hookkit.errors import HookkitError, describe
from hookkit.hosts import sites
from hookkit.system import disk, files
from hookkit.system.portable import glob, os
from hookkit.system.terminal import one_line

PATTERN = "hookify.*.local.md"


class Imported(NewRule):
    """One hookify file as the text of a rule. A disabled one is commented out."""

    def __init__(self, path: str, taken: set[str]) -> None:
        with open(path, encoding="utf-8-sig", opener=files.open_to_read) as file:
            source = HookifyFile(file.read())
        front, translation = source.front, hookify.Translation(source)
        stem = os.path.basename(path).removeprefix("hookify.").removesuffix(".local.md")
        rule_id = "hookify/" + re.sub(r"[^\w.-]+", "-", front.get("name") or stem)
        while rule_id in taken:
            rule_id += "-" + re.sub(r"[^\w.-]+", "-", stem)
        self.notes = translation.notes
        super().__init__(rule_id, translation.table)
        enabled = front.get("enabled", "true").lower()
        if enabled not in ("true", "false", ""):
            self.notes.append("it is on, as it was in hookify, where only `enabled: false` turns a rule off")
        elif enabled != "true":
            self.text = re.sub("(?m)^(?=.|\n)", "# ", self.text)
            self.notes.append("it is disabled, so it is commented out")


def convert(sources: list[str], rules_path: str | None, only_print: bool) -> bool:
    """Returns whether each file became a rule."""
    paths = list(dict.fromkeys(path for source in sources for path in _files_in(source)))
    ruleset = None if only_print else loading.load(location.find_rules(rules_path))
    rules = list(_translated(paths))
    if ruleset is None:
        print("\n".join(rule.text for rule in rules), end="")
    elif adding.add(rules, ruleset) and (site := sites.of_rules(ruleset.file)):
        setup.synchronize(site)
        print("Disable the hookify plugin, or both will act.")
    return len(rules) == len(paths)


def _files_in(source: str) -> list[str]:
    if os.path.isfile(source):
        return [os.path.abspath(source)]
    folder = glob.escape(os.path.abspath(source))
    found = glob.glob(f"{folder}/.claude/{PATTERN}") or glob.glob(f"{folder}/{PATTERN}")
    if not found:
        raise HookkitError(f"there is no .claude/{PATTERN} in {disk.whole(source)}")
    return sorted(found)


def _translated(paths: list[str]) -> Iterator[Imported]:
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
