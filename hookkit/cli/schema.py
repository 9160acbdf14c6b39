"""`hookkit schema`."""

from __future__ import annotations

from hookkit.authoring.schema import schema_text
from hookkit.cli.options import parser_for


def main(argv: list[str]) -> int:
    parser_for("schema", "`hookkit init` writes it beside the rules, where editors find it.").parse_args(argv)
    print(schema_text(), end="")
    return 0
