"""Pythons whose private parts differ, and Apple's stub."""

import json
import subprocess

import pytest

from tests.boot.test_launcher import program
from tests.harness.plugin import PYTHON, ROOT

RULES = r"""[[rule]]
on = "PreToolUse"
if.command = "git push"
if.'tool_input.description' = { regex = '(?i)^ship (it|é)\b' }
deny = "no é"
"""
# The standard library of such a Python is in step with it, so it keeps the part that it was written for.
IN_STEP = """import importlib.machinery, re, json, signal, types, _sre, _json, _imp
import _frozen_importlib as machinery
compiler = sys.modules.get("re._compiler") or sys.modules["sre_compile"]
parser = sys.modules.get("re._parser") or sys.modules["sre_parse"]
compiler._sre = types.SimpleNamespace(**vars(_sre))
"""
ALTERED = {
    "nothing": ("", ()),
    "no _find_and_load": (
        "seen = sys.modules['_frozen_importlib'] = types.SimpleNamespace(**vars(machinery))\n"
        "del seen._find_and_load",
        ("imports",),
    ),
    "_find_and_load with a keyword": (
        "import builtins; usual, first = machinery._find_and_load, builtins.__import__\n"
        "machinery._find_and_load = lambda name, how, lazy=0: usual(name, how)\n"
        "def importing(name, globals=None, locals=None, fromlist=(), level=0):\n"
        "    level or machinery._find_and_load(name, machinery._gcd_import, lazy=0)\n"
        "    return first(name, globals, locals, fromlist, level)\n"
        "builtins.__import__ = importing",
        ("imports",),
    ),
    "no make_scanner": ("del _json.make_scanner", ("json",)),
    "a wrong scanner": ("_json.make_scanner = lambda _: lambda text, at: ({}, len(text))", ("json",)),
    "make_encoder raises": ("_json.make_encoder = lambda one: None", ("json",)),
    "a wrong encoder, in json too": (
        "_json.make_encoder = json.encoder.c_make_encoder = lambda *_: lambda *_: ['{}']",
        ("json_accelerator", "json"),
    ),
    "no _json": ("sys.modules['_json'] = None", ("json",)),
    "_sre.compile raises": ("_sre.compile = lambda one: None", ("regex",)),
    "_sre.compile is wrong": ("_sre.compile = lambda *_: re.compile('')", ("regex",)),
    "no regex compiler": ("del sys.modules[compiler.__name__]", ("regex",)),
    "a wrong regex parser": (
        "sys.modules[parser.__name__] = types.SimpleNamespace(parse=lambda s, f: parser.parse(s + 'x', f))",
        ("regex",),
    ),
    "no source_hash": ("del _imp.source_hash", ("checksum",)),
    "a constant source_hash": ("_imp.source_hash = lambda *_: bytes(8)", ("checksum",)),
    "no _signal": ("sys.modules['_signal'] = None", ("signals",)),
}
AS_PYTHON = """
if sys.argv[1] == "-c":
    del sys.argv[0]
    exec(sys.argv.pop(1), {"__name__": "__main__"})
else:
    import runpy
    del sys.argv[0]
    runpy.run_path(sys.argv[0], run_name="__main__")
"""


def altered(folder, change):
    """A python3 that makes `change` to itself before it runs anything."""
    script = folder / "alter.py"
    python = program(
        folder / "python3",
        "while :; do case $1 in -I | -S | -X* | utf8) shift ;; *) break ;; esac; done\n"
        f'exec "{PYTHON}" -B -I -S -X utf8 "{script}" "$@"',
    )
    script.write_text(f"import sys\nsys.executable = {str(python)!r}\n{IN_STEP}{change}\n{AS_PYTHON}")
    return python


@pytest.fixture
def fresh(plugin, tmp_path):
    plugin.env["XDG_CACHE_HOME"] = str(tmp_path / "cache")
    return plugin.rules(RULES)


def holds(plugin, *before, **options):
    for description, reason in (("SHIP é now", "no é"), ("ship items", "")):
        payload = plugin.payload("PreToolUse", tool_input={"command": "git push", "description": description})
        result = plugin.run(*before, "PreToolUse", stdin=json.dumps(payload), **options)
        assert (result.status, result.stderr, result.told, result.reason) == (0, "", "", reason)
    return True


@pytest.mark.parametrize("name", ALTERED)
def test_just_the_altered_part_is_replaced_and_rules_hold_cold_and_warm(fresh, tmp_path, name):
    change, failing = ALTERED[name]
    python = altered(tmp_path / "odd", change)
    ask = f"import sys; sys.path.append({str(ROOT)!r})\n"
    ask += "from hookkit.boot import private_parts; print(private_parts.failing())"
    assert subprocess.check_output([python, "-c", ask], text=True) == f"{failing}\n"
    assert holds(fresh, env={"PATH": str(python.parent)})


@pytest.mark.parametrize("start", ["no cache", "python3 hookkit", "after a sound python"])
def test_every_way_to_start_holds_with_all_parts_altered(fresh, tmp_path, start):
    names = ["no _find_and_load", "a wrong scanner", "_sre.compile is wrong", "no _signal"]
    names += ["no source_hash"] * (start != "after a sound python")
    if start == "after a sound python":
        assert holds(fresh, env={"PATH": str(altered(tmp_path / "odd", "").parent)})
        next((tmp_path / "cache").rglob("python")).unlink()
    python = altered(tmp_path / "odd", "\n".join(ALTERED[name][0] for name in names))
    fresh.env["PATH"] = str(python.parent)
    if start == "python3 hookkit":
        assert holds(fresh, fresh.executable, executable=python)
    else:
        assert holds(fresh, env={"XDG_CACHE_HOME": "/proc/nowhere"} if start == "no cache" else {})


def apple(folder, with_xcode_select):
    """Like Apple's, these work once the folder `tools` is there. Returns the file that counts dialogs."""
    program(
        folder / "python3",
        f'[ -d "{folder}/tools" ] && exec "{PYTHON}" "$@"\necho x >> "{folder}/dialogs"\n'
        'echo "xcode-select: note: No developer tools were found, requesting install." >&2; exit 1',
    )
    if with_xcode_select:
        program(folder / "xcode-select", f'[ -d "{folder}/tools" ] || exit 2; echo "{folder}/tools"')
    (folder / "dialogs").touch()
    return folder / "dialogs"


@pytest.mark.parametrize(("direct", "dialogs"), [(True, ""), (False, "x\n")], ids=["stub", "shim"])
@pytest.mark.parametrize("remedy", ["developer tools", "another python"])
def test_apples_stub_is_left_alone_until_there_is_a_python(fresh, tmp_path, direct, dialogs, remedy):
    opened = apple(tmp_path / "usr", direct)
    fresh.env["PATH"] = f"{tmp_path}/usr:{tmp_path}/brew"
    for _ in range(3):
        result = fresh.run("PreToolUse")
        assert result.status
        assert "xcode-select --install" in result.stderr
    if remedy == "another python":
        program(tmp_path / "brew/python3", f'exec "{PYTHON}" "$@"')
    else:
        program(tmp_path / "usr/xcode-select", f'echo "{tmp_path}/usr/tools"')
        (tmp_path / "usr/tools").mkdir()
    assert holds(fresh)
    assert opened.read_text() == dialogs
