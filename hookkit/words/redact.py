"""Masks what looks like a secret. It goes by shape and by name, so it cannot know them all."""

from __future__ import annotations

from re import Pattern

from hookkit.system import regex
from hookkit.words import secrets

_MASK = "[redacted]"


def sources() -> tuple[str, ...]:
    """For the compiler, which stores them in the plan so that a call need not import `re`."""
    return (secrets.FIELD_NAME, secrets.PRIVATE_KEY, *secrets.PLACED, *secrets.NAMED, *secrets.TOKENS)


def redact(value: object, patterns: tuple[regex.Frozen, ...]) -> object:
    return _masked(value, *map(regex.thaw, patterns))


def _masked(value: object, key: Pattern[str], *secrets: Pattern[str]) -> object:
    if isinstance(value, list):
        return [_masked(item, key, *secrets) for item in value]
    if isinstance(value, dict):
        return {
            name: _MASK if key.search(name) else _masked(item, key, *secrets) for name, item in value.items()
        }
    if not isinstance(value, str):
        return value
    for secret in secrets:
        value = secret.sub(lambda found: found[1] + _MASK, value)
    return value
