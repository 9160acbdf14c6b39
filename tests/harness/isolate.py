"""Run Python in a network namespace that holds nothing but loopback.

python -m tests.harness.isolate -m pytest tests/e2e
"""

import os
import socket
import subprocess
import sys

# Brings `lo` up (SIOCSIFFLAGS) without needing iproute2, then runs the rest of the arguments.
_ENTER = """
import fcntl, os, socket, struct, sys
fcntl.ioctl(socket.socket(), 0x8914, struct.pack("16sH22x", b"lo", 0x49))
os.execv(sys.executable, [sys.executable, *sys.argv[1:]])
"""


def loopback_only():
    return [name for _, name in socket.if_nameindex()] == ["lo"]


def isolated(arguments):
    """The command line that runs Python with `arguments` cut off, or None where that is impossible."""
    unshare = ["unshare", "-n" if os.geteuid() == 0 else "-rn"]
    try:
        subprocess.run([*unshare, "true"], check=True, capture_output=True)
    except (OSError, subprocess.CalledProcessError):
        return None
    return [*unshare, sys.executable, "-c", _ENTER, *arguments]


if __name__ == "__main__":
    # Without a namespace the host tests still start, and say why they cannot run.
    command = isolated(sys.argv[1:]) or [sys.executable, *sys.argv[1:]]
    os.execvp(command[0], command)
