"""The tests that need no host, and `pip install`, on Windows Python."""

import shutil
import subprocess

import pytest

from tests.harness.plugin import ROOT
from tests.harness.windows import BED
from tests.test_install import OFFLINE, PIP

pytestmark = pytest.mark.slow

PARTS = 4  # So that workers can share them.
FILES = sorted(path.relative_to(ROOT) for path in (ROOT / "tests").rglob("test_*.py"))
FILES = [str(path) for path in FILES if not {"e2e", "node_modules"} & set(path.parts)]


@pytest.mark.parametrize("part", range(PARTS))
def test_the_tests_pass(windows, part):
    options = ["--wine", "-p", "no:cacheprovider", "-q", "-rfE", "--tb=short", "-m", "not slow"]
    chosen = FILES[part::PARTS]
    done = windows.python("-B", "-X", "utf8", "-m", "pytest", *options, *chosen, cwd=ROOT, timeout=3600)
    print((done.stdout + done.stderr).decode(errors="replace")[-20_000:])
    assert done.returncode == 0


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
