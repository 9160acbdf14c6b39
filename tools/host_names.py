"""Lists the names in the host's published types, for the tests to compare with hookkit's tables.

python tools/host_names.py PACKAGE > tests/data/host-names.json

PACKAGE is the unpacked npm package @anthropic-ai/claude-agent-sdk.
"""

from __future__ import annotations

import json
import re
import sys
from pathlib import Path

_LITERALS = re.compile(r"'[\w-]+'(?: \| '[\w-]+')*")
_TOOL_NAMES = {"FileEdit": "Edit", "FileRead": "Read", "FileWrite": "Write"}


def declarations(path: Path) -> dict[str, str]:
    """Each type's text, without comments."""
    text = re.sub(r"/\*.*?\*/", "", path.read_text(encoding="utf-8"), flags=re.DOTALL)
    pieces = re.split(r"^(?:export )?(?:declare )?(\w+) (\w+)", text, flags=re.MULTILINE)
    found = zip(pieces[1::3], pieces[2::3], pieces[3::3])
    return {name: body for kind, name, body in found if kind in ("type", "interface")}


def members(body: str, types: dict[str, str], indent: int = 4) -> dict[str, list[str]]:
    """The outermost members, each with its values if it has only a few."""
    found = {}
    for name, kind in re.findall(rf'^ {{{indent}}}"?([\w-]+)"?\??:(.*)', body, re.MULTILINE):
        kind = kind.strip(" ;")
        kind = types.get(kind, kind).strip(" =;\n")
        found[name] = re.findall(r"[\w-]+", kind) if _LITERALS.fullmatch(kind) else []
    return found


def extract(package: Path) -> dict[str, object]:
    types = declarations(package / "sdk.d.ts")
    events = sorted(re.findall(r"(\w+)HookInput", types["HookInput"]))

    def of(name: str, indent: int = 4) -> dict[str, list[str]]:
        found = members(types.get(name, ""), types, indent)
        return {
            key: values for key, values in found.items() if key not in ("hook_event_name", "hookEventName")
        }

    tools = {
        name.removesuffix("Input"): list(members(body, {}, indent=2))
        for name, body in declarations(package / "sdk-tools.d.ts").items()
        if name.endswith("Input")
    }
    return {
        "version": json.loads((package / "package.json").read_text(encoding="utf-8"))["version"],
        "permission_modes": re.findall(r"\w+", types["PermissionMode"]),
        "common_fields": of("BaseHookInput"),
        "common_replies": of("SyncHookJSONOutput"),
        "permission_decision": of("PermissionRequestHookSpecificOutput", indent=8),
        "fields": {event: of(f"{event}HookInput") for event in events},
        "replies": {event: of(f"{event}HookSpecificOutput") for event in events},
        "tools": {_TOOL_NAMES.get(name, name): fields for name, fields in tools.items()},
    }


def _lines(table: dict[str, object], nested: tuple[str, ...] = (), indent: str = " ") -> str:
    """One entry to a line, so that a new version of the host makes a readable diff."""
    rows = (
        f"{indent}{json.dumps(key)}: "
        + (_lines(value, indent="  ") if key in nested and isinstance(value, dict) else json.dumps(value))
        for key, value in table.items()
    )
    return "{\n" + ",\n".join(rows) + f"\n{indent[1:]}}}"


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    print(_lines(extract(Path(sys.argv[1])), nested=("fields", "replies", "tools")))
