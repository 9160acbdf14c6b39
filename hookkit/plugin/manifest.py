"""A plugin's plugin.json."""

from __future__ import annotations

import os
import re

from hookkit.plugin import git

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def name_from(folder: str) -> str:
    """The folder's name in the lower case and hyphens that the host asks for."""
    import unicodedata

    letters = unicodedata.normalize("NFKD", os.path.basename(folder).casefold())
    plain = re.sub("[\u0300-\u036f'’]", "", letters)
    return "-".join(re.findall("[a-z0-9]+", plain))[:64].rstrip("-") or "my-plugin"


def starter(root: str) -> dict[str, Any]:
    name = name_from(root)
    return {
        "name": name,
        "version": "0.1.0",
        "description": "Hooks, written as rules in rules.toml",
        "author": {"name": git.ask(root, "config", "user.name") or f"The {name} authors"},
    }
