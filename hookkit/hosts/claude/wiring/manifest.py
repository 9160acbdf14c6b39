"""A plugin's plugin.json."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator

from hookkit.system import git
from hookkit.system.json import JsonObject
from hookkit.system.portable import os
from hookkit.system.settings_file import SettingsFile

PARTS = ("major", "minor", "patch")
_RESERVED = ("claude", "anthropic")  # The host refuses these in a name, and `cc-plugin` at its start.


def name_from(folder: str) -> str:
    """The folder's name in the lower case and hyphens that the host asks for."""
    letters = unicodedata.normalize("NFKD", os.path.basename(folder).casefold())
    plain = re.sub("[\u0300-\u036f'’]", "", letters)
    words = [word for word in re.findall("[a-z0-9]+", plain) if not word.startswith(_RESERVED)]
    return re.sub("^(?:cc-)+(?=plugin)", "", "-".join(words))[:64].rstrip("-") or "my-plugin"


def starter(root: str) -> JsonObject:
    name = name_from(root)
    return {
        "name": name,
        "version": "0.1.0",
        "description": "Hooks, written as rules in rules.toml",
        "author": {"name": git.ask(root, "config", "user.name") or f"The {name} authors"},
    }


def faults(data: JsonObject) -> Iterator[str]:
    """Those for which the host drops the whole plugin."""
    name = data.get("name")
    if not isinstance(name, str) or not re.fullmatch(r"[^\s/\\]+", name):
        yield 'the plugin needs a `name` with no spaces or slashes, such as "my-plugin"'


def bump(file: SettingsFile, part: str) -> None:
    version = file.data.get("version", "0.0.0")
    found = re.fullmatch(r"(v?)(\d+)\.(\d+)\.(\d+)(-[\w.-]+)?(\+[\w.-]+)?", f"{version}")
    if not found:
        raise file.refusal(f"cannot bump the version `{version}`: it is not like 1.2.3")
    numbers, at = [int(number) for number in found.group(2, 3, 4)], PARTS.index(part)
    # 1.3.0-beta comes before 1.3.0, which is therefore its next patch or minor version.
    is_prerelease_of_it = found[5] and not any(numbers[at + 1 :])
    if not is_prerelease_of_it:
        numbers[at] += 1
    numbers[at + 1 :] = [0] * len(numbers[at + 1 :])
    file.data["version"] = found[1] + ".".join(map(str, numbers))
