"""Takes out of a module what only people and type checkers read, so that it costs a hook call nothing.

That is comments, annotations, aliases, `TypedDict`s and `Protocol`s, and each import that only they use.
The text is cut in place, which gives the same bytes on every Python that builds the bundle.
"""

from __future__ import annotations

import ast
import io
import itertools
import tokenize
from collections.abc import Iterator
from typing import NamedTuple, Union

Positioned = Union[ast.stmt, ast.expr, ast.arg]


class Cut(NamedTuple):
    start: int
    end: int
    replacement: bytes = b""


class _Source:
    def __init__(self, text: bytes) -> None:
        self.text = text
        self.tree = ast.parse(text)
        self._line_starts = [0, *itertools.accumulate(map(len, text.splitlines(keepends=True)))]

    def start(self, node: Positioned) -> int:
        return self._line_starts[node.lineno - 1] + node.col_offset

    def end(self, node: Positioned) -> int:
        return self._line_starts[(node.end_lineno or 0) - 1] + (node.end_col_offset or 0)

    def whole(self, node: Positioned, replacement: bytes = b"") -> Cut:
        return Cut(self.start(node), self.end(node), replacement)

    def without(self, cuts: Iterator[Cut]) -> _Source:
        text = self.text
        for cut in sorted(cuts, reverse=True):
            text = text[: cut.start] + cut.replacement + text[cut.end :]
        return _Source(text)


def erase_types(text: bytes) -> bytes:
    source = _Source(text)
    for find in (_prose, _type_definitions, _annotations, _unused_imports):
        source = source.without(find(source))
    return source.text


def _prose(source: _Source) -> Iterator[Cut]:
    for node in ast.walk(source.tree):
        if isinstance(node, (ast.Module, ast.ClassDef, ast.FunctionDef)) and ast.get_docstring(node):
            yield source.whole(node.body[0], b"" if len(node.body) > 1 else b"pass")
    line_ends = list(itertools.accumulate(map(len, source.text.splitlines(keepends=True))))
    for token in tokenize.tokenize(io.BytesIO(source.text).readline):
        if token.type == tokenize.COMMENT:
            end = line_ends[token.start[0] - 1] - 1
            yield Cut(end - len(token.string.encode()), end)


def _type_definitions(source: _Source) -> Iterator[Cut]:
    type_bases = {"TypedDict", "Protocol"}
    for node in source.tree.body:
        if isinstance(node, ast.ClassDef) and type_bases.intersection(map(ast.unparse, node.bases)):
            type_bases.add(node.name)
            yield source.whole(node)
        elif _is_alias(node) or (isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING"):
            yield source.whole(node)


def _is_alias(node: ast.stmt) -> bool:
    """`Name = Kind[...]`, or a type variable. A constant's name has no lower-case letter."""
    if not isinstance(node, ast.Assign):
        return False
    if isinstance(node.value, ast.Call):
        return ast.unparse(node.value.func) in ("TypeVar", "TypedDict")
    name = ast.unparse(node.targets[0]).lstrip("_")
    return isinstance(node.value, ast.Subscript) and name[:1].isupper() and not name.isupper()


def _annotations(source: _Source) -> Iterator[Cut]:
    fields = [
        statement
        for node in ast.walk(source.tree)
        if isinstance(node, ast.ClassDef) and "NamedTuple" in map(ast.unparse, node.bases)
        for statement in node.body
    ]
    for node in ast.walk(source.tree):
        if isinstance(node, ast.arg) and node.annotation:
            yield source.whole(node, node.arg.encode())
        elif isinstance(node, ast.FunctionDef) and node.returns:
            arrow = source.text.rindex(b" ->", 0, source.start(node.returns))
            yield Cut(arrow, source.text.index(b":", source.end(node.returns)))
        elif isinstance(node, ast.AnnAssign) and node in fields:
            yield source.whole(node.annotation, b"object")
        elif isinstance(node, ast.AnnAssign) and node.value:
            yield Cut(source.end(node.target), source.text.index(b" =", source.end(node.annotation)))
        elif isinstance(node, ast.AnnAssign):
            yield source.whole(node, b"pass")


def _unused_imports(source: _Source) -> Iterator[Cut]:
    used = {node.id for node in ast.walk(source.tree) if isinstance(node, ast.Name)}
    for node in source.tree.body:
        if isinstance(node, (ast.Import, ast.ImportFrom)):
            node.names = [name for name in node.names if (name.asname or name.name).split(".")[0] in used]
            yield source.whole(node, ast.unparse(node).encode() if node.names else b"")
