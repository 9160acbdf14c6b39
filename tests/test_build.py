import json
import shutil
import subprocess
import sys
import zipfile

import tomli

from hookkit.boot import packed
from hookkit.compiler.sources import PRESETS
from tests.harness.plugin import ROOT


def test_the_bundle_is_small_and_pure(bundle):
    names = [*zipfile.ZipFile(bundle).namelist(), *packed.unpack(str(bundle))]
    assert bundle.stat().st_size < 640 * 1024
    assert [name for name in names if name.endswith((".so", ".pyc", ".pyd"))] == []
    assert {"tomli/__init__.py", "jsonpath_ng/__init__.py", "_bootstrap/__init__.py"} <= set(names)


def test_each_preset_is_there_already_parsed(bundle):
    found = packed.unpack(str(bundle))
    for preset in PRESETS:
        written = (ROOT / f"hookkit/presets/{preset}.toml").read_text("utf-8")
        assert repr(json.loads(found[f"hookkit/presets/{preset}.json"])) == repr(tomli.loads(written))


def test_the_same_sources_give_the_same_bytes_in_any_folder(bundle, tmp_path):
    for folder in ("hookkit", "tools"):
        shutil.copytree(ROOT / folder, tmp_path / folder, copy_function=shutil.copyfile)
    for name in ("build.py", "rules.toml", "LICENSE"):
        shutil.copyfile(ROOT / name, tmp_path / name)
    subprocess.run([sys.executable, tmp_path / "build.py"], check=True, capture_output=True, umask=0o077)
    assert (tmp_path / "dist/hookkit").read_bytes() == bundle.read_bytes()
