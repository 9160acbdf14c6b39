"""The JSON Schema of a rules file, made from the tables that validation reads."""

from __future__ import annotations

import json
from collections.abc import Mapping
from typing import Union

from hookkit.compiler.modes import MODES
from hookkit.compiler.sources import PRESETS
from hookkit.compiler.usages import USAGE_KEYS
from hookkit.hosts.claude.events import EVENTS
from hookkit.hosts.claude.tool_inputs import INPUT_FIELDS, TOOL_NAMES
from hookkit.hosts.claude.vocabulary import FACTS
from hookkit.system.json import JsonObject
from hookkit.words import cells, keys
from hookkit.words.actions import ACTIONS, Action
from hookkit.words.subjects import FOR_TEMPLATES, RUN_RESULTS, SUBJECTS

Described = Union[keys.Word, Action]

_TEXT: JsonObject = {"type": "string"}
_SLOT: JsonObject = {"type": "string", "pattern": r"\{\{"}
_FLAG: JsonObject = {"type": "boolean"}
_DURATION: JsonObject = {"type": ["string", "number"], "pattern": r"^( *[0-9.]+ *([mM][sS]|[smhdSMHD])? *)+$"}


def schema_text() -> str:
    actions: dict[str, Described] = {**ACTIONS, **keys.RUN_KEYS}
    outcome: dict[str, Described] = {**keys.CONDITION_KEYS, **actions, **keys.COUNTING_KEYS}
    definitions = {
        **_shapes(),
        "rule": {**_table({**keys.RULE_KEYS, **outcome}), "required": ["on"]},
        "outcome": _table(outcome),
        "actions": _table(actions),
        "button": _table({**actions, **keys.COUNTING_KEYS}),
        "tests": _table(keys.TESTS),
    }
    top = _table(keys.FILE_KEYS)
    top["properties"]["include"]["examples"] = [[f"hookkit:{name}"] for name in PRESETS]
    schema = {"$schema": "http://json-schema.org/draft-07/schema#", "title": "hookkit rules", **top}
    return json.dumps({**schema, "definitions": definitions}, indent=1) + "\n"


def _ref(shape: str, description: str = "") -> JsonObject:
    reference = {"$ref": f"#/definitions/{shape}"}
    # This draft ignores whatever stands beside a reference.
    return {"description": description, "allOf": [reference]} if description else reference


def _closed(properties: JsonObject) -> JsonObject:
    return {"type": "object", "properties": properties, "additionalProperties": False}


def _table(words: Mapping[str, Described]) -> JsonObject:
    return _closed({name: _ref(word.shape, word.help) for name, word in words.items()})


def _either(*options: JsonObject) -> JsonObject:
    return {"anyOf": list(options)}


def _one_or_more(item: JsonObject) -> JsonObject:
    return _either(item, {"type": "array", "items": item})


def _shapes() -> JsonObject:
    event = {"anyOf": [{"const": name, "description": f"When {row.when}."} for name, row in EVENTS.items()]}
    text = _either(_TEXT, {**_closed({"file": _TEXT}), "required": ["file"]})
    cell = {
        "text": _TEXT,
        "status": {"enum": list(cells.STATUS_PARTS)},
        "color": {"enum": list(cells.COLORS)},
        "line": {"type": "integer", "minimum": 1, "maximum": cells.LINES},
    }
    scalar = {"type": ["string", "number", "boolean"]}
    return {
        **dict.fromkeys(("name", "template"), _TEXT),
        **dict.fromkeys(("names", "keys", "glob"), _one_or_more(_TEXT)),
        "command": _one_or_more(_either(_ref("value"), {**_table(USAGE_KEYS), "required": ["usage"]})),
        "kinds": {"type": "object", "additionalProperties": _ref("names")},
        **dict.fromkeys(("path", "paths"), _ref("value")),
        **dict.fromkeys(("values", "rewrite"), {"type": "object"}),  # noqa: RUF024 - never changed.
        "rules": {"type": "array", "items": _ref("rule")},
        "lists": {"type": "object", "additionalProperties": {"type": "array", "items": _ref("value")}},
        "modes": {"type": "object", "additionalProperties": {"enum": list(MODES)}},
        "event": event,
        "events": _one_or_more(_either(_ref("event"), {"const": "*"})),
        "resets": _one_or_more(_either(_ref("event"), {"const": "prompt"})),
        "examples": _one_or_more({"type": ["string", "object"]}),
        "conditions": _conditions(),
        "value": _either(scalar, _ref("tests"), {"type": "array", "items": _ref("value")}),
        "anything": _either(_ref("value"), {"type": "object", "additionalProperties": _ref("anything")}),
        "named": {"type": "object", "additionalProperties": _ref("value")},
        "tool": _either({"enum": list(TOOL_NAMES)}, _ref("value")),
        "literal": _one_or_more(scalar),
        "text": text,
        "texts": _one_or_more(text),
        "exit": _either({"const": True}, text),
        "true": {"const": True},
        "flag": _FLAG,
        "number": _either({"type": "number"}, _SLOT),
        "count": _either({"type": "integer", "minimum": 1}, _SLOT),
        "duration": _DURATION,
        "durations": _one_or_more(_DURATION),
        "argv": {"type": "array", "items": _TEXT, "minItems": 1},
        "log": {
            **_closed({"file": _TEXT, "line": {}, "text": _TEXT}),
            "required": ["file"],
            "minProperties": 2,
        },
        "reply": _replies(),
        "cell": _either(_TEXT, _closed(cell)),
    }


def _replies() -> JsonObject:
    known = {
        "flag": _FLAG,
        "text": _ref("text"),
        "sequence": _ref("text"),
        "list": {},
        "any": {},
        "output": {},
    }
    shapes = {name: shape for event in EVENTS.values() for name, shape in event.reply_shapes().items()}
    return _closed({name: known.get(shape, {"enum": shape.split("|")}) for name, shape in shapes.items()})


def _conditions() -> JsonObject:
    owners: dict[str, list[str]] = {}
    inside: dict[str, set[str]] = {}
    choices: dict[str, list[str]] = {}
    for name, event in EVENTS.items():
        for field, values in event.field_values().items():
            first, _, rest = field.partition(".")
            owners.setdefault(first, []).append(name)
            inside.setdefault(first, set()).update([rest] if rest else [])
            choices.setdefault(first, []).extend(values)
    properties = {}
    for field, events in owners.items():
        where = "every event" if len(set(events)) == len(EVENTS) else ", ".join(dict.fromkeys(events))
        options = [{"enum": sorted(set(choices[field]))}] if choices[field] else []
        options += [_ref("value"), *_inner_fields(field, inside[field])]
        properties[field] = {"description": f"A field of the payload of {where}.", **_either(*options)}
    for name, word in {**SUBJECTS, **RUN_RESULTS, "count": FOR_TEMPLATES["count"]}.items():
        properties[name] = _ref("anything" if "*" in inside.get(name, ()) else word.shape, word.help)
    facts = _closed({name: _ref("value", text) for name, text in FACTS.items()})
    properties["session"] = {"description": SUBJECTS["session"].help, **facts}
    return {**_closed(properties), "patternProperties": {r"^\$|[.|]": _ref("value")}}


def _inner_fields(field: str, names: set[str]) -> list[JsonObject]:
    if "*" not in names:
        return [_closed(dict.fromkeys(sorted(names), _ref("value")))] if names else []
    usual = sorted(" ".join(INPUT_FIELDS.values()).split()) if field == "tool_input" else []
    return [{**_closed(dict.fromkeys(usual, _ref("anything"))), "additionalProperties": _ref("anything")}]
