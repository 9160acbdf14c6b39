"""Figures from inside the real host. This part must run in the harness's network namespace."""

import itertools
import json
import shutil
import statistics
import subprocess
import time

from bench.peers import apply_picket
from bench.timing import table, typical
from bench.workbench import BUNDLE, GUARD
from tests.harness.fake_api import FakeApi, Text, ToolUse
from tests.harness.host import Host, write_plugin

CALLS = 60
ROUNDS = 7
_numbers = itertools.count()


def run(bench):
    _per_call(bench)
    _whole_jobs(bench)


def _host(bench, api):
    return Host(
        bench.scratch / f"h{next(_numbers)}", api.url, env={"XDG_CACHE_HOME": str(bench.scratch / "cache")}
    )


def _per_call(bench):
    def handler(host, **fields):
        return write_plugin(host.root / "peer", {"PreToolUse": [{"hooks": [{"type": "command", **fields}]}]})

    def picket(host):
        subprocess.run(["git", "init", "-q", host.project], check=True)
        command, *args = apply_picket(host.project, host.env)
        return handler(host, command=command, args=args)

    plugins = {
        "no hook": lambda host: write_plugin(host.root / "none", {}),
        "`/bin/true`": lambda host: handler(host, command="/bin/true"),
        "hookkit, guard preset": lambda host: bench.plugin(GUARD).root,
        "picket 0.1.0": picket,
    }
    gaps = {name: [] for name in plugins}
    for _, (name, plugin) in itertools.product(range(ROUNDS), plugins.items()):
        with FakeApi() as api:
            host = _host(bench, api)
            for number in range(CALLS):
                (host.project / f"{number}.txt").write_text("x")
                api.add(ToolUse("Read", {"file_path": f"{host.project}/{number}.txt"}))
            host.run("-p", "go", "--plugin-dir", plugin(host), "--permission-mode", "default")
            assert len(api.main) == CALLS + 1
            gaps[name].append(statistics.median(b.at - a.at for a, b in itertools.pairwise(api.main)) * 1e3)
    usual = {name: typical(values) for name, values in gaps.items()}
    rows = [[name, f"{ms:.1f}", f"{ms - usual['no hook']:.1f}"] for name, ms in usual.items()]
    table("In the host: one Read call", ["Hook", "ms for each call", "Added ms"], rows)


def _whole_jobs(bench):
    jobs = {"`claude -p`": ["claude", "-p"], "`hookkit auto`": [BUNDLE, "auto"]}
    results = {name: [] for name in jobs}
    for _, (name, command) in itertools.product(range(ROUNDS), jobs.items()):
        with FakeApi([ToolUse("Bash", {"command": "true"}), Text("finished")]) as api:
            host = _host(bench, api)
            (host.root / "bin").mkdir()
            (host.root / "bin" / "claude").symlink_to(host.binary)
            env = {**host.env, "PATH": f"{host.root}/bin:{host.env['PATH']}"}
            argv = [*command, "--output-format", "json", "--permission-mode", "default", "go"]
            start = time.time()
            done = subprocess.run(
                argv, env=env, cwd=host.project, stdin=subprocess.DEVNULL, capture_output=True
            )
            end = time.time()
            assert json.loads(done.stdout)["result"] == "finished", done
            results[name].append((end - start, end - api.main[-1].at, len(api.main)))
            shutil.rmtree(host.root, ignore_errors=True)
    rows = [
        [name, *(f"{statistics.median(column):.3g}" for column in zip(*runs, strict=True))]
        for name, runs in results.items()
    ]
    table(
        "In the host: a whole job",
        ["Command", "Seconds", "From the last reply to exit", "Agent requests"],
        rows,
    )
