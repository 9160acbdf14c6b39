"""Adds rules to the end of rules.toml."""

from __future__ import annotations

import tempfile
from collections.abc import Sequence

import tomli

from hookkit.authoring.importing import toml_text
from hookkit.compiler.rules import Ruleset
from hookkit.errors import HookkitError
from hookkit.hosts.claude.vocabulary import VOCABULARY
from hookkit.system import disk, files, paths
from hookkit.system.json import JsonObject


class NewRule:
    def __init__(self, rule_id: str, table: JsonObject) -> None:
        """`table` has dotted keys. Raises if the rule does not load."""
        self.id = rule_id
        self.text = toml_text.rule({"id": rule_id, **table})
        _require_loading(self.text)
        self.table = tomli.loads(self.text)["rule"][0]


def _require_loading(text: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        files.replace(path := paths.join(folder, "imported.toml"), text.encode())
        if errors := Ruleset(path, VOCABULARY).errors:
            raise HookkitError(errors[0].text)


def add(rules: Sequence[NewRule], ruleset: Ruleset) -> bool:
    """Returns whether any was new."""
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
    return bool(new)
