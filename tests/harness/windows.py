"""Run Windows programs, the real claude.exe among them, under Wine. `make windows-bed` builds what it needs.

Drive C: belongs to one test. Z:\\repo is this repository, read-only and without the Linux programs in .tools.
Each run has a process namespace of its own, so nothing that it starts outlives it.
"""

from __future__ import annotations

import contextlib
import json
import os
import shutil
import subprocess
import tempfile
import termios
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path, PureWindowsPath

from tests.harness.host import DUMMY_KEY
from tests.harness.isolate import loopback_only
from tests.harness.plugin import ROOT

BED = (ROOT / ".tools" / "windows").resolve()
PYTHON = r"Z:\bed\py\python.exe"
CLAUDE = r"Z:\bed\claude.exe"
GIT_BASH = r"Z:\bed\msys\Library\usr\bin\bash.exe"
_ENTER = """
root=$1 scratch=$2 repo=$3 folder=$4; shift 4
mount -t proc proc "$root/proc" && mount --rbind /dev "$root/dev" && mount -t tmpfs tmpfs "$root/tmp" &&
mount --bind "$scratch" "$root/scratch" && mount --bind -o ro "$repo" "$root/repo" &&
{ [ -L "$repo/.tools" ] || mount -t tmpfs tmpfs "$root/repo/.tools"; } &&
unshare --root="$root" --wd="$folder" /usr/lib/wine/wine64 "$@"
"""
_WINE = {
    "PATH": "/usr/sbin:/usr/bin",
    "LANG": "C.UTF-8",
    "HOME": "/tmp",
    "XDG_RUNTIME_DIR": "/tmp",
    "WINEPREFIX": "/scratch",
    "WINEDEBUG": "-all",
    "WINEDLLOVERRIDES": "mshtml,winemenubuilder.exe=",
    "WINEPATH": r"Z:\bed\py;Z:\bed\pwsh\powershell",
    "POWERSHELL_TELEMETRY_OPTOUT": "1",
    "POWERSHELL_UPDATECHECK": "Off",
}


def is_built() -> bool:
    return (BED / "boot.ok").exists()


class Windows:
    """A Windows machine in the folder `scratch`. `drive`, `home` and `project` are paths on this side."""

    def __init__(self, scratch: Path) -> None:
        if not loopback_only():
            raise RuntimeError("the network is reachable: run under `python -m tests.harness.isolate`")
        self._scratch = scratch.resolve()
        self.drive = self._scratch / "drive_c"
        self.home = self.drive / "users" / "root"
        self.project = self.home / "project"
        template = BED / "root/bed/prefix"
        shutil.copytree(
            template,
            self._scratch,
            symlinks=True,
            dirs_exist_ok=True,
            ignore=shutil.ignore_patterns("windows"),
        )
        (self.drive / "windows").symlink_to("/bed/prefix/drive_c/windows")
        self.project.mkdir()

    def spell(self, path: Path) -> str:
        """What Windows calls a path under `drive`."""
        return str(PureWindowsPath("C:/", path.relative_to(self.drive)))

    def run(
        self,
        *command: str | Path,
        stdin: bytes = b"",
        env: Mapping[str, str] | None = None,
        cwd: Path | None = None,
        timeout: float = 180.0,
    ) -> subprocess.CompletedProcess[bytes]:
        """`cwd` is `ROOT` or a folder under `drive`. A `Path` in `command` is spelt for Windows."""
        entering = self._entering(command, cwd or self.project)
        # Files, not pipes: Wine's services would hold a pipe open.
        with tempfile.TemporaryFile() as out, tempfile.TemporaryFile() as err:
            variables = {**_WINE, **(env or {})}
            done = subprocess.run(
                entering, input=stdin, stdout=out, stderr=err, env=variables, timeout=timeout
            )
            out.seek(0)
            err.seek(0)
            return subprocess.CompletedProcess(command, done.returncode, out.read(), err.read())

    def _entering(self, command: Iterable[str | Path], cwd: Path) -> list[str | Path]:
        folder = "/repo" if cwd == ROOT else f"/scratch/{cwd.relative_to(self._scratch)}"
        words = [self.spell(word) if isinstance(word, Path) else word for word in command]
        enter = ["unshare", "--mount", "--pid", "--kill-child", "sh", "-c", _ENTER, "sh"]
        return [*enter, BED / "root", self._scratch, ROOT, folder, *words]

    def python(self, *args: str | Path, **options) -> subprocess.CompletedProcess[bytes]:
        return self.run(PYTHON, *args, **options)

    def claude(
        self, api_url: str, *args: str | Path, git_bash: bool = False
    ) -> subprocess.CompletedProcess[bytes]:
        """Run the host without a terminal; pass "-p" and a prompt."""
        return self.run(CLAUDE, *args, env=self._for_claude(api_url, git_bash))

    @contextlib.contextmanager
    def interactive_claude(self, api_url: str, *args: str | Path, git_bash: bool = False) -> Iterator[Path]:
        """Run the host in Wine's console until the block ends. Gives the file of all that it has drawn."""
        answers = {
            "hasCompletedOnboarding": True,
            "theme": "dark",
            "customApiKeyResponses": {"approved": [DUMMY_KEY[-20:]], "rejected": []},
            "projects": {self.spell(self.project).replace("\\", "/"): {"hasTrustDialogAccepted": True}},
        }
        (self.home / ".claude").mkdir(exist_ok=True)
        (self.home / ".claude/.claude.json").write_text(json.dumps(answers))
        ours, theirs = os.openpty()
        termios.tcsetwinsize(theirs, (40, 120))
        drawn = self._scratch / "drawn"
        with drawn.open("wb") as file:
            reader = subprocess.Popen(["cat"], stdin=ours, stdout=file, stderr=subprocess.DEVNULL)
        host = subprocess.Popen(
            self._entering([CLAUDE, *args], self.project),
            stdin=theirs,
            stdout=theirs,
            stderr=theirs,
            env={**_WINE, **self._for_claude(api_url, git_bash)},
            start_new_session=True,
        )
        try:
            yield drawn
        finally:
            for process in (host, reader):
                process.kill()
                process.wait()
            os.close(ours)
            os.close(theirs)

    def _for_claude(self, api_url: str, git_bash: bool) -> dict[str, str]:
        return {
            "ANTHROPIC_API_KEY": DUMMY_KEY,
            "ANTHROPIC_BASE_URL": api_url,
            "CLAUDE_CONFIG_DIR": self.spell(self.home / ".claude"),
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
            "CLAUDE_CODE_MAX_RETRIES": "0",
            "CLAUDE_CODE_USE_POWERSHELL_TOOL": "1",
            "DISABLE_AUTOUPDATER": "1",
            **({"CLAUDE_CODE_GIT_BASH_PATH": GIT_BASH} if git_bash else {}),
        }
