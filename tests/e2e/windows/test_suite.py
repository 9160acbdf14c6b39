"""The tests that need no host, and `pip install`, on Windows Python."""

import shutil
import subprocess

import pytest

from tests.harness.plugin import ROOT
from tests.harness.windows import BED
from tests.test_install import OFFLINE, PIP

pytestmark = pytest.mark.slow

PARTS = sorted(
    path.name for path in (ROOT / "tests").iterdir() if path.name != "e2e" and any(path.rglob("test_*.py"))
)
PARTS += sorted(path.name for path in (ROOT / "tests").glob("test_*.py"))


@pytest.mark.parametrize("half", [0, 1])
def test_the_tests_pass(windows, half):
    options = ["-p", "no:cacheprovider", "-q", "--tb=short", "-m", "not slow"]
    options += ["--cases", "2"]  # Wine starts a process too slowly for more.
    chosen = [f"tests/{part}" for part in PARTS[half::2]]
    done = windows.python("-B", "-X", "utf8", "-m", "pytest", *options, *chosen, cwd=ROOT, timeout=3600)
    assert done.returncode == 0, done.stdout.decode()[-20_000:]


def test_pip_gives_a_command_that_makes_the_same_plugin(windows, bundle):
    subprocess.run([*PIP, "wheel", *OFFLINE, "-w", windows.drive, ROOT], check=True, capture_output=True)
    (wheel,) = windows.drive.glob("*.whl")
    (pip,) = BED.glob("root/bed/py/Lib/ensurepip/_bundled/pip-*.whl")
    pip = shutil.copy(pip, windows.drive / pip.name)
    assert windows.python("-m", "venv", "--without-pip", windows.drive / "venv").returncode == 0
    scripts = windows.drive / "venv/Scripts"
    installed = windows.run(scripts / "python.exe", pip / "pip", "install", "--no-index", wheel)
    assert installed.returncode == 0, installed.stderr
    made = windows.run(scripts / "hookkit.exe", "init", "plügin")
    assert "wrote plügin/hooks/hookkit" in made.stdout.decode(), made.stderr
    assert (windows.project / "plügin/hooks/hookkit").read_bytes() == bundle.read_bytes()
    assert subprocess.run([bundle, "check", windows.project / "plügin"]).returncode == 0
