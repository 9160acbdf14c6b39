"""The two rows of the status line, fitted to a width."""

from __future__ import annotations

from hookkit.hosts.claude.transcript.ledger import Block
from hookkit.system import json, paths, terminal
from hookkit.system.json import JsonObject

Cell = tuple[str, str]  # Its text, and its colour or "".

_UNSAFE = "%'\",\\"
KEEP = "--below"  # The option that names a status line to draw first.
_HANDOFF_PERCENT = 60
_FULL_PERCENT = 80
_EXPIRING_SHARE = 6  # Ten minutes of an hour, fifty seconds of five minutes.
_LIFETIMES = {"5m": 300, "1h": 3600}
_BYTES_PER_TOKEN = 4
_LONGEST_NAME = 24


def session_row(payload: JsonObject, now: float, width: int) -> str:
    cache, style = _cache(json.table(payload.get("prompt_cache")), now), _style(payload)
    context = _context(json.table(payload.get("context_window")).get("used_percentage"))
    short_cache = (cache[0].replace("cache ", ""), cache[1])
    bare_context = (context[0].partition(" →")[0], context[1])
    for cells in ([cache, style, context], [cache, context], [short_cache, context], [context]):
        if _fits(cells, " │ ", width):
            return _joined(cells, " │ ")
    return _joined([bare_context], "")


def loaded_row(blocks: list[Block], width: int) -> str:
    """What does not fit is counted at the end: the small go first, and duplicates last."""
    shown = dict(enumerate(_block_cells(blocks)))
    for index in sorted(shown, key=lambda index: (blocks[index][5] > 1, blocks[index][4])):
        left_out = len(blocks) - len(shown)
        cells = [*shown.values(), (f"+{left_out}" if left_out else "", "dim")]
        if len(shown) < width and _fits(cells, "  ", width - len("loaded: ")):
            return _joined([("loaded:", "dim"), (_joined(cells, "  "), "")], " ")
        del shown[index]
    total = _tokens(sum(block[4] for block in blocks))
    return _joined([("loaded:", "dim"), (total, "")], " ") if blocks else ""


def _cache(cache: JsonObject, now: float) -> Cell:
    expires = cache.get("expires_at")
    if not cache or cache.get("caching_observed") is False:
        return "", ""
    if not cache.get("warm") or not isinstance(expires, (int, float)) or expires <= now:
        return "⧗ cache cold", "red"
    left = expires - now
    is_expiring = left * _EXPIRING_SHARE <= _LIFETIMES.get(json.text(cache.get("ttl")), 0)
    return f"⧗ cache {f'{left // 60:.0f}' if left >= 60 else '<1'}m", "yellow" if is_expiring else "green"


def _style(payload: JsonObject) -> Cell:
    name = json.text(json.table(payload.get("output_style")).get("name"))
    return ("" if name == "default" else _label(name.rpartition(":")[2])), "cyan"


def _context(percent: object) -> Cell:
    if not isinstance(percent, (int, float)):
        return "ctx –", "dim"
    if percent < _HANDOFF_PERCENT:
        return f"ctx {percent // 1:.0f}%", ""
    return f"ctx {percent // 1:.0f}% → /handoff", "yellow" if percent < _FULL_PERCENT else "red"


def _block_cells(blocks: list[Block]) -> list[Cell]:
    """A skill's name leaves out its plugin, unless that is what tells two apart."""
    short = [name.rpartition(":")[2] if not digest else name for _, _, name, digest, _, _ in blocks]
    cells = []
    for (_, _, name, _, size, copies), short_name in zip(blocks, short):
        text = f"{_label(short_name if short.count(short_name) == 1 else name)} {_tokens(size)}"
        cells.append((f"{text} ×{copies}", "yellow") if copies > 1 else (text, ""))
    return cells


def _label(name: str) -> str:
    name = terminal.one_line(name)
    return name if len(name) <= _LONGEST_NAME else f"{name[: _LONGEST_NAME - 6]}…{name[-5:]}"


def _tokens(size: int) -> str:
    tokens = -(-size // _BYTES_PER_TOKEN)
    return f"{tokens}" if tokens < 1000 else f"{tokens / 1000:.{int(tokens < 9950)}f}k"


def _fits(cells: list[Cell], separator: str, width: int) -> bool:
    text = separator.join(text for text, _ in cells if text)
    # From U+2E80 on, nearly all that a name may hold is East Asian or an emoji: two columns each.
    return len(text) <= width and len(text) + sum(letter >= "\u2e80" for letter in text) <= width


def _joined(cells: list[Cell], separator: str) -> str:
    return separator.join(
        terminal.paint(text, colour, None) if colour else text for text, colour in cells if text
    )


def as_word(command: str) -> str:
    """A kept command as an argument. Bash and PowerShell agree on no way to pass a quote."""
    for sign in _UNSAFE if paths.WINDOWS else "":
        command = command.replace(sign, f"%{ord(sign):02X}")
    return command


def from_word(word: str) -> str:
    for sign in _UNSAFE[::-1] if paths.WINDOWS else "":
        word = word.replace(f"%{ord(sign):02X}", sign)
    return word
