"""`hookkit sync`: make the wiring fit the rules."""

from __future__ import annotations

from hookkit.commands import location
from hookkit.commands.options import parser_for
from hookkit.plugin import disk, loading, site, wire


def main(argv: list[str]) -> int:
    parser = parser_for("sync")
    location.add_path(parser)
    place = site.required(location.named_rules(parser.parse_args(argv)))
    file = wire.rewired(place, loading.load(place.rules).rules)
    changed = file.save()
    events = ", ".join(wire.summary(place, file)) or "no events"
    print(f"{disk.shown(file.path)} {'now wires' if changed else 'already wires'} {events}")
    if changed and not place.scope:
        print("A running session needs /reload-plugins, or a restart, to see it.")
    return 0
