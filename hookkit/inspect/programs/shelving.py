"""Reads the rows as they are written, and works out ahead of any call what they inherit."""

from __future__ import annotations

import functools
from pathlib import Path

from hookkit.inspect.programs.program import SHELVES, Program, cmdlet_key, shelf_of


def written() -> dict[str, str]:
    rows: dict[str, str] = {}
    for path in sorted(Path(__file__).with_name("rows").glob("*.txt")):
        for line in path.read_text("utf-8").replace("\n    ", " ").splitlines():
            if not line or line.startswith("#"):
                continue
            keys, _, row = line.partition(": ")
            names = keys.split(", ")
            if path.stem == "cmdlets" and line[0] != "$":
                row = f"names={','.join(names)} {row}"
                names = [cmdlet_key(name) for name in names]
            for key in names:
                if key in rows or not row:
                    raise ValueError(f"{path.name}: `{key}` needs exactly one row")
                rows[key] = row
    return {
        key: " ".join(rows[word] if word[0] == "$" else word for word in row.split())
        for key, row in sorted(rows.items())
        if key[0] != "$"
    }


@functools.cache
def shelves() -> list[str]:
    """In each, a line with a key and a line with its row take turns."""
    rows = written()
    for key in list(rows):  # A subcommand comes after its program.
        own, (name, *subcommands) = Program(rows[key]), key.split()
        if subcommands and own.has_options():
            above = Program(rows.get(key.rpartition(" ")[0], ""))
            if above.has("sub"):
                kept = ("all", "long", "abbr", "first")
                rows[key] = " ".join(
                    [word for word in above.row.split() if word[0] == "-" or word in kept] + [own.row]
                )
        if own.has("names"):  # For `allow`, a cmdlet's switches and operands are no risk.
            flags = {flag.partition("/")[0]: kind for flag, kind in own.flags.items()}
            harmless = [
                flag for flag, kind in flags.items() if not kind or flag[1:] in own.listed("positional")
            ]
            rows[key] += "".join(f" !{flag}" for flag in harmless)
        if own.has("runs"):
            rows[key] += "" if own.lists_files() else " none"
            if subcommands:
                rows[name] = f"{rows.get(name, '')} delegates={subcommands[0]}"
    found = [""] * SHELVES
    for key, row in rows.items():
        found[shelf_of(key)] += f"{key}\n{row}\n"
    return found
