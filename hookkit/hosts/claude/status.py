"""The parts of the status line, which the row above the prompt can show too."""

from __future__ import annotations

from hookkit.hosts.claude.transcript import index
from hookkit.hosts.claude.transcript.ledger import Block
from hookkit.system import terminal

Span = tuple[str, str]  # Its text, and its colour or "".

BAR = " │ "
_HANDOFF_PERCENT = 60
_FULL_PERCENT = 80
_EXPIRING_SHARE = 6  # Ten minutes of an hour, fifty seconds of five minutes.
_LIFETIMES = {"5m": 300, "1h": 3600}
_BYTES_PER_TOKEN = 4
_LONGEST_NAME = 24


def cache(seconds_left: float, lifetime: str) -> Span:
    if seconds_left <= 0:
        return "⧗ cache cold", "red"
    minutes = f"{seconds_left // 60:.0f}" if seconds_left >= 60 else "<1"
    is_expiring = seconds_left * _EXPIRING_SHARE <= _LIFETIMES.get(lifetime, 0)
    return f"⧗ cache {minutes}m", "yellow" if is_expiring else "green"


def style(name: str) -> Span:
    return _label(name.rpartition(":")[2]), "cyan"


def context(percent: object) -> Span:
    if not isinstance(percent, (int, float)):
        return "ctx –", "dim"
    if percent < _HANDOFF_PERCENT:
        return f"ctx {percent // 1:.0f}%", ""
    return f"ctx {percent // 1:.0f}% → /handoff", "yellow" if percent < _FULL_PERCENT else "red"


def loaded(transcript: str, width: int) -> list[Span]:
    try:
        return _fitted(index.read(transcript)[0].loaded(), width)
    except (OSError, ValueError):
        return [("loaded: unknown", "")]


def _fitted(blocks: list[Block], width: int) -> list[Span]:
    """What does not fit is counted at the end: the small go first, and duplicates last."""
    heading = [("loaded:", "dim"), (" ", "")]
    shown = dict(enumerate(_block_spans(blocks)))
    for place in sorted(shown, key=lambda place: (blocks[place][5] > 1, blocks[place][4])):
        left_out = len(blocks) - len(shown)
        if len(shown) < width:
            spans = heading + joined([*shown.values(), (f"+{left_out}" if left_out else "", "dim")], "  ")
            if fits(spans, width):
                return spans
        del shown[place]
    return [*heading, (_tokens(sum(block[4] for block in blocks)), "")] if blocks else []


def joined(spans: list[Span], separator: str) -> list[Span]:
    return [part for span in spans if span[0] for part in ((separator, ""), span)][1:]


def fits(spans: list[Span], width: int) -> bool:
    text = "".join(text for text, _ in spans)
    # From U+2E80 on, nearly all that a name may hold is East Asian or an emoji: two columns each.
    return len(text) <= width and len(text) + sum(letter >= "\u2e80" for letter in text) <= width


def _block_spans(blocks: list[Block]) -> list[Span]:
    """A skill's name leaves out its plugin, unless that is what tells two apart."""
    short = [name.rpartition(":")[2] if not digest else name for _, _, name, digest, _, _ in blocks]
    spans = []
    for (_, _, name, _, size, copies), short_name in zip(blocks, short):
        text = f"{_label(short_name if short.count(short_name) == 1 else name)} {_tokens(size)}"
        spans.append((f"{text} ×{copies}", "yellow") if copies > 1 else (text, ""))
    return spans


def _label(name: str) -> str:
    name = terminal.one_line(name)
    return name if len(name) <= _LONGEST_NAME else f"{name[: _LONGEST_NAME - 6]}…{name[-5:]}"


def _tokens(size: int) -> str:
    tokens = -(-size // _BYTES_PER_TOKEN)
    return f"{tokens}" if tokens < 1000 else f"{tokens / 1000:.{int(tokens < 9950)}f}k"
