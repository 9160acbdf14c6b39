"""Works out the literal values in inline code, and reports each call with those that it is given."""

from __future__ import annotations

from collections.abc import Callable, Collection
from typing import Union

from hookkit.inspect.behaviour import code_tokens
from hookkit.inspect.behaviour.code_tokens import BRACKETS, Token
from hookkit.inspect.commands.place import UNKNOWN
from hookkit.system import paths

Value = Union[str, list[str]]
# Is told of a call's dotted name and its arguments. Returns its value.
OnCall = Callable[[str, "Given"], Value]

_DEEPEST = 40
_LONGEST = 1 << 14
_ENDS = (",", ";", "\n")
_HOLES = {"python": "{", "javascript": "${", "ruby": "#{"}
_ENVIRONMENTS = ("environ", "env", "ENV", "$ENV", "$_ENV", "ENVIRON")


class Given:
    """What stands between two brackets. A method's receiver is the first of `values`."""

    def __init__(self, values: list[Value]) -> None:
        self.values = values
        self.named: dict[str, Value] = {}

    def text(self, index: int) -> str:
        return as_text(self.values[index]) if 0 <= index < len(self.values) else UNKNOWN

    def words(self) -> list[str]:
        return [word for value in self.values for word in ([value] if isinstance(value, str) else value)]


def as_text(value: Value) -> str:
    return value if isinstance(value, str) and len(value) < _LONGEST else UNKNOWN


class Evaluation:
    """One pass, in which every branch counts as taken. What it does not understand is unknown."""

    def __init__(self, language: str, on_call: OnCall, bare_calls: Collection[str]) -> None:
        """`bare_calls` are the functions that may be called without brackets."""
        self._language, self._on_call, self._bare_calls = language, on_call, bare_calls
        self._variables: dict[str, Value] = {}
        self._pending: list[Token] = []
        self._depth = 0

    def run(self, code: str) -> Value:
        outer, self._pending = self._pending, code_tokens.tokens(code, self._language)[::-1]
        given = self._items("")
        self._pending = outer
        return given.values[0] if len(given.values) == 1 else UNKNOWN

    def _sign(self, ahead: int = 1) -> str:
        kind, text = self._pending[-ahead] if len(self._pending) >= ahead else ("name", "")
        return text if kind == "sign" else ""

    def _take(self, *signs: str) -> str:
        return self._pending.pop()[1] if self._sign() in signs else ""

    def _items(self, closer: str) -> Given:
        """Up to `closer`. A line break as `closer` ends the arguments of a call without brackets."""
        given = Given([])
        parts: list[Value] = []
        self._depth += 1
        while self._pending and not (closer == "\n" and self._sign() in (";", "\n", "}", ")")):
            if closer and self._take(closer):
                break
            if self._take(*_ENDS):
                given.values += self._joined(parts)
                parts = []
            elif self._pending[-1][0] != "sign" and self._sign(2) in ("=", ":", "=>"):
                name, sign = self._pending.pop()[1], self._pending.pop()[1]
                is_variable = sign == "=" and closer != ")"
                (self._variables if is_variable else given.named)[name] = self._expression()
            else:
                parts.append(self._expression(given))
        self._depth -= 1
        given.values += self._joined(parts)
        return given

    def _joined(self, parts: list[Value]) -> list[Value]:
        """Texts side by side are one text."""
        return ["".join(map(as_text, parts))] if len(parts) > 1 else parts

    def _expression(self, within: Given | None = None) -> Value:
        value = self._term(within)
        while sign := self._operator():
            left, right = value, self._term(None)
            if sign == "|":
                value = self._piped(left, right)
            elif sign == "%":
                value = as_text(left).replace("%s", as_text(right)).replace("%d", UNKNOWN)
            elif sign == "/":
                value = paths.join(as_text(left), as_text(right))
            elif isinstance(left, list):
                value = (left + (right if isinstance(right, list) else [UNKNOWN]))[:_LONGEST]
            else:
                value = as_text(left) + as_text(right)
        return value

    def _operator(self) -> str:
        """awk joins what stands side by side."""
        is_joined = self._language == "awk" and self._pending and not self._sign()
        return "+" if is_joined else self._take("+", ".", "/", "%", "|")

    def _piped(self, left: Value, right: Value) -> Value:
        """In awk, `"line" | getline` and `print | "line"` run the line."""
        if self._language == "awk":
            self._on_call("system", Given([left if right == UNKNOWN else right]))
        return UNKNOWN

    def _term(self, within: Given | None) -> Value:
        if not self._pending or self._sign() in (*_ENDS, ")", "]", "}"):
            if within and self._pending:
                self._pending.pop()  # A bracket that closes nothing.
            return UNKNOWN
        kind, text = self._pending.pop()
        if self._depth > _DEEPEST:
            return UNKNOWN
        if kind == "name":
            return self._chain(text, self._variables.get(text, UNKNOWN))
        if kind == "shell":
            return self._on_call("system", Given([self._filled(text)]))
        if kind != "sign":
            return self._chain("", self._filled(text) if kind == "template" else text)
        if text not in BRACKETS:
            return UNKNOWN
        inner = self._items(BRACKETS[text])
        if text == "{" and within and inner.named:  # Options, as in `{ recursive: true }`.
            within.named.update(inner.named)
            return []
        if text == "(" and len(inner.values) == 1:
            return self._chain("", inner.values[0])
        return self._chain("", UNKNOWN if text == "{" else list(map(as_text, inner.values)))

    def _chain(self, name: str, value: Value) -> Value:
        """Follows members, calls and subscripts. `value` is that of the last part which has one."""
        if name == "for" and self._pending:
            self._variables.pop(self._pending[-1][1], None)
        while True:
            owner, _, last = name.rpartition(".")
            receiver = [] if value == UNKNOWN or not owner else [value]
            if last in _ENVIRONMENTS and (opener := self._take("[", "{")):
                is_bare = self._language == "perl" and self._pending and self._sign(2) == "}"
                key = self._pending[-1][1] if is_bare else ""
                given = self._items(BRACKETS[opener])
                name, value = "_", self._on_call("getenv", Given([key]) if key else given)
            elif owner.rpartition(".")[2] in _ENVIRONMENTS and self._sign() != "(":
                name, value = "_", self._on_call("getenv", Given([last]))
            elif closer := self._closer_of_call(last):
                given = self._items(closer)
                given.values[:0] = receiver
                name, value = "_", self._on_call(name, given)
            elif self._is_at_member():
                self._pending.pop()
                name = f"{name[-64:] or '_'}.{self._pending.pop()[1]}"
            elif owner and self._language in ("ruby", "perl"):
                return self._on_call(name, Given(receiver))
            else:
                return UNKNOWN if owner else value

    def _closer_of_call(self, function: str) -> str:
        """Empty if no arguments start here."""
        if self._take("("):
            return ")"
        has_argument = self._pending and self._sign() in ("", "[")
        return "\n" if has_argument and function in self._bare_calls else ""

    def _is_at_member(self) -> bool:
        is_named = len(self._pending) > 1 and self._pending[-2][0] == "name"
        return self._sign() == "." and is_named and not self._pending[-2][1].startswith("$")

    def _filled(self, template: str) -> str:
        if self._language not in _HOLES:  # Perl and PHP have bare variables.
            return self._with_variables(template)
        first, *holes = template.split(_HOLES[self._language])
        pieces = [first]
        for code, _, rest in (hole.partition("}") for hole in holes):
            pieces += [as_text(self.run(code)), rest]
        return "".join(pieces)

    def _with_variables(self, template: str) -> str:
        first, *holes = template.split("$")
        pieces = [first]
        for hole in holes:
            length = next((at for at, one in enumerate(hole) if not (one.isalnum() or one == "_")), len(hole))
            if hole[length:].startswith("{"):
                length = hole.find("}") + 1
            pieces += [as_text(self.run("$" + hole[:length])), hole[length:]]
        return "".join(pieces)
