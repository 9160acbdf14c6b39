"""Finds the secrets among a plugin's files. Unlike `redact`, it must tell them from placeholders and code."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache

import tomli

from hookkit.compiler.lists import Lists
from hookkit.compiler.locations import Document, Location
from hookkit.inspect.workspace import patterns
from hookkit.system import resources
from hookkit.system.portable import os
from hookkit.words import secrets

_BLANK = r"(?i)x{5}|0{8}|example|placeholder|your|redacted|replace|change_?-?me|\.\.\.|\*\*\*"
_STAND_IN = (
    r"(?i)xxx|12345|abc123|abcdef|test|fake|dummy|sample|todo|insert|here$|^my|foo|^(?:none|null|true|false)$"
    r"|^(?:[a-z]*[-_]?(?:pass|passw(?:or)?d|pwd|secret|token|key)|postgres|root|admin|guest|user)$"
)
_REFERENCE = (
    r"^\$\w+$|^%\w+%$|^[~.]*/|\$[A-Z_]{3}|[\s<>{}()\[\]\\`]|://|^(?:env|file):"
    r"|^[A-Z]+(?:_[A-Z0-9]+)+$|^[\w/-]*\.[A-Za-z]{2,4}$"
)
_KEY_BODY = r"(?:\s|\\n|[\"'])[A-Za-z0-9+/]{40}"
_SETTINGS = r"(?i)(?:^|/)(?:\.?mcp|\.lsp|settings[\w.]*|hooks|plugin)\.json$"
_SECRET_NAME = r"[A-Z0-9]*_(?:KEY|PASS|PWD|PAT)|_?auth|client-key-data|[?&](?:key|sig)"
_IN_ADDRESS = r'"url"\s*:\s*"\w+://[^/"]+([^"?]*)'
_DEFAULT = r"^(?:\$\{\w+:?)?[-=](.*)\}$"  # As in `${TOKEN:-value}`.
_WIDE_MARKS = (b"\xff\xfe", b"\xfe\xff")


@cache
def _listed(name: str, form: str = "{}") -> list[patterns.PathPattern]:
    text, lists = resources.read("presets/secrets.toml"), Lists()
    lists.define(tomli.loads(text)["list"], Location(Document("hookkit:secrets", text, [])))
    return [patterns.parse(form.format(item)) for item in lists.items(f"secrets/{name}")]


def _among(listed: list[patterns.PathPattern], name: str) -> bool:
    return any(patterns.matches(pattern, "/plugin/" + name.lower(), "/plugin", "/home") for pattern in listed)


def has_secret_name(name: str, is_folder: bool) -> bool:
    """`name` is from the plugin's root. A folder that is not hidden, such as a skill, can have any name."""
    last = os.path.basename(name)
    if _among(_listed("harmless"), last):
        return False
    if _among(_listed("stores", "**/{}"), name):
        return True
    if (is_folder and not last.startswith(".")) or last.endswith(".pem"):  # Its text says if it is public.
        return False
    return _among(_listed("files") + _listed("suspects"), last)


def is_private_key(start: bytes) -> bool:
    text = _text(start).lstrip()
    found = re.match(secrets.PRIVATE_KEY, text)
    return bool(found and re.search(_KEY_BODY, found[2]))


def _text(data: bytes) -> str:
    """Secrets are ASCII, which reads the same in every other usual encoding."""
    return data.decode("utf-16" if data.startswith(_WIDE_MARKS) else "utf-8-sig", "replace")


def find(name: str, data: bytes) -> dict[int, str]:
    """What each line that holds a secret seems to hold. Never the secret itself."""
    text = _text(data)
    lines: dict[int, str] = {}
    line, counted = 1, 0
    for position, what in sorted(_secrets(name, text)):
        line, counted = line + text.count("\n", counted, position), position
        lines.setdefault(line, what)
    return lines


def _secrets(name: str, text: str) -> Iterator[tuple[int, str]]:
    for found in _each(secrets.PRIVATE_KEY, text=text):
        if re.search(_KEY_BODY, found[2][:2000]):
            yield found.start(), "a private key"
    for found in _each(*secrets.TOKENS, text=text):
        if _is_token(found[2]):
            yield found.start(), "a token"
    if "\0" in text:
        return  # In a binary file, a name beside a value is chance.
    is_settings = bool(re.search(_SETTINGS, name))
    for found in _each(*secrets.NAMED, text=text):
        if _names_a_secret(found) and _is_password(found[2], is_settings):
            yield found.start(2), "a password or key"
    for found in _each(_IN_ADDRESS, text=text) if is_settings else ():
        if any(map(_is_key_in_address, found[1].split("/"))):
            yield found.start(1), "a key in an address"
    for found in _each(*secrets.PLACED, text=text):
        if any(_is_password(part.rpartition("=")[2] or part, is_settings) for part in found[2].split("; ")):
            yield found.start(2), "a password or key"


def _each(*shapes: str, text: str) -> Iterator[re.Match[str]]:
    for shape in shapes:
        yield from re.finditer(shape, text)


def _names_a_secret(found: re.Match[str]) -> bool:
    """`redact` also masks `token_type` and `cache_key`, which is no reason to refuse a plugin."""
    name = found[1].rstrip("\\\"' \t\r\n=:>,")
    return bool(re.search(secrets.FIELD_NAME, name) or re.fullmatch(_SECRET_NAME, name))


def _is_token(value: str) -> bool:
    if len(value) < 20 or re.search(_BLANK, value):
        return False
    return bool(re.search(r"[A-Za-z0-9]{20}", value)) or _is_random(value)


def _is_key_in_address(part: str) -> bool:
    """A UUID or a hash is more often a server's name."""
    return bool(re.fullmatch(r"[\w=%-]*[g-zG-Z][\w=%-]*", part)) and _is_token(part) and _is_random(part)


def _is_password(written: str, is_settings: bool) -> bool:
    """Where settings are kept, any literal is one. Among code and prose, it must not read like words."""
    value = re.sub(_DEFAULT, r"\1", written.strip("\\\"'`"))
    if len(value) < 6 or any(re.search(shape, value) for shape in (_BLANK, _REFERENCE)):
        return False
    if len(value) >= 20 and _is_random(value) and is_settings:
        return True
    return not re.search(_STAND_IN, value) and (is_settings or _is_random(value))


def _is_random(value: str) -> bool:
    """Whether letters and digits alternate as they do in no name, or cases do as in no word."""
    if not value.isascii():
        return False
    turns = len(re.findall(r"(?=[A-Za-z][0-9]|[0-9][A-Za-z])", value))
    humps = len(re.findall(r"[a-z][A-Z]", value))
    if re.fullmatch(r"[A-Za-z_]\w*(?:\.[A-Za-z_]\w*)+", value) and turns < 6:
        return False
    return len(value) >= 8 and (
        turns >= max(3, len(value) / 10) or (len(value) >= 20 and humps >= len(value) / 5)
    )
