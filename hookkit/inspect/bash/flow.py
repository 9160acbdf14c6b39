"""Walks groups, control flow and functions. Every branch counts as taken."""

from __future__ import annotations

from hookkit.inspect.bash import variables
from hookkit.inspect.bash.tree import Node, Script, Walker, deeper
from hookkit.inspect.behaviour import listings
from hookkit.inspect.commands.command import Command
from hookkit.inspect.commands.place import UNKNOWN
from hookkit.inspect.commands.shell import EXPORTS

_MOST_ROUNDS = 32


def run(shell: Walker, node: Node) -> None:
    if node.kind == "unreadable":
        shell.give_up("")
        return
    # The head stands for the redirections, and for what the keyword itself assigns or defines.
    head = shell.expand(node)
    words, head.words, head.name = head.words, [], ""
    if node.words or head.redirections or not head.plain:
        shell.line.commands.append(head)
    outer, start = (shell.stdin, shell.pipe), len(shell.line.commands)
    shell.stdin, shell.pipe, shell.depth = head.stdin, head.pipe, deeper(shell.depth)
    if node.kind == "while" and (names := listings.fed_to(head)):
        rounds = Node("for", [], [[pipeline for body in node.bodies for pipeline in body]])
        rounds.span = node.span
        _loop(shell, rounds, [variables.NEXT_LINE], names)
    else:
        _bodies(shell, node, words)
    shell.stdin, shell.pipe, shell.depth = *outer, shell.depth - 1
    shell.connect(head, start)


def _bodies(shell: Walker, node: Node, words: list[str]) -> None:
    mark = len(shell.changes)
    if node.kind in ("{", "("):
        shell.run(node.bodies[0])
        if node.kind == "(":
            shell.undo(mark)
    elif node.kind == "function":
        shell.functions.update(dict.fromkeys(words, node))
        shell.uncalled[id(node)] = node, shell.place
    elif node.kind == "anonymous":
        _run_with_arguments(shell, node, words)
    elif node.kind == "for":
        _loop(shell, node, "".join(words[:1]).split() or [""], words[1:])
    elif node.kind == "case":
        _branches(shell, node.bodies)
    elif node.bodies:
        shell.run(node.bodies[0])  # The first condition is sure to run.
        _branches(shell, node.bodies[1:])


def _branches(shell: Walker, bodies: list[Script]) -> None:
    """Each starts from the same state, and what any of them changes is unknown afterwards."""
    mark = len(shell.changes)
    changed: set[str] = set()
    for body in bodies:
        shell.run(body)
        changed |= _take_back(shell, mark)
    for name in changed:
        shell.assign(name, [UNKNOWN])


def doubt(shell: Walker, mark: int) -> None:
    """What changed since `mark` may not have."""
    for name in _take_back(shell, mark):
        shell.assign(name, [UNKNOWN])


def _take_back(shell: Walker, mark: int) -> set[str]:
    reached = {name: shell.variables[name] for name, _ in shell.changes[mark:]}
    shell.undo(mark)
    if EXPORTS in reached:  # As every branch counts as taken, so do its exports.
        shell.assign(EXPORTS, reached.pop(EXPORTS))
    return {name for name, values in reached.items() if values != shell.variables[name]}


def _size(node: Node) -> int:
    """No less than the length of its text, heredocs aside."""
    return node.span[2] - node.span[1]


def _loop(shell: Walker, node: Node, names: list[str], values: list[str]) -> None:
    if not 0 < len(values) <= _MOST_ROUNDS or not shell.spend(_size(node) * (len(values) - 1)):
        values = [UNKNOWN] * len(names)
    mark = len(shell.changes)
    for first in range(0, len(values), len(names)):
        for at, name in enumerate(names, first):
            shell.assign(name, values[at : at + 1] or [""])
        shell.run(node.bodies[0])
    doubt(shell, mark)


def call(shell: Walker, command: Command) -> None:
    name = command.name or ""
    node = shell.functions.pop(name)  # Out of reach while it runs, so that recursion ends.
    if shell.spend(_size(node)):
        shell.uncalled.pop(id(node), None)
        outer = shell.stdin
        shell.stdin, shell.depth = command.stdin, deeper(shell.depth)
        _run_with_arguments(shell, node, command.words[1:])
        shell.stdin, shell.depth = outer, shell.depth - 1
    else:
        shell.give_up(command.text)
    shell.functions.setdefault(name, node)


def _run_with_arguments(shell: Walker, function: Node, arguments: list[str]) -> None:
    outer = shell.value("@")
    shell.assign("@", arguments)
    shell.run(function.bodies[0])
    shell.assign("@", outer)


def call_the_rest(shell: Walker) -> None:
    """A function that the line never calls by name may still be run, by a trap or a child shell."""
    while shell.uncalled:
        _, (node, place) = shell.uncalled.popitem()
        mark = len(shell.changes)
        shell.assign("PWD", [place.folder])
        shell.machine = place.machine
        shell.run(node.bodies[0])
        shell.undo(mark)
