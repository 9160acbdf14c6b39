"""The files that a plugin cannot work without."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator

from hookkit.compiler.rules import Ruleset
from hookkit.plugin import disk, site
from hookkit.plugin.contents import Contents

_CONFIGS = ("hooks/hooks.json", site.MANIFEST, ".mcp.json", ".lsp.json")
_ROOT = r"(?:\{\{\s*(?:plugin|env\.CLAUDE_PLUGIN_ROOT)\s*\}\}|\$\{?CLAUDE_PLUGIN_ROOT\}?(?:\\?\")?)"
_MENTION = re.compile(_ROOT + r"""/([^"'\\\n]+)""")


def unmet(place: site.Site, ruleset: Ruleset, contents: Contents) -> list[str]:
    """A line for each needed file that the zip would lack."""
    folder = os.path.relpath(os.path.dirname(place.rules), place.root)
    read = [os.path.normpath(os.path.join(folder, name)) for name, _, _ in ruleset.sources.inputs]
    reasons = {
        name: "outside the plugin" if name.startswith(("/", "../")) else contents.why_not(name)
        for name in (*read, *_mentioned(place, ruleset))
        if name != "hooks/hookkit"
    }
    return [f"  {name}: {reason}" for name, reason in reasons.items() if reason]


def _mentioned(place: site.Site, ruleset: Ruleset) -> Iterator[str]:
    """The existing files that the rules, other hooks and servers name from the plugin's root."""
    configs = ((disk.content(f"{place.root}/{name}") or b"").decode(errors="replace") for name in _CONFIGS)
    for text in (*configs, *(repr(rule.table) for rule in ruleset.rules)):
        for rest in _MENTION.findall(text):
            for name in (rest, *rest.split()[:1]):  # A name may hold a space, or have arguments after it.
                if os.path.exists(f"{place.root}/{name}"):
                    yield os.path.normpath(name)
