"""A pytest plugin: what is left out on Windows, and why."""

import collections
import contextlib
import fnmatch
import functools
import itertools
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from hookkit.system import deadline
from tests.harness.plugin import WINDOWS, Plugin, Result, starting

# Each reason, with the tests that it holds for: `FILE` or `FILE::TEST` below tests/, with wildcards.
POSIX_ONLY = {
    "it needs tmux": "apps/auto/test_command.py hosts/claude/test_keystrokes.py",
    "it tries the launcher for sh; e2e/windows tries those for Windows": """
        boot/test_launcher.py boot/test_odd_pythons.py""",
    "e2e/windows tries pip there": "test_install.py",
    "the mem-sync example is for POSIX": "mem_sync/*",
    "it needs symbolic links": "presets/test_read_only*::*?link] presets/test_read_only*::*?linked]",
    "Windows has no file modes": """
        cli/test_check.py::test_a_lost_executable_bit* model/test_state.py::test_state_is_private*
        */test_facts.py::test_a_damaged_or_unwritable_index*
        words/test_actions.py::test_a_log_line_is_one*
        cli/test_needs.py::test_a_program_that_cannot_be_run""",
    "it needs cp, and file modes": "*/test_recipes.py::test_save_the_transcript*",
    "it needs a named pipe, or getrusage": "*::test_a_missing_or_odd_file *::test_lines_of_many_megabytes*",
    "it is about POSIX's paths or TMPDIR; system/test_on_windows.py has those of Windows": """
        system/test_stand_ins.py::*paths? */test_scratch.py::test_the_hosts_tmpdir*""",
    "it needs sh for a status line; system/test_on_windows.py uses PowerShell": """
        *::test_another_status_line_comes_first *::test_the_installed_line_outlives*
        *::test_install_keeps_the_users_line*""",
    "Windows replaces no file that is open": "cli/test_init.py::test_again_it_upgrades_by_rename*",
    "Windows allows no such name": """
        cli/test_scopes.py::test_a_config_folder_with_an_odd_name
        */test_recipes.py::test_post_to_slack""",
    "it needs a disk that minds letter case": "*/test_recipes.py::test_catch_a_deletion_in_the_wrong*",
    "its stand-ins for programs are sh scripts": """
        effects/test_run.py::test_ending_the_hook* effects/test_run.py::test_delayed_work_outlives*
        effects/test_notify.py cli/test_doctor.py::test_a_sound_machine cli/test_doctor.py::test_an_old_*
        */test_recipes.py::test_lint_the_file */test_recipes.py::test_format_*
        */test_recipes.py::test_notify_*
        */test_recipes.py::test_run_the_test_that* */test_recipes.py::test_check_only_the_packages*""",
}
_POSIX_PROGRAMS = ("sh", "bash", "dash", "zsh", "busybox", "sleep")
NEEDS_GIT = """cli/test_needs.py::test_a_script_that_is_missing_or_ignored
    cli/test_needs.py::test_a_projects_own_script"""
# The GitHub workflow runs these on Windows itself.
NOT_UNDER_WINE = {
    "it scores a corpus or fuzzes, which takes long and shows nothing about Windows": """
        */test_fuzz.py */test_corpora.py presets/test_guard_figures.py""",
    "Wine looks at thousands of files too slowly": """
        *::test_a_huge_glob_hides_nothing* *::test_the_last_of_a_thousand_files*""",
}
_CASES_UNDER_WINE = 2  # Of a test that starts the bundle. Wine starts a process too slowly for more.
_HAS_GIT = bool(shutil.which("git"))
_NO_GIT = "it needs git, which the Wine test bed lacks"
_overruns = []  # Of hookkit's own deadline, in the test that is running.


def _reason(name, config):
    left_out = POSIX_ONLY if _HAS_GIT else {**POSIX_ONLY, _NO_GIT: NEEDS_GIT}
    if config.getoption("--wine"):
        left_out = {**left_out, **NOT_UNDER_WINE}
    for reason, patterns in left_out.items() if WINDOWS else ():
        if any(fnmatch.fnmatchcase(name, "tests/" + pattern) for pattern in patterns.split()):
            return reason
    return None


class _Skipped(pytest.Module):
    """It is not even imported."""

    def collect(self):
        pytest.skip(_reason(self.nodeid, self.config), allow_module_level=True)


def pytest_pycollect_makemodule(module_path, parent):
    if _reason(module_path.relative_to(parent.config.rootpath).as_posix(), parent.config):
        return _Skipped.from_parent(parent, path=module_path)
    return None


def pytest_addoption(parser):
    parser.addoption("--wine", action="store_true", help="allow for the slowness of Wine")


def pytest_collection_modifyitems(config, items):
    if config.getoption("--wine"):
        seen = collections.defaultdict(itertools.count)
        items[:] = [
            item
            for item in items
            if "bundle" not in item.fixturenames
            or next(seen[item.nodeid.partition("[")[0]]) < _CASES_UNDER_WINE
        ]
    for item in items:
        if reason := _reason(item.nodeid, config) or _reason(item.nodeid.partition("[")[0], config):
            item.add_marker(pytest.mark.skip(reason=reason))


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call():
    _overruns.clear()
    try:
        return (yield)
    except (Exception, deadline.Overrun):
        if _overruns:
            pytest.skip("Wine was too slow for hookkit's deadline")
        raise


def _note_overruns():
    """Those in this process, and those that a bundle reports."""
    make_result = Result.__init__

    def noting(self, status, stdout, stderr):
        _overruns.extend(re.findall(r"it took more than [\d.]+ s", stdout + stderr))
        make_result(self, status, stdout, stderr)

    Result.__init__ = noting
    deadline.Overrun.__init__ = lambda _, text: _overruns.append(text)


def pytest_configure(config):
    if config.getoption("--wine"):
        _note_overruns()
        Plugin.run = functools.partialmethod(Plugin.run, timeout=600)
    if WINDOWS:
        subprocess.Popen.__init__ = _skipping(subprocess.Popen.__init__)
        Path.__format__ = lambda path, _: path.as_posix()  # Bash, TOML and JSON would eat a backslash.
        os.symlink = _linking(os.symlink)
        Path.write_text = functools.partialmethod(Path.write_text, encoding="utf-8", newline="\n")


def _linking(symlink):
    def checked(target, link, *rest, **options):
        with contextlib.suppress(OSError):
            symlink(target, link, *rest, **options)
        if not os.path.islink(link) and not str(link).endswith("current"):  # That one is pytest's own.
            pytest.skip("it needs symbolic links, which Wine lacks and Windows gives to few")

    return checked


def _skipping(start):
    def checked(self, args, *rest, **options):
        program = (
            "" if isinstance(args, str) else Path(args[0] or "sh").stem.lower()
        )  # None: `which` found no shell.
        if program in _POSIX_PROGRAMS or options.get("preexec_fn"):
            pytest.skip("it starts a POSIX program, or limits a process as only POSIX can")
        if program == "git" and not _HAS_GIT:
            pytest.skip(_NO_GIT)
        start(self, [*starting(args[0]), *args[1:]] if program else args, *rest, **options)

    return checked
