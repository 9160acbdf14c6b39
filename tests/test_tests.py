"""No test passes by checking nothing. ruff finds bare comparisons; these are the slips that it cannot see."""

import ast

import pytest

from tests.harness.plugin import ROOT

ALWAYS_TRUE = (ast.Lambda, ast.GeneratorExp, ast.JoinedStr, ast.Tuple)
QUESTIONS = {"exists", "is_file", "is_dir", "exited"}
RAISING = {"raises", "fail"}


def nodes(tree, *kinds):
    return [node for node in ast.walk(tree) if isinstance(node, kinds)]


def called(node):
    function = node.func if isinstance(node, ast.Call) else None
    return getattr(function, "id", None) or getattr(function, "attr", None)


def spread(names, functions, passes_on):
    """`names`, and each function that `passes_on` one of them, however indirectly."""
    while more := {function.name for function in functions if passes_on(function, names)} - names:
        names = names | more
    return names


def returns(function, names):
    return any(isinstance(line, ast.Return) and called(line.value) in names for line in function.body)


def checks(function, names):
    calls = map(called, nodes(function, ast.Call))
    return bool(nodes(function, ast.Assert, ast.Raise)) or not names.isdisjoint(calls)


def slips(trees):
    functions = [function for tree in trees.values() for function in nodes(tree, ast.FunctionDef)]
    verdicts = spread({"wait_until"}, functions, returns) | QUESTIONS | {"all", "any"}
    # A fixture that yields a function is called by its own name, so that counts too.
    checking = spread(RAISING, functions, checks)
    for name, tree in trees.items():
        for line in nodes(tree, ast.Expr):
            if called(line.value) in verdicts:
                yield f"{name}:{line.lineno}: the result of `{called(line.value)}` is discarded"
        for line in nodes(tree, ast.Assert):
            if isinstance(line.test, ALWAYS_TRUE) or getattr(line.test, "attr", "") in QUESTIONS:
                yield f"{name}:{line.lineno}: this is always true"
        for function in nodes(tree, ast.FunctionDef):
            if function.name.startswith("test_") and function.name not in checking:
                yield f"{name}:{function.lineno}: `{function.name}` checks nothing"


def test_every_test_checks_something():
    paths = (path for path in (ROOT / "tests").rglob("*.py") if "node_modules" not in path.parts)
    assert list(slips({path.relative_to(ROOT): ast.parse(path.read_bytes()) for path in paths})) == []


@pytest.mark.parametrize(
    ("source", "slip"),
    [
        ("wait_until(ready)", "discarded"),
        ("def came():\n return wait_until(ready)\ncame()", "discarded"),
        ("assert path.exists", "always true"),
        ("assert (x for x in y)", "always true"),
        ("def test_it():\n run()", "checks nothing"),
    ],
)
def test_each_slip_is_found(source, slip):
    (found,) = slips({"example": ast.parse(source)})
    assert slip in found
