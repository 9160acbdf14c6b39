import json
import os
import shutil
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.harness.plugin import PYTHON, Plugin

GUARD = """[[rule]]
on = "PreToolUse"
if.command = "git push"
deny = "no"
log = { file = "acted", line = "x" }
"""


@pytest.fixture
def fresh(plugin, tmp_path):
    """The plugin with a cache of its own, still empty."""
    plugin.env["XDG_CACHE_HOME"] = str(tmp_path / "cache")
    return plugin.rules(GUARD)


def denies(plugin, *before, **options):
    payload = json.dumps(plugin.payload("PreToolUse", tool_input={"command": "git push"}))
    result = plugin.run(*before, "PreToolUse", stdin=payload, **options)
    assert (result.status, result.stderr, result.told) == (0, "", "")
    return result.reason == "no"


def program(path, script):
    path.parent.mkdir(exist_ok=True)
    path.write_text(f"#!/bin/sh\n{script}\n")
    path.chmod(0o755)
    return path


def cached(plugin):
    return {
        path: path.stat().st_mtime_ns for path in (plugin.root.parent / "cache").rglob("*") if path.is_file()
    }


@pytest.mark.parametrize("shell", ["dash", "bash", "busybox"])
def test_it_runs_under_each_shell(fresh, need, shell):
    need(shutil.which(shell), shell)
    before = ["sh"] * (shell == "busybox") + [fresh.executable]
    assert denies(fresh, *before, executable=shutil.which(shell))
    filled = cached(fresh)
    assert denies(fresh, *before, executable=shutil.which(shell))
    assert cached(fresh) == filled


@pytest.mark.parametrize("home", [None, "/proc/nowhere"])
def test_python_can_run_it_through_shiv_and_obeys_none_of_its_variables(fresh, home):
    env = {"SHIV_ENTRY_POINT": "this:s", "SHIV_INTERPRETER": "1", "HOME": home or str(fresh.home)}
    assert denies(fresh, fresh.executable, executable=PYTHON, env=env)


def test_awkward_names_links_and_subfolders(tmp_path, bundle):
    scratch = tmp_path.resolve() / """Jo's "é" $x `y` \\n"""
    plugin = Plugin(scratch, bundle, "").rules(GUARD)
    (plugin.project / "sub").mkdir()
    (scratch / "bin").mkdir()
    (scratch / "bin/hookkit").symlink_to(plugin.executable)
    for _ in range(2):
        assert denies(plugin, cwd=plugin.project / "sub", env={"LC_ALL": "C"})
        assert denies(plugin, executable=scratch / "bin/hookkit")
        assert denies(plugin, executable="./hookkit", cwd=plugin.executable.parent)
    plugin.executable.unlink()
    plugin.executable.symlink_to(bundle)
    assert denies(plugin)


def test_nothing_is_loaded_from_the_project_or_the_environment(fresh):
    for name in ("json.py", "re.py", "sitecustomize.py", "tomli.py", "os.py"):
        (fresh.project / name).write_text("raise SystemExit('loaded')")
    (fresh.project / "rules.toml").write_text('[[rule]]\non = "PreToolUse"\nallow = true')
    program(fresh.project / "python3", "touch ran")
    env = {
        **dict.fromkeys(
            ("PYTHONPATH", "PYTHONHOME", "SHIV_ROOT", "SHIV_PREPEND_PYTHONPATH"), str(fresh.project)
        ),
        "PATH": ".::" + fresh.env["PATH"],
        "XDG_CACHE_HOME": "relative",
    }
    before = set(fresh.project.iterdir())
    assert denies(fresh, env=env)
    assert denies(fresh, env=env)
    assert {path.name for path in set(fresh.project.iterdir()) - before} == {"acted"}


@pytest.mark.parametrize("stub", ["cat >/dev/null; echo install me; exit 1", "echo hello", "exit 0"])
def test_a_stub_ahead_of_a_good_python_is_passed_over(fresh, tmp_path, stub):
    program(tmp_path / "stubs/python3", stub)
    assert denies(fresh, env={"PATH": f"{tmp_path}/stubs:{fresh.env['PATH']}"})
    assert (fresh.project / "acted").read_text() == "x\n"


def test_without_a_python_there_is_one_clear_line(fresh, tmp_path):
    program(tmp_path / "stubs/python3", "exit 0")
    result = fresh.run("PreToolUse", env={"PATH": f"{tmp_path}/stubs"})
    assert (result.status, result.stdout) == (1, "")
    assert result.stderr == "hookkit: needs Python 3.9 or later, and found none on PATH\n"


def test_a_shim_runs_only_once(fresh, tmp_path):
    program(tmp_path / "shims/python3", f'echo x >> "{tmp_path}/shimmed"; exec "{PYTHON}" "$@"')
    for _ in range(3):
        assert denies(fresh, env={"PATH": f"{tmp_path}/shims"})
    assert (tmp_path / "shimmed").read_text() == "x\n"


@pytest.mark.parametrize("fate", ["removed", "replaced"])
def test_the_remembered_interpreter_may_go(fresh, tmp_path, fate):
    denies(fresh)
    (record,) = (path for path in cached(fresh) if path.name == "python")
    record.write_text(f"{tmp_path}/old/python3\n")
    if fate == "replaced":
        os.utime(program(tmp_path / "old/python3", "exit 2"), (0, time.time() + 5))
    assert denies(fresh)
    assert (fresh.project / "acted").read_text() == "x\n" * 2
    assert record.read_text() == PYTHON + "\n"


DAMAGE = {
    "emptied": lambda data: b"",
    "halved": lambda data: data[: len(data) // 2],
    "cut early": lambda data: data[:20],
    "flipped": lambda data: bytes(byte ^ (at % 997 == 996) for at, byte in enumerate(data)),
    "flipped late": lambda data: data[:30_000] + bytes(byte ^ 1 for byte in data[30_000:]),
}


@pytest.mark.parametrize("damage", DAMAGE)
@pytest.mark.parametrize("part", ["image", "plans"])
def test_a_damaged_cache_costs_only_time_and_heals(fresh, damage, part):
    denies(fresh)
    for path in cached(fresh):
        if part in path.parts[-2:]:
            path.write_bytes(DAMAGE[damage](path.read_bytes()))
    assert denies(fresh)
    assert denies(fresh)
    healed = cached(fresh)
    assert denies(fresh)
    assert cached(fresh) == healed
    assert (fresh.project / "acted").read_text() == "x\n" * 4


def test_the_cache_is_private_and_code_that_others_could_write_is_not_run(fresh):
    denies(fresh)
    assert [path for path in (fresh.root.parent / "cache").rglob("*") if path.stat().st_mode & 0o077] == []
    (image,) = (path for path in cached(fresh) if path.name == "image")
    image.chmod(0o666)
    assert denies(fresh)
    assert image.stat().st_mode & 0o077 == 0


@pytest.mark.parametrize("home", ["/proc/nowhere", None])
def test_it_needs_no_cache(fresh, tmp_path, home):
    env = {"HOME": home, "XDG_CACHE_HOME": None, "XDG_STATE_HOME": str(tmp_path / "state")}
    assert denies(fresh, env=env)


def test_a_full_disk_on_the_first_run(fresh):
    fresh.rules(GUARD.partition("log =")[0])
    assert denies(fresh, "-c", 'ulimit -f 0; exec "$@"', "sh", fresh.executable, executable="/bin/sh")
    assert denies(fresh)


def test_fifty_first_runs_at_once(fresh):
    with ThreadPoolExecutor(50) as pool:
        assert all(pool.map(lambda _: denies(fresh), range(50)))
    assert (fresh.project / "acted").read_text() == "x\n" * 50


def test_a_first_run_that_is_killed_leaves_nothing_in_the_way(fresh):
    for delay in (0.05, 0.2, 0.4):
        with subprocess.Popen([fresh.executable, "PreToolUse"], env=fresh.env, stdin=subprocess.PIPE) as hook:
            time.sleep(delay)
            hook.kill()
    assert denies(fresh)


def test_a_plugin_unpacked_in_a_new_folder_is_still_warm(fresh):
    fresh.write("more.toml", GUARD)
    fresh.rules('include = ["more.toml"]').run("sync")
    denies(fresh)
    warm = cached(fresh)
    fresh.executable = (
        shutil.copytree(fresh.root, fresh.root.with_name("inline-2"), copy_function=shutil.copy)
        / "hooks/hookkit"
    )
    assert denies(fresh)
    assert cached(fresh) == warm


def test_an_edit_holds_on_the_next_call_whatever_its_time_stamp(fresh):
    included = fresh.write("more.toml", GUARD)
    fresh.rules('include = ["more.toml"]')
    assert denies(fresh)
    stamp = included.stat().st_mtime_ns
    included.write_text(GUARD.replace("push", "pull"))
    os.utime(included, ns=(stamp, stamp))
    assert not denies(fresh)
    included.unlink()
    assert fresh.bash("ls").decision == "ask"


def test_two_builds_and_two_plugins_share_no_cache(fresh, bundle, tmp_path):
    other = Plugin(tmp_path.resolve(), bundle, tmp_path / "cache", name="other")
    build = bundle.read_bytes().partition(b"/hookkit/")[2][:16]
    other.executable.write_bytes(bundle.read_bytes().replace(b"/hookkit/" + build, b"/hookkit/" + b"0" * 16))
    for plugin, rules in ((fresh, GUARD), (other, GUARD.replace("push", "pull"))):
        plugin.rules('include = ["more.toml"]').write("more.toml", rules)
    assert [denies(plugin) for plugin in (fresh, other, fresh, other)] == [True, False, True, False]
    assert len(list((tmp_path / "cache/hookkit").iterdir())) == 2


def test_old_builds_are_pruned(fresh, tmp_path):
    for number in range(20):
        (tmp_path / f"cache/hookkit/{number}").mkdir(parents=True)
        os.utime(tmp_path / f"cache/hookkit/{number}", (0, number))
    denies(fresh)
    assert len(list((tmp_path / "cache/hookkit").iterdir())) == 8


def test_a_warm_call_imports_nothing_from_disk(fresh, tmp_path):
    """The interpreter is swapped for one that lists its imports."""
    fresh.write("rules.toml", 'include = ["hookkit:guard"]\n' + GUARD + "max = 9\nif.cwd = { regex = 'p.o' }")
    denies(fresh)
    (record,) = (path for path in cached(fresh) if path.name == "python")
    program(tmp_path / "spy/python", f'exec "{PYTHON}" -X importtime "$@"')
    record.write_text(f"{tmp_path}/spy/python\n")

    def imported(stderr):
        return {line.rpartition("|")[2].strip() for line in stderr.splitlines()}

    floor = subprocess.run(
        [PYTHON, "-I", "-S", "-X", "importtime", "-c", "pass"], capture_output=True, text=True
    )
    result = fresh.bash("cd api && git push > out.log")
    extra = {
        name for name in imported(result.stderr) - imported(floor.stderr) if not name.startswith("hookkit")
    }
    assert result.decision == "deny"
    assert extra <= {"_json", "_sre", "time", "marshal", "gc"}
    assert not any("compiler" in name for name in imported(result.stderr))


def test_rules_that_name_many_files_are_warm_and_still_see_one_go(fresh):
    names = [fresh.write(f"{number}.md", "x").name for number in range(500)]
    fresh.rules(GUARD + "".join(f'[[rule]]\non = "Stop"\ntell.file = "{name}"\n' for name in names))
    assert denies(fresh)
    warm = cached(fresh)
    assert denies(fresh)
    assert cached(fresh) == warm
    (fresh.root / "250.md").unlink()
    assert fresh.bash("ls").decision == "ask"
