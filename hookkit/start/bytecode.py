"""Compiles the bundle's files for the image, leaving out what only readers and type checkers need."""

from __future__ import annotations
import __future__

import ast
import marshal

_WARM = tuple(f"hookkit/{name}/" for name in ("start", "lean", "engine", "shell", "workspace", "effects"))


def prepare(member: str, source: bytes) -> bytes:
    """What the image holds for one file of the bundle."""
    if not member.endswith(".py"):
        return source
    # The flag does the statement's work, without its import at every start.
    statement = b"from __future__ import annotations\n"
    flags = __future__.annotations.compiler_flag if statement in source else 0
    source = source.replace(statement, b"\n", 1)
    level = 2 if member.startswith("hookkit/") else 0  # jsonpath-ng keeps its grammar in docstrings.
    tree = ast.parse(source) if member.startswith(_WARM) else None
    if tree:
        _remove_types(tree)
    return marshal.dumps(compile(tree or source, member, "exec", flags, dont_inherit=True, optimize=level))


def _remove_types(scope: ast.Module | ast.ClassDef) -> None:
    scope.body = [node for node in scope.body if not _is_for_type_checkers(node)]
    for node in scope.body:
        if isinstance(node, ast.ClassDef):
            _remove_types(node)
        elif isinstance(node, ast.FunctionDef):
            node.returns = None
            for argument in ast.iter_child_nodes(node.args):
                if isinstance(argument, ast.arg):
                    argument.annotation = None


def _is_for_type_checkers(node: ast.stmt) -> bool:
    test = node.test if isinstance(node, ast.If) and not node.orelse else None
    return isinstance(test, ast.Name) and test.id == "TYPE_CHECKING"
