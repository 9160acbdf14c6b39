"""Checks and tests a plugin, then writes its zip."""

from __future__ import annotations

import sys
from collections.abc import Iterable

from hookkit.authoring import examples
from hookkit.authoring.install.findings import Findings
from hookkit.authoring.pack import archive, leaks, needs
from hookkit.authoring.pack.contents import Contents
from hookkit.authoring.wording import counted, some
from hookkit.errors import HookkitError
from hookkit.hosts.claude.wiring import manifest
from hookkit.hosts.claude.wiring.site import ClaudeSite
from hookkit.hosts.site import Site
from hookkit.system import disk, files, json
from hookkit.system.portable import os
from hookkit.system.terminal import one_line

_NAMES_SHOWN = 8
_VOUCHING = 'To ship a file as it is, put `not_secret = ["FILE"]` at the top of rules.toml.'


def pack(site: Site, given: str | None, bump: str | None, as_json: bool) -> None:
    found = _checked(site)
    wired = ClaudeSite(site.root).rewired(found.ruleset.rules)
    described = wired.manifest
    if bump:
        manifest.bump(described, bump)
    output = _output(given, described.data["name"])
    wiring = {os.path.relpath(path, site.root): data for path, data in wired.contents().items()}
    fresh = {name: data for name, data in wiring.items() if data is not None}
    contents = _contents(site, found, output)
    for stale in wiring.keys() - fresh.keys():
        contents.packed.pop(stale, None)
    data = archive.build(contents.packed, fresh)
    _require_no_secrets(contents, fresh)

    disk.save(output, data)
    if bump:  # A marketplace ships the folder and not the zip, so the folder must be right too.
        wired.save()
    elif wired.changed():
        print(f"The zip has fresh wiring. For the folder's own, run {site.remedy('sync')}.", file=sys.stderr)
    names = sorted({*contents.packed, *fresh})
    forced = {*fresh, archive.BUNDLE, *map(os.path.dirname, fresh)}
    left_out = {name: why for name, why in contents.left_out.items() if name not in forced}
    about = {key: described.data.get(key) for key in ("name", "version")}
    if as_json:
        print(
            json.dumps(
                {"zip": disk.whole(output), **about, "bytes": len(data), "files": names, "left_out": left_out}
            )
        )
    else:
        _print_left_out(left_out)
        title = " ".join(map(str, filter(None, about.values())))
        print(f"wrote {disk.shown(output)}: {title}, {len(names)} files, {len(data) >> 10} KiB")


def _checked(site: Site) -> Findings:
    if site.scope:
        raise HookkitError(f"these rules belong to {site.scope} settings; only a plugin can be packed")
    if not os.path.exists(site.manifest):
        raise HookkitError(f"there is no {disk.shown(site.manifest)}; run {site.remedy('init')}")
    found = Findings(site.rules, as_synced=True)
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


def _contents(site: Site, found: Findings, output: str) -> Contents:
    unmet = [f"  {problem}" for problem in found.unmet] + needs.unmet_rules(site, found.ruleset)
    if unmet:
        lines = ["nothing was packed: the zip would lack what the plugin needs", *unmet]
        raise HookkitError("\n".join(lines))
    contents = Contents(os.path.realpath(site.root), found.ruleset.sources.vouched["not_secret"], output)
    contents.packed[archive.BUNDLE] = site.bundle  # Even if git ignores it, or it is a link.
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
