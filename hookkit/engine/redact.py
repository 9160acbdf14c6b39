"""Masks what looks like a secret. It goes by shape and by name, so it cannot know them all."""

from __future__ import annotations

from hookkit.lean import regex

TYPE_CHECKING = False
if TYPE_CHECKING:
    from re import Pattern

_MASK = "[redacted]"


def compiled() -> tuple[regex.Frozen, ...]:
    """For the compiler, which stores them in the plan so that a call need not import `re`."""
    from hookkit.language import secrets

    patterns = (secrets.FIELD_NAME, secrets.PRIVATE_KEY, *secrets.PLACED, *secrets.NAMED, *secrets.TOKENS)
    return tuple(regex.freeze(pattern, False)[0] for pattern in patterns)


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
