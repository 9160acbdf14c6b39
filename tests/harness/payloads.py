"""Compares a payload that the host sent with the event table."""

from hookkit.hosts.claude.events import EVENTS


def unknown_to_the_table(payload):
    """The fields and values that the event's row lacks."""
    event = payload["hook_event_name"]
    fields = EVENTS[event].field_values()
    for name, value in _flattened(payload, fields):
        if name not in fields:
            yield f"{event}.{name}"
        elif fields[name] and value not in fields[name]:
            yield f"{event}.{name}={value}"


def _flattened(payload, fields):
    for name, value in payload.items():
        if f"{name}.*" in fields:
            continue
        if isinstance(value, dict):
            yield from ((f"{name}.{key}", inner) for key, inner in value.items())
        else:
            yield name, value
