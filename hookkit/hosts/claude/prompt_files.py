"""The files that the host attaches to a prompt: `@a.py`, `@a.py#L3-9` and `@"a b.py"`."""

from __future__ import annotations

_OPENERS = "。、？！\ufeff"  # Beside white space, what may come before the `@`.


def mentioned(prompt: str) -> list[str]:
    if prompt.startswith("<task-notification>"):  # The host's own report, to which it attaches nothing.
        return []
    names = []
    before, *rest = prompt.split("@")
    at = len(before)
    word_end = 0
    for piece in rest:
        if not at or prompt[at - 1].isspace() or prompt[at - 1] in _OPENERS:
            if piece.startswith('"') and (end := prompt.find('"', at + 2)) > 0:
                names.append(prompt[at + 2 : end])
            elif at >= word_end:
                word = prompt[at : at + 4096].split(None, 1)[0]
                word_end = at + len(word)
                names.append(_without_punctuation(word[1:]))
        at += len(piece) + 1
    return [name for written in names if (name := written.partition("#")[0].strip())]


def _without_punctuation(word: str) -> str:
    """The host ends a name at its last ASCII letter, digit or underscore."""
    end = len(word)
    while end and not (word[end - 1].isascii() and (word[end - 1].isalnum() or word[end - 1] == "_")):
        end -= 1
    return word[:end]
