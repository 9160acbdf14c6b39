"""`hookkit pack`: check and test a plugin, then write the zip that `--plugin-url` loads."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterable

from hookkit.authoring import examples, location
from hookkit.authoring.install.findings import Findings
from hookkit.authoring.pack import archive, leaks, needs
from hookkit.authoring.pack.contents import Contents
from hookkit.authoring.wording import counted, some
from hookkit.cli.options import parser_for
from hookkit.errors import HookkitError
from hookkit.hosts.claude.wiring import manifest, site, wire
from hookkit.system import disk, files, json
from hookkit.system.terminal import one_line

_NAMES_SHOWN = 8
_VOUCHING = 'To ship a file as it is, put `not_secret = ["FILE"]` at the top of rules.toml.'


def main(argv: list[str]) -> int:
    parser = parser_for("pack")
    location.add_path(parser)
    parser.add_argument("-o", "--output", metavar="ZIP", help="a file or a folder (default: ./NAME.zip)")
    parser.add_argument("--bump", choices=manifest.PARTS, help="raise the version in plugin.json, and sync")
    parser.add_argument("--json", action="store_true", help="print what was packed as JSON")
    options = parser.parse_args(argv)
    place = site.required(location.named_rules(options))
    found = _checked(place)
    wired = wire.rewired(place, found.ruleset.rules)
    described = wired.manifest
    if options.bump:
        manifest.bump(described, options.bump)
    output = _output(options.output, described.data["name"])
    wiring = {os.path.relpath(path, place.root): data for path, data in wired.contents().items()}
    fresh = {name: data for name, data in wiring.items() if data is not None}
    contents = _contents(place, found, output)
    for stale in wiring.keys() - fresh.keys():
        contents.packed.pop(stale, None)
    data = archive.build(contents.packed, fresh)
    _require_no_secrets(contents, fresh)

    disk.save(output, data)
    if options.bump:  # A marketplace ships the folder and not the zip, so the folder must be right too.
        wired.save()
    elif wired.changed():
        print(f"The zip has fresh wiring. For the folder's own, run {place.remedy('sync')}.", file=sys.stderr)
    names = sorted({*contents.packed, *fresh})
    forced = {*fresh, archive.BUNDLE, *map(os.path.dirname, fresh)}
    left_out = {name: why for name, why in contents.left_out.items() if name not in forced}
    about = {key: described.data.get(key) for key in ("name", "version")}
    if options.json:
        print(json.dumps({"zip": output, **about, "bytes": len(data), "files": names, "left_out": left_out}))
    else:
        _print_left_out(left_out)
        title = " ".join(map(str, filter(None, about.values())))
        print(f"wrote {disk.shown(output)}: {title}, {len(names)} files, {len(data) >> 10} KiB")
    return 0


def _checked(place: site.Site) -> Findings:
    if place.scope:
        raise HookkitError(f"these rules belong to {place.scope} settings; only a plugin can be packed")
    if not os.path.exists(place.manifest):
        raise HookkitError(f"there is no {disk.shown(place.manifest)}; run {place.remedy('init')}")
    found = Findings(place.rules, as_synced=True)
    found.warnings = [one for one in found.warnings if one not in found.unmet]  # They stop it, below.
    found.report()
    if found.errors:
        raise HookkitError(f"nothing was packed: {counted(len(found.errors), 'error')}")
    if failures := examples.failures(found.ruleset):
        print(*failures, sep="\n", file=sys.stderr)
        raise HookkitError(f"nothing was packed: {counted(len(failures), 'example')} failed")
    return found


def _output(given: str | None, name: str) -> str:
    path = given or "."
    if os.path.isdir(path) or path.endswith("/"):
        path = os.path.join(path, name + ".zip")
    if os.path.exists(path) and (not os.path.isfile(path) or files.read(path, 2) not in (b"", b"PK")):
        raise HookkitError(f"{path} exists and is not a zip; choose another name with -o")
    return os.path.realpath(path)


def _contents(place: site.Site, found: Findings, output: str) -> Contents:
    unmet = [f"  {problem}" for problem in found.unmet] + needs.unmet_rules(place, found.ruleset)
    if unmet:
        lines = ["nothing was packed: the zip would lack what the plugin needs", *unmet]
        raise HookkitError("\n".join(lines))
    contents = Contents(os.path.realpath(place.root), found.ruleset.sources.vouched["not_secret"], output)
    contents.packed[archive.BUNDLE] = place.bundle  # Even if git ignores it, or it is a link.
    return contents


def _require_no_secrets(contents: Contents, fresh: Iterable[str]) -> None:
    # A fresh file has all that the author wrote in the one on disk, whose lines are those to name.
    paths = {**{name: f"{contents.root}/{name}" for name in fresh}, **contents.packed}
    found = [
        f"  {one_line(name)}:{line}: {what}"
        for name, path in sorted(paths.items())
        if name != archive.BUNDLE and name not in contents.not_secret
        for line, what in leaks.find(name, disk.content(path) or b"").items()
    ]
    if found:
        advice = "Take each out, or write a placeholder such as ${API_TOKEN}. " + _VOUCHING
        raise HookkitError(
            "\n".join(["nothing was packed: these lines seem to hold secrets", *found, advice])
        )


def _print_left_out(left_out: dict[str, str]) -> None:
    for reason in dict.fromkeys(left_out.values()):
        names = [name for name, why in left_out.items() if why == reason]
        print(one_line(f"left out ({reason}): {some(names, _NAMES_SHOWN)}"))
    if "may hold secrets" in left_out.values():
        print(_VOUCHING)
