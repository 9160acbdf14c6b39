"""pip installs the bundle itself, so `init` gives a plugin the same file as `make` does."""

import shutil
import subprocess
import sys
import zipfile

import pytest

from tests.harness.plugin import ROOT

PIP = (sys.executable, "-m", "pip", "--disable-pip-version-check", "--no-cache-dir")
OFFLINE = ("--no-index", "--no-build-isolation", "--no-deps")


def run(*command, cwd=None):
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


@pytest.fixture(scope="module")
def checkout(tmp_path_factory):
    root = tmp_path_factory.mktemp("checkout")
    for name in ("hookkit", "tools"):
        shutil.copytree(ROOT / name, root / name)
    for name in ("build.py", "pyproject.toml", "rules.toml", "LICENSE", "README.md", ".gitignore"):
        shutil.copy(ROOT / name, root)
    git = ("git", "-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false")
    for arguments in (["init"], ["add", "."], ["commit", "-m", "sources"]):
        run(*git, *arguments, cwd=root)
    run(sys.executable, "build.py", cwd=root)
    return root


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_init_from_a_pip_install_gives_the_same_bundle(plugin, checkout, tmp_path, source):
    requirement = f"git+{checkout.as_uri()}"
    if source == "wheel":
        run(*PIP, "wheel", *OFFLINE, "-w", tmp_path, checkout)
        (requirement,) = tmp_path.glob("*-py3-none-any.whl")
        names = [name for name in zipfile.ZipFile(requirement).namelist() if ".dist-info/" not in name]
        assert sorted(name.rpartition(".data/")[2] for name in names) == [
            "hookkit_start.py",
            "scripts/hookkit",
        ]
    run(*PIP, "install", *OFFLINE, "--ignore-installed", "--prefix", tmp_path / "prefix", requirement)
    (plugin.home / "hookkit").symlink_to(tmp_path / "prefix/bin/hookkit")  # As pipx and uv expose it.
    assert plugin.run("init", "p", executable=plugin.home / "hookkit").status == 0
    assert (plugin.project / "p/hooks/hookkit").read_bytes() == (checkout / "dist/hookkit").read_bytes()
