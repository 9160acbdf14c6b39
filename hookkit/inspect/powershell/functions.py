"""Functions that a line defines, and blocks that it calls."""

from __future__ import annotations

from hookkit.inspect.bash.tree import deeper
from hookkit.inspect.commands.place import UNKNOWN
from hookkit.inspect.powershell.tokens import Node
from hookkit.inspect.powershell.walker import Walker
from hookkit.inspect.programs.cmdlets import Argument, as_words


def define(shell: Walker, node: Node) -> list[str]:
    """It counts as run, in case it is called in a way that is not seen."""
    mark = len(shell.changes)
    for part in node.parts[:-1]:
        shell.evaluate(part)
    shell.definitions.pop(node.text, None)
    call(shell, node, [])
    shell.undo(mark)
    shell.definitions[node.text] = node
    return []


def call(shell: Walker, node: Node, arguments: list[Argument]) -> None:
    *declared, block = node.parts if node.kind == "function" else [node]
    is_again = shell.definitions.get(node.text) is node
    if is_again and not shell.spend(node.span[2] - node.span[1]):
        return
    for pipeline in block.parts[:2]:  # An attribute may come before `param`.
        declared += pipeline.parts[0].parts if pipeline.parts[0].text == "param" else []
    _bind(shell, {part.text.lower(): None for part in declared if part.kind == "variable"}, arguments)
    if is_again:  # So that it cannot call itself for ever.
        del shell.definitions[node.text]
    shell.depth = deeper(shell.depth)
    shell.group(block)
    shell.depth -= 1
    if is_again:
        shell.definitions[node.text] = node


def _bind(shell: Walker, parameters: dict[str, list[str] | None], arguments: list[Argument]) -> None:
    loose: list[list[str]] = []
    waiting = ""
    for flag, values in arguments:
        name = flag[1:].lower() if flag else waiting
        if name in parameters:
            parameters[name] = values or [UNKNOWN]
        else:
            loose.append(as_words(flag, values))
        waiting = name if values is None else ""
    loose.reverse()
    for name, given in parameters.items():
        shell.assign(shell.key(name), given or (loose.pop() if loose else [UNKNOWN]))
    shell.assign("$args", [word for words in reversed(loose) for word in words] if arguments else [UNKNOWN])
