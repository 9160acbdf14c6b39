"""The `session.*` subjects that come from the mod."""

from __future__ import annotations

import time

from hookkit.hosts.claude.mod import styles
from hookkit.hosts.claude.mod.mailbox import Mailbox
from hookkit.model import folders
from hookkit.system import json


def read(name: str, session_id: str, project: str, rules_file: str) -> object:
    figures = Mailbox(folders.own_folder(rules_file)).figures()
    if name == "mod":
        return bool(figures)
    if name == "next_output_style" and "output_style" in figures:
        built_in = json.listed(figures.get("output_styles"))
        return styles.following(figures["output_style"], built_in, project, rules_file)
    if name in ("context_window", "output_style"):
        return figures.get(name)
    if figures.get("session_id") != session_id:  # It has yet to hear of a /clear.
        return None
    if name == "cache_seconds" and "cache_expires" in figures:
        return max(0, int(figures["cache_expires"] - time.time()))
    if name == "context_used" and figures.get("context_tokens") and figures.get("context_limit"):
        return min(100, round(100 * figures["context_tokens"] / figures["context_limit"]))
    return round(figures["cost"], 2) if name == "cost" and "cost" in figures else None
