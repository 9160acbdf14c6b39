"""What an expression is worth, where the line itself tells. The commands in it are walked on the way."""

from __future__ import annotations

from collections.abc import Callable

from hookkit.inspect.commands.command import Pipe
from hookkit.inspect.commands.place import UNKNOWN
from hookkit.inspect.powershell import functions, methods
from hookkit.inspect.powershell.tokens import Node
from hookkit.inspect.powershell.walker import Walker
from hookkit.inspect.programs.cmdlets import Argument

_SAME_TEXT = ("path", "fullname", "providerpath", "tostring")
_HARMLESS_CASTS = ("string", "string[]", "array", "void", "io.fileinfo", "io.directoryinfo")
_MOST_ROUNDS = 32


def of(shell: Walker, node: Node) -> list[str]:
    return _KINDS.get(node.kind, _unknown)(shell, node)


def _unknown(shell: Walker, node: Node) -> list[str]:
    _list(shell, node)
    return [UNKNOWN]


def _list(shell: Walker, node: Node) -> list[str]:
    return [word for part in node.parts for word in shell.evaluate(part)]


def _joined(shell: Walker, node: Node) -> list[str]:
    return ["".join(" ".join(shell.evaluate(part)) for part in node.parts)]


def _variable(shell: Walker, node: Node) -> list[str]:
    return shell.variable(node.text)


def _block(shell: Walker, node: Node) -> list[str]:
    """Every block counts as run, and once for each item that is piped to its command."""
    return _rounds(shell, "_", shell.piped, node)


def _each(shell: Walker, node: Node) -> list[str]:
    return _rounds(shell, node.text, shell.evaluate(node.parts[0]), node.parts[1])


def _rounds(shell: Walker, name: str, items: list[str] | None, block: Node) -> list[str]:
    mark, (_, start, end) = len(shell.changes), block.span
    if items is None:
        shell.group(block)
    else:
        is_short = 0 < len(items) <= _MOST_ROUNDS and shell.spend((len(items) - 1) * (end - start))
        for item in items if is_short else [UNKNOWN]:
            shell.assign(shell.key(name), [item])
            shell.group(block)
    shell.doubt(mark)
    return [UNKNOWN]


def _control(shell: Walker, node: Node) -> list[str]:
    if node.text == "switch":
        _switch_file(shell, node)
    if node.text == "try":  # Its first block does run.
        shell.group(node.parts[0])
    for part in node.parts[node.text == "try" :]:
        shell.evaluate(part)
    return [UNKNOWN]


def _switch_file(shell: Walker, node: Node) -> None:
    """`switch -File PATH` reads a file."""
    source, start, end = node.span
    words = source[start:end].partition("{")[0].split()
    for flag, path in zip(words, words[1:]):
        if len(flag) > 1 and "-file".startswith(flag.lower()) and "$" not in path:
            shell.cmdlet("Get-Content", [("", [path.strip("'\"")])], node.span, [], Pipe(None))


def _expression(shell: Walker, node: Node) -> list[str]:
    """Lists, and text joined by `+`."""
    terms: list[list[str]] = [[]]
    is_known = True
    for part in node.parts:
        if part.kind == "operator" and part.text == "+":
            terms.append([])
        elif part.kind == "type":
            is_known &= part.text.removeprefix("system.") in _HARMLESS_CASTS
            _list(shell, part)
        elif part.kind == "operator":
            is_known &= part.text == ","
        else:
            terms[-1] += shell.evaluate(part)
    return _sum(terms) if is_known else [UNKNOWN]


def _sum(terms: list[list[str]]) -> list[str]:
    words = [word for term in terms for word in term]
    is_text = len(terms) > 1 and len(terms[0]) == 1 and not isinstance(terms[0][0], _Item)
    return ["".join(words)] if is_text else words


class _Item(str):
    """An element of `@(...)`, to which `+` adds elements and not text."""


def _array(shell: Walker, node: Node) -> list[str]:
    output = shell.group(node)
    return [_Item(word) for word in output] if node.text == "@(" else output


def _assignment(shell: Walker, node: Node) -> list[str]:
    target, statement, *before = node.parts
    outer, origin = shell.pipe, Pipe(None)
    shell.pipe = origin
    table = statement.parts[0].parts[-1] if statement.parts[0].kind == "expression" else statement
    is_table = table.kind == "table" and len(statement.parts) == len(statement.parts[0].parts) == 1
    entries = _entries(shell, table) if is_table else [UNKNOWN]
    values = [UNKNOWN] if is_table else shell.evaluate(statement)
    shell.pipe = outer
    if node.text == "+=" and target.kind == "variable":
        values = _sum([shell.variable(target.text), values])
    is_whole = node.text in ("=", "+=") and all(part.kind == "type" for part in before)
    for part in (*before, target):
        if part.kind != "variable":
            shell.evaluate(part)
            is_whole &= part is not target
        while part.kind in ("member", "unknown"):
            part = part.parts[0]
        if part.kind == "variable":
            shell.origins[shell.key(part.text)] = origin
            shell.set_variable(shell.key(part.text), values if is_whole else [UNKNOWN])
            shell.assign("@" + shell.key(part.text), entries if is_whole and node.text == "=" else [UNKNOWN])
    return values


def _entries(shell: Walker, table: Node) -> list[str]:
    """A table as keys and values in turn. A key comes again for each value of a list."""
    entries = []
    for key, statement in zip(table.parts[::2], table.parts[1::2]):
        name = "".join(shell.evaluate(key))
        entries += [word for value in shell.evaluate(statement) for word in (name, value)]
    return entries


def splatted(shell: Walker, name: str) -> list[Argument]:
    entries = shell.variables.get("@" + shell.key(name), [UNKNOWN])
    if entries != [UNKNOWN] and shell.spend(len(entries) + sum(map(len, entries))):
        return [("-" + key, [value]) for key, value in zip(entries[::2], entries[1::2])]
    return [(word, None) if word[:1] == "-" else ("", [word]) for word in shell.variable(name)]


def _member(shell: Walker, node: Node) -> list[str]:
    owner = shell.evaluate(node.parts[0])
    if node.parts[0].kind == "type" and node.parts[0].text.endswith("specialfolder"):
        return [node.text]
    return owner if node.text.lower() in _SAME_TEXT else [UNKNOWN]


def _call(shell: Walker, node: Node) -> list[str]:
    owner, method = node.parts[0], node.text.lower()
    outer, source = shell.pipe, Pipe(shell.pipe)
    shell.pipe = source
    given = [] if owner.kind == "type" else [shell.evaluate(owner)]
    given += [[word] for part in node.parts[1:] for word in shell.evaluate(part)]
    shell.pipe = outer
    kind = owner.text.rpartition(".")[2] if owner.kind == "type" else ""
    if row := methods.CALLS.get(f"{kind}.{method}"):
        name, *parameters = row.split()
        pairs = [(parameter, values) for parameter, values in zip(parameters, given) if parameter != "Owner"]
        arguments: list[Argument] = [("-" + parameter, values) for parameter, values in pairs]
        start = len(shell.line.commands)
        output = shell.cmdlet(name, arguments, node.span, [], source)
        shell.line.commands[start].plain = False
        return output
    shell.record_opaque(node.span, [])
    if (kind, method) == ("environment", "getfolderpath") and given:
        shell.has_guessed = True
        return [methods.FOLDERS.get(given[0][0].lower(), UNKNOWN).replace("~", shell.line.home)]
    return given[0] if method in _SAME_TEXT and len(given) == 1 else [UNKNOWN]


_KINDS: dict[str, Callable[[Walker, Node], list[str]]] = {
    "pipeline": lambda shell, node: shell.pipeline(node.parts),
    "list": _list,
    "joined": _joined,
    "variable": _variable,
    "group": _array,
    "block": _block,
    "each": _each,
    "function": functions.define,
    "control": _control,
    "expression": _expression,
    "assignment": _assignment,
    "member": _member,
    "call": _call,
}
