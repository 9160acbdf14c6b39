"""The two rows of the status line, fitted to a width."""

from __future__ import annotations

from hookkit.hosts.claude import status
from hookkit.hosts.claude.status import Span
from hookkit.system import json, paths, terminal
from hookkit.system.json import JsonObject

_UNSAFE = "%'\",\\"
KEEP = "--below"  # The option that names a status line to draw first.


def session_row(payload: JsonObject, now: float, width: int) -> str:
    cache = _cache(json.table(payload.get("prompt_cache")), now)
    name = json.text(json.table(payload.get("output_style")).get("name"))
    style = status.style("" if name == "default" else name)
    context = status.context(json.table(payload.get("context_window")).get("used_percentage"))
    short_cache = (cache[0].replace("cache ", ""), cache[1])
    for parts in ([cache, style, context], [cache, context], [short_cache, context], [context]):
        if status.fits(spans := status.joined(parts, status.BAR), width):
            return _painted(spans)
    return _painted([(context[0].partition(" →")[0], context[1])])


def loaded_row(transcript: str, width: int) -> str:
    return _painted(status.loaded(transcript, width))


def _cache(cache: JsonObject, now: float) -> Span:
    expires = cache.get("expires_at")
    if not cache or cache.get("caching_observed") is False:
        return "", ""
    left = expires - now if cache.get("warm") and isinstance(expires, (int, float)) else 0
    return status.cache(left, json.text(cache.get("ttl")))


def _painted(spans: list[Span]) -> str:
    return "".join(terminal.paint(text, colour, None) if colour else text for text, colour in spans)


def as_word(command: str) -> str:
    """A kept command as an argument. Bash and PowerShell agree on no way to pass a quote."""
    for sign in _UNSAFE if paths.WINDOWS else "":
        command = command.replace(sign, f"%{ord(sign):02X}")
    return command


def from_word(word: str) -> str:
    for sign in _UNSAFE[::-1] if paths.WINDOWS else "":
        word = word.replace(f"%{ord(sign):02X}", sign)
    return word
