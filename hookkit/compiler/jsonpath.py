"""Turns jsonpath-ng's parse of a JSONPath into plain steps, so that no call has to load it."""

from __future__ import annotations

from functools import cache
from typing import Any

from jsonpath_ng.ext.parser import ExtentedJsonPathParser

from hookkit.compiler.locations import Invalid
from hookkit.compiler.regexes import frozen_regex
from hookkit.model.plan import Comparison, PathStep


@cache
def _parser() -> Any:
    return ExtentedJsonPathParser()


@cache
def compile_path(text: str) -> list[PathStep]:
    try:
        return _steps(_parser().parse(text), top=True)
    except Invalid as error:
        raise Invalid(f"bad JSONPath `{text}`: {error}") from None
    except Exception as error:  # Its lexer and parser raise many kinds.
        raise Invalid(f"bad JSONPath `{text}`: {str(error).strip()}") from None


def _steps(node: Any, top: bool = False) -> list[PathStep]:
    kind = type(node).__name__
    if kind == "This" or (kind == "Root" and top):
        return []
    if kind == "Child":
        return _steps(node.left, top) + _steps(node.right)
    if kind == "Descendants":
        return [*_steps(node.left, top), ("descendants",), *_steps(node.right)]
    if kind == "Union":
        return [("union", _steps(node.left, top), _steps(node.right, top))]
    if kind == "Filter":
        return [("filter", [_comparison(expression) for expression in node.expressions])]
    return [_simple(kind, node)]


def _simple(kind: str, node: Any) -> PathStep:
    if kind == "Fields":
        return ("children",) if "*" in node.fields else ("fields", tuple(map(str, node.fields)))
    if kind == "Index":
        return ("indexes", tuple(node.indices))
    if kind == "Slice" and node.step != 0:
        is_all = (node.start, node.end, node.step) == (None, None, None)
        return ("children",) if is_all else ("slice", node.start, node.end, node.step)
    if kind == "Len":
        return ("length",)
    raise Invalid("only names, *, indexes, slices, `..`, filters, unions and `len` are supported")


def _comparison(expression: Any) -> Comparison:
    wanted = expression.value
    if expression.op == "=~":
        wanted = frozen_regex(str(wanted), False)[0]
    return (_steps(expression.target), expression.op, wanted)
