"""Brace expansion: `a{b,c}` and `{1..3}`."""

from __future__ import annotations

from hookkit.inspect.bash.tree import Walker, WordPart

_LONGEST_RANGE = 256
_UNKNOWN = WordPart("unknown")


def expand(shell: Walker, parts: list[WordPart]) -> list[list[WordPart]]:
    """The words that `parts` stands for. If they are too many, the last is unknown."""
    pending = [[token for part in parts for token in _tokens(part)]]
    # A substitution is walked again in each copy, and may be as long as the line.
    weight = sum(len(part.text) + (len(shell.line.text) if part.has_inner() else 1) for part in parts)
    done: list[list[WordPart]] = []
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


def _tokens(part: WordPart) -> list[WordPart]:
    if not part.is_bare:
        return [part]
    text = part.text
    for character in "{,}":
        text = text.replace(character, f" {character} ")  # Unquoted text holds no space of its own.
    return [WordPart("text", token, False) for token in text.split(" ") if token]


def _merged(tokens: list[WordPart]) -> list[WordPart]:
    """With its leading unquoted text in one part again, where a `~` is looked for."""
    count = next((at for at, token in enumerate(tokens) if not token.is_bare), len(tokens))
    lead = "".join([token.text for token in tokens[:count]])
    return [WordPart("text", lead, False), *tokens[count:]] if lead else tokens


def _first_group(tokens: list[WordPart]) -> tuple[int, int, list[list[WordPart]]]:
    """Where the first group that expands opens and closes, and its choices."""
    open_groups: list[list[int]] = []
    first: list[int] = []
    for at, token in enumerate(tokens):
        sign = token.text if token.is_bare else ""
        if sign == "{":
            open_groups.append([at])
        elif open_groups and sign == ",":
            open_groups[-1].append(at)
        elif open_groups and sign == "}":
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


def _range(token: WordPart) -> list[list[WordPart]]:
    text = token.text
    low, dots, high = text.partition("..")
    if not token.is_bare or not dots or len(text) > 30:
        return []
    if len(low) == len(high) == 1 and (low + high).isalpha() and text.isascii():
        return [[WordPart("text", chr(code))] for code in _between(ord(low), ord(high))]
    if not all(number.removeprefix("-").isdecimal() for number in text.split("..")):
        return []
    if ".." in high or abs(int(high) - int(low)) > _LONGEST_RANGE:
        return [[_UNKNOWN]]
    is_padded = any(number.startswith("0") and number != "0" for number in (low, high))
    width = max(len(low), len(high)) if is_padded else 0
    return [[WordPart("text", str(number).zfill(width))] for number in _between(int(low), int(high))]


def _between(first: int, last: int) -> range:
    return range(first, last + 1) if first <= last else range(first, last - 1, -1)
