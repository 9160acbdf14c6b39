import subprocess

from tests.harness.plugin import PYTHON

IMPORT_ALL = """
import re, sys
sys.path.insert(0, sys.argv[1] + "/site-packages")
from hookkit.boot import cold
for name in cold.load(sys.argv[1]).sources:
    is_foreign = re.search("/unix/" if sys.platform == "win32" else "/windows[/.]", name)
    if name.startswith("hookkit/") and name.endswith(".py") and not is_foreign:
        module = name[:-3].replace("/", ".").removesuffix(".__init__")
        __import__(module)
        hasattr(sys.modules[module], "anything")  # Which runs it.
"""


def test_every_module_imports_on_the_interpreter_under_test(bundle):
    done = subprocess.run([PYTHON, "-ISW", "error", "-c", IMPORT_ALL, bundle], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
