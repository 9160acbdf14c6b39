import hashlib
import random
import subprocess
import sys

from hookkit.authoring.install.bundle import damage
from tests.harness.plugin import ROOT


def test_the_version_shows_the_digest_that_a_build_prints(plugin, bundle, tmp_path):
    digest = f"sha256 {hashlib.sha256(bundle.read_bytes()).hexdigest()})\n"
    assert plugin.run("--version").stdout.endswith(digest)
    built = subprocess.check_output([sys.executable, ROOT / "build.py", tmp_path / "again"], text=True)
    assert built.endswith(digest)


def test_any_changed_byte_shows(bundle):
    data = bundle.read_bytes()
    seal = data.index(b"\n# seal ")
    assert damage(data) == ""
    anywhere = random.Random(1).sample(range(len(data)), 100)
    for at in (*range(40), *range(seal, seal + 80), *range(len(data) - 22, len(data)), *anywhere):
        assert damage(data[:at] + bytes([data[at] ^ 1]) + data[at + 1 :]), at


def test_an_edited_bundle_is_neither_passed_on_nor_passed(plugin, bundle):
    plugin.rules("").run("sync")
    plugin.executable.write_bytes(bundle.read_bytes().replace(b"Edit rules", b"Edit RULES", 1))
    for command in (["check"], ["pack"], ["init", "new"], ["--version"]):
        result = plugin.run(*command)
        assert result.status == 1
        assert "was edited or damaged" in result.stderr
    assert list(plugin.project.iterdir()) == []
    assert plugin.run("init", plugin.root, executable=bundle).status == 0
    assert plugin.run("check").status == 0
