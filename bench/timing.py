"""Times whole processes in turn, so that the machine's noise falls on all of them alike."""

import os
import random
import statistics
import subprocess
import time
from collections.abc import Callable
from dataclasses import dataclass, field

from tests.harness.plugin import PYTHON

# A child's peak memory starts at its parent's, so it is measured from a parent that is smaller.
_PEAK = """
import posix, sys
pid = posix.posix_spawn(sys.argv[1], sys.argv[1:], posix.environ, file_actions=[(0, 1, "/dev/null", 1, 0)])
print(posix.wait4(pid, 0)[2].ru_maxrss * (1 if sys.platform == "darwin" else 1024))
"""


def typical(times):
    """The mean of the faster half. A shared machine runs at two speeds, and a median jumps between them."""
    return statistics.mean(sorted(times)[: (len(times) + 1) // 2])


@dataclass
class Case:
    """`expect` is text that stdout must hold; "" means none at all, and None any.

    `before` runs ahead of each call.
    """

    name: str
    argv: list
    env: dict
    cwd: object
    stdin: object = os.devnull
    expect: str | None = ""
    before: Callable[[], object] = lambda: None
    status: int = 0
    target: float | None = None
    seconds: list = field(default_factory=list)

    def run(self, *wrapper):
        self.before()
        with open(self.stdin, "rb") as stdin:
            argv = [*wrapper, *self.argv]
            return subprocess.run(argv, stdin=stdin, env=self.env, cwd=self.cwd, capture_output=True)

    def verify(self):
        """Warm it up, and refuse to time a wrong answer."""
        for _ in range(2):
            done = self.run()
        said = done.stdout.decode()
        right = self.expect is None or (self.expect in said if self.expect else not said)
        if done.returncode != self.status or not right or '"systemMessage":"hookkit' in said:
            raise SystemExit(f"{self.name}: wrong answer: {done.returncode} {said[:500]} {done.stderr[:500]}")

    def time(self):
        self.before()
        os.chdir(self.cwd)
        files = [(os.POSIX_SPAWN_OPEN, 0, str(self.stdin), os.O_RDONLY, 0)]
        files += [(os.POSIX_SPAWN_OPEN, output, os.devnull, os.O_WRONLY, 0) for output in (1, 2)]
        argv = list(map(str, self.argv))
        start = time.perf_counter()
        os.waitpid(os.posix_spawn(argv[0], argv, self.env, file_actions=files), 0)
        self.seconds.append(time.perf_counter() - start)

    @property
    def typical(self):
        return typical(self.seconds)

    def peak_mib(self):
        return int(self.run(PYTHON, "-I", "-S", "-c", _PEAK).stdout) / 2**20


def measure(cases, rounds, floors=1):
    """Returns the floor, timed among them `floors` times in each round."""
    floor = Case("`python3 -I -S -c pass`", [PYTHON, "-I", "-S", "-c", "pass"], {}, "/")
    order, chance = [floor] * floors + cases, random.Random(0)
    for case in order:
        case.verify()
    for _ in range(rounds):
        chance.shuffle(order)
        for case in order:
            case.time()
    return floor


def table(title, header, rows):
    print(f"\n### {title}\n")
    for row in (header, ["---"] * len(header), *rows):
        print("|", " | ".join(row), "|", flush=True)


def against(ratio, target):
    return f"{target:g}{'' if ratio <= target else ' MISSED'}" if target else ""


def report(title, cases, rounds):
    floor = measure(cases, rounds)
    rows = []
    for case in (floor, *cases):
        ratio = case.typical / floor.typical
        target = against(ratio, case.target)
        rows.append(
            [case.name, f"{case.typical * 1e3:.1f}", f"{ratio:.2f}", target, f"{case.peak_mib():.1f}"]
        )
    table(title, ["Case", "ms", "x floor", "Target", "Peak MiB"], rows)
