import subprocess

from tests.harness.plugin import PYTHON

IMPORT_ALL = """
import re, sys, zipfile
sys.path.insert(0, sys.argv[1] + "/site-packages")
for name in zipfile.ZipFile(sys.argv[1]).namelist():
    is_foreign = re.search("/unix/" if sys.platform == "win32" else "/windows[/.]", name)
    if name.startswith("site-packages/hookkit/") and name.endswith(".py") and not is_foreign:
        __import__(name[14:-3].replace("/", ".").removesuffix(".__init__"))
"""


def test_every_module_imports_on_the_interpreter_under_test(bundle):
    done = subprocess.run([PYTHON, "-ISW", "error", "-c", IMPORT_ALL, bundle], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
