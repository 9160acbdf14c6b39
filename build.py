"""Builds dist/hookkit: a shell launcher followed by a shiv archive. The same sources give the same bytes."""

from __future__ import annotations

import hashlib
import io
import json
import runpy
import sys
import tempfile
import zipfile
from importlib import metadata
from pathlib import Path

import tomli
from shiv.bootstrap.environment import Environment
from shiv.builder import create_archive

from hookkit import __version__
from hookkit.authoring.install.bundle import digest, sealed
from hookkit.boot import packed
from hookkit.compiler.sources import PRESETS
from hookkit.inspect.programs.shelving import shelves

ROOT = Path(__file__).resolve().parent
PACKAGE = ROOT / "hookkit"
BUNDLED = {"tomli": "tomli", "jsonpath-ng": "jsonpath_ng"}
# What runs before the packed files can be imported is in the archive a second time, as plain members.
FIRST = ("hookkit/__init__.py", "hookkit/boot/")
SIZE_LIMIT = 640 * 1024


def sources() -> dict[str, bytes]:
    """The files of the bundle's site-packages."""
    found = {
        path.relative_to(ROOT).as_posix(): path.read_bytes()
        for path in PACKAGE.rglob("*")
        if path.suffix in (".py", ".toml", ".md", ".js", ".sh", ".ps1") and path.parent.name != "rows"
    }
    erase_types = runpy.run_path(str(ROOT / "tools" / "erase_types.py"))["erase_types"]
    found = {name: erase_types(data) if name.endswith(".py") else data for name, data in found.items()}
    for number, shelf in enumerate(shelves()):
        found[f"hookkit/inspect/programs/shelves/{number}"] = shelf.encode()
    for preset in PRESETS:
        table = tomli.loads(found[f"hookkit/presets/{preset}.toml"].decode())
        found[f"hookkit/presets/{preset}.json"] = json.dumps(table, ensure_ascii=False).encode()
    found["hookkit/starter.toml"] = (ROOT / "rules.toml").read_bytes()
    found["licenses/hookkit"] = (ROOT / "LICENSE").read_bytes()
    for name in ("shiv", *BUNDLED):
        for file in metadata.files(name) or ():
            # Only the Python sources: tomli's platform wheels add compiled copies of them.
            if file.suffix == ".py" and file.parts[0] == BUNDLED.get(name) and "bin" not in file.parts:
                found[file.as_posix()] = file.read_binary()
            elif file.name.startswith("LICENSE"):
                found[f"licenses/{name}"] = file.read_binary()
    return {name: data.replace(b"\r\n", b"\n") for name, data in sorted(found.items())}


def shiv_members(site_packages: dict[str, bytes], build_id: str) -> dict[str, bytes]:
    environment = Environment(
        built_at="1980-01-01 00:00:00",
        shiv_version=metadata.version("shiv"),
        build_id=build_id,
        compile_pyc=False,
        entry_point="__main__:proceed",
        reproducible=True,
        root=f"~/.cache/hookkit/{build_id}",  # Beside the launcher's cache, and pruned with it.
    )
    with tempfile.TemporaryDirectory() as scratch:
        staged, archive = Path(scratch, "site-packages"), Path(scratch, "hookkit.pyz")
        for name, data in site_packages.items():
            (staged / name).parent.mkdir(parents=True, exist_ok=True)
            (staged / name).write_bytes(data)
        create_archive([staged], archive, "/bin/sh", "_bootstrap:bootstrap", environment, compressed=False)
        with zipfile.ZipFile(archive) as built:
            return {name: built.read(name) for name in built.namelist()}


def bundle() -> bytes:
    site_packages = sources()
    build_id = hashlib.sha256(repr(site_packages).encode()).hexdigest()[:16]
    launcher = site_packages.pop("hookkit/boot/launcher.sh").decode()
    for_powershell = site_packages.pop("hookkit/boot/launcher.ps1").decode().splitlines()
    launcher += "".join(f"#ps {line}\n" for line in for_powershell if not line.lstrip().startswith("#"))
    main = site_packages.pop("hookkit/boot/zip_main.py")
    licenses = {name: site_packages.pop(name) for name in list(site_packages) if name.startswith("licenses/")}
    first = {name: data for name, data in site_packages.items() if name.startswith(FIRST)}
    members = {
        **shiv_members({**licenses, **first, "packed": packed.pack(site_packages)}, build_id),
        "__main__.py": main.replace(b"@BUILD@", build_id.encode()),
    }

    output = io.BytesIO()
    output.write(launcher.replace("@VERSION@", __version__).replace("@BUILD@", build_id).encode())
    output.write(b"# seal " + b"0" * 64 + b"\n")
    with zipfile.ZipFile(output, "a") as archive:
        for name, data in sorted(members.items()):
            entry = zipfile.ZipInfo(name)
            entry.create_system = 3  # Unix, so that a build on Windows is the same.
            entry.external_attr = 0o100644 << 16  # shiv would record the builder's umask.
            archive.writestr(entry, data, zipfile.ZIP_DEFLATED, compresslevel=9)
    return sealed(output.getvalue())


def build(target: Path) -> Path:
    data = bundle()
    if len(data) >= SIZE_LIMIT:
        raise SystemExit(f"the bundle has {len(data)} bytes, and the limit is {SIZE_LIMIT}")
    target.parent.mkdir(parents=True, exist_ok=True)
    draft = target.with_name(target.name + ".tmp")
    draft.write_bytes(data)
    draft.chmod(0o755)
    return draft.replace(target)


if __name__ == "__main__":
    path = build(Path(sys.argv[1]) if len(sys.argv) > 1 else ROOT / "dist" / "hookkit")
    print(f"built {path} ({path.stat().st_size // 1024} KiB, sha256 {digest(path.read_bytes())})")
