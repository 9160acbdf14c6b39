"""`hookkit sync`: make the wiring fit the rules."""

from __future__ import annotations

from hookkit.authoring import loading, location
from hookkit.cli.options import parser_for
from hookkit.hosts.claude.wiring import site, wire
from hookkit.system import disk


def main(argv: list[str]) -> int:
    parser = parser_for("sync")
    location.add_path(parser)
    synchronize(site.required(location.named_rules(parser.parse_args(argv))))
    return 0


def synchronize(place: site.Site) -> None:
    file = wire.rewired(place, loading.load(place.rules).rules)
    changed = file.save()
    events = ", ".join(wire.summary(place, file)) or "no events"
    print(f"{disk.shown(file.path)} {'now wires' if changed else 'already wires'} {events}")
    wire.require_loadable(file)
    if changed:
        print("Restart any running session, so that it has the new wiring.")
