"""Prints each part's tables as Markdown. HOOKKIT_TEST_PYTHON names another interpreter to time."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

from bench import agents, drawn, features, host, targets
from bench.workbench import Workbench
from tests.harness.isolate import isolated, loopback_only
from tests.harness.plugin import PYTHON, ROOT

PARTS = {"targets": targets, "drawn": drawn, "features": features, "agents": agents, "host": host}


def main(names):
    if unknown := set(names) - PARTS.keys():
        raise SystemExit(f"unknown part {', '.join(unknown)}; there are {', '.join(PARTS)}")
    version = subprocess.run([PYTHON, "-V"], capture_output=True, text=True).stdout.strip()
    print(f"{version}, {os.uname().sysname} {os.uname().machine}, {os.cpu_count()} cores", flush=True)
    for name in names or PARTS:
        if name != "host" or loopback_only():
            with tempfile.TemporaryDirectory(prefix="hk", ignore_cleanup_errors=True) as scratch:
                PARTS[name].run(Workbench(Path(scratch).resolve()))
                os.chdir(ROOT)
        elif command := isolated(["-m", "bench", "host"]):
            subprocess.run(command, check=True)
        else:
            print("The host part is left out: it needs a Linux network namespace.", file=sys.stderr)


main(sys.argv[1:])
