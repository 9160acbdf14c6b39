import sys

import pytest

from hookkit.system import captured


def printed(code, timeout=30, variables=None):
    return captured.output([sys.executable, "-c", f"import os, sys, time\n{code}"], timeout, variables)


def test_it_takes_all_of_stdout_and_nothing_else():
    code = "sys.stderr.write('e' * 200_000); sys.stdout.write(sys.stdin.read() + 'x' * 300_000)"
    assert printed(code, timeout=None) == b"x" * 300_000


def test_variables_are_kept_set_and_unset(monkeypatch):
    monkeypatch.setenv("KEPT", "1")
    monkeypatch.setenv("GONE", "2")
    code = "print(*map(os.environ.get, ('KEPT', 'GONE', 'NEW')), end='')"
    assert printed(code, variables={"GONE": None, "NEW": "3"}) == b"1 None 3"


@pytest.mark.parametrize(
    "code", ["print('x'); sys.exit(1)", "time.sleep(600)", "os.close(1); time.sleep(600)"]
)
def test_one_that_fails_or_takes_too_long_gives_nothing(code):
    assert printed(code, timeout=0.5) is None


@pytest.mark.parametrize("argv", [["hookkit-no-such-program"], [sys.executable, "\0"]])
def test_one_that_cannot_start_gives_nothing(argv):
    assert captured.output(argv, 30) is None
