"""Brace expansion: `a{b,c}` and `{1..3}`."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hookkit.inspect.shell.line import Shell
    from hookkit.inspect.shell.syntax import Part

_LONGEST_RANGE = 256
_OPEN, _COMMA, _CLOSE = (("text", character, False, None) for character in "{,}")
_UNKNOWN: Part = ("unknown", "", True, [])


def expand(shell: Shell, parts: list[Part]) -> list[list[Part]]:
    """The words that `parts` stands for. If they are too many, the last is unknown."""
    pending = [[token for part in parts for token in _tokens(part)]]
    # A substitution is walked again in each copy, and may be as long as the line.
    weight = sum(len(text) + (len(shell.line.text) if inner else 1) for _, text, _, inner in parts)
    done: list[list[Part]] = []
    while pending:
        tokens = pending.pop()
        start, end, choices = _first_group(tokens)
        if not choices:
            done.append(_merged(tokens))
        elif shell.spend(weight * len(choices)):
            pending += [tokens[:start] + choice + tokens[end + 1 :] for choice in reversed(choices)]
        else:
            return [*done, [_UNKNOWN, *parts]]
    return done


def _tokens(part: Part) -> list[Part]:
    kind, text, quoted, _ = part
    if kind != "text" or quoted:
        return [part]
    for character in "{,}":
        text = text.replace(character, f" {character} ")  # Unquoted text holds no space of its own.
    return [("text", token, False, None) for token in text.split(" ") if token]


def _merged(tokens: list[Part]) -> list[Part]:
    """With its leading unquoted text in one part again, where a `~` is looked for."""
    count = next((at for at, token in enumerate(tokens) if token[0] != "text" or token[2]), len(tokens))
    lead = "".join([token[1] for token in tokens[:count]])
    return [("text", lead, False, None), *tokens[count:]] if lead else tokens


def _first_group(tokens: list[Part]) -> tuple[int, int, list[list[Part]]]:
    """Where the first group that expands opens and closes, and its choices."""
    open_groups: list[list[int]] = []
    first: list[int] = []
    for at, token in enumerate(tokens):
        if token == _OPEN:
            open_groups.append([at])
        elif open_groups and token == _COMMA:
            open_groups[-1].append(at)
        elif open_groups and token == _CLOSE:
            marks = [*open_groups.pop(), at]
            expands = len(marks) > 2 or (at - marks[0] == 2 and _range(tokens[at - 1]))
            if expands and (not first or marks[0] < first[0]):
                first = marks
            if first and not open_groups:
                break
    if len(first) == 2:
        return first[0], first[1], _range(tokens[first[0] + 1])
    choices = [tokens[start + 1 : end] for start, end in zip(first, first[1:])]
    return (first[0], first[-1], choices) if first else (0, 0, [])


def _range(token: Part) -> list[list[Part]]:
    kind, text, quoted, _ = token
    low, dots, high = text.partition("..")
    if kind != "text" or quoted or not dots or len(text) > 30:
        return []
    if len(low) == len(high) == 1 and (low + high).isalpha() and text.isascii():
        return [[("text", chr(code), True, None)] for code in _between(ord(low), ord(high))]
    if not all(number.removeprefix("-").isdecimal() for number in text.split("..")):
        return []
    if ".." in high or abs(int(high) - int(low)) > _LONGEST_RANGE:
        return [[_UNKNOWN]]
    is_padded = any(number.startswith("0") and number != "0" for number in (low, high))
    width = max(len(low), len(high)) if is_padded else 0
    return [[("text", str(number).zfill(width), True, None)] for number in _between(int(low), int(high))]


def _between(first: int, last: int) -> range:
    return range(first, last + 1) if first <= last else range(first, last - 1, -1)
