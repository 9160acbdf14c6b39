"""Builds the Windows test bed: Wine in a chroot, with Python, bash, PowerShell and Claude Code for Windows.

    python tools/windows_bed.py FOLDER

It needs root on Debian, and micromamba. It installs nothing outside FOLDER, and repeats no finished step.
"""

from __future__ import annotations

import hashlib
import shutil
import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Callable
from pathlib import Path

REQUIREMENTS = Path(__file__).resolve().parent.parent / "requirements"
# Wine 8, which Debian 12 has, lacks a library that claude.exe needs.
DEBIAN_RELEASE = "trixie"
PROGRAMS = {
    "py": ["python=3.11", "pip"],
    "msys": ["m2-bash=5.2.037.2", "m2-msys2-runtime=3.6.1.4"],
    "pwsh": ["--no-deps", "powershell=7.5.4"],
}
HOST_PACKAGE = "claude-agent-sdk"
LINTERS = ("ast_serialize", "grimp", "import-linter", "librt", "mypy", "ruff")
PIP = [sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check"]
FOR_WINDOWS = ["--no-deps", "--only-binary=:all:", "--platform=win_amd64", "--python-version=3.11"]


def run(*command: str | Path) -> None:
    subprocess.run(command, check=True, stdin=subprocess.DEVNULL)


def replace(file: Path, data: bytes) -> None:
    file.unlink(missing_ok=True)  # It may be a hard link into micromamba's cache.
    file.write_bytes(data)
    file.chmod(0o755)


def debian_mirror() -> str:
    query = ["apt-get", "indextargets", "--no-release-info", "--format", "$(REPO_URI) $(RELEASE)"]
    sources = subprocess.run(query, check=True, capture_output=True, text=True).stdout.splitlines()
    for source in sources:
        address, _, release = source.partition(" ")
        if "debian" in address and "-" not in release:
            return address
    raise SystemExit("apt names no Debian mirror, so Wine cannot be fetched")


def unpack_wine(root: Path) -> None:
    with tempfile.TemporaryDirectory(dir=root.parent) as scratch:
        apt = Path(scratch)
        for folder in ("lists/partial", "archives/partial"):
            (apt / folder).mkdir(parents=True)
        key = "[signed-by=/usr/share/keyrings/debian-archive-keyring.gpg]"
        (apt / "sources").write_text(f"deb {key} {debian_mirror()} {DEBIAN_RELEASE} main\n")
        (apt / "status").touch()
        settings = [f"Dir::Etc::sourcelist={apt}/sources", "Dir::Etc::sourceparts=-", f"Dir::Cache={apt}"]
        settings += [f"Dir::State={apt}", f"Dir::State::status={apt}/status"]
        apt_get = ["apt-get", "-qq", *(word for setting in settings for word in ("-o", setting))]
        run(*apt_get, "update")
        packages = ["base-files", "dash", "libc-bin", "wine", "wine64"]
        run(*apt_get, "install", "--download-only", "-y", "--no-install-recommends", *packages)
        # base-files goes first, as it makes /bin and /lib links.
        for package in sorted(apt.glob("archives/*.deb"), key=lambda file: "base-files" not in file.name):
            unpack = 'dpkg-deb --fsys-tarfile "$0" | tar x --keep-directory-symlink -C "$1"'
            run("bash", "-o", "pipefail", "-c", unpack, package, root)
    (root / "etc/passwd").write_text("root:x:0:0::/tmp:/bin/sh\n")
    (root / "etc/hosts").write_text("127.0.0.1 localhost\n")
    # What libwine's install script does. Without it, wineboot hangs.
    zlib = (root / "usr/x86_64-w64-mingw32/lib/zlib1.dll").read_bytes()
    marked = zlib[:64] + b"Wine builtin DLL" + bytes(16) + zlib[96:]
    replace(root / "usr/lib/x86_64-linux-gnu/wine/x86_64-windows/zlib1.dll", marked)


def install_programs(root: Path) -> None:
    for name, packages in PROGRAMS.items():
        shutil.rmtree(root / "bed" / name, ignore_errors=True)
        source = ["--platform=win-64", "--override-channels", "-c", "conda-forge"]
        run("micromamba", "create", "--quiet", "-y", *source, "-p", root / "bed" / name, *packages)
    msys = root / "bed/msys/Library"
    # The login profile needs coreutils, which the bed lacks.
    run("rm", "-r", *(msys / "etc" / name for name in ("profile", "post-install", "bash.bashrc")))
    (msys / "tmp").mkdir(exist_ok=True)
    # Wine cannot grow a forked child's stack that is reserved PAGE_NOACCESS (1): make it PAGE_READWRITE (4).
    runtime, reserving = msys / "usr/bin/msys-2.0.dll", bytes.fromhex("488b897801000041b901")
    code = runtime.read_bytes()
    if code.count(reserving) != 1:
        raise SystemExit(f"{runtime} is not the version that can be patched")
    replace(runtime, code.replace(reserving, reserving[:-1] + b"\4"))


def pins() -> list[str]:
    lines = [
        line
        for name in ("build", "test", "windows")
        for line in (REQUIREMENTS / f"{name}.txt").read_text().splitlines()
    ]
    return [line for line in lines if "==" in line and not line.startswith(LINTERS)]


def install_host(root: Path, pin: str) -> None:
    with tempfile.TemporaryDirectory(dir=root.parent) as scratch:
        run(*PIP, "download", *FOR_WINDOWS, "--dest", scratch, pin)
        with zipfile.ZipFile(next(Path(scratch).glob("*.whl"))) as wheel:
            replace(root / "bed/claude.exe", wheel.read("claude_agent_sdk/_bundled/claude.exe"))


def install_wheels(root: Path, *wanted: str) -> None:
    target = root / "bed/wheels"
    shutil.rmtree(target, ignore_errors=True)
    run(*PIP, "install", *FOR_WINDOWS, "--no-compile", "--target", target, *wanted)
    (root / "bed/py/Lib/site-packages/wheels.pth").write_text("Z:\\bed\\wheels\n")


def boot(root: Path) -> None:
    """Makes the Wine prefix from which each test takes its own."""
    for folder in ("scratch", "repo"):
        (root / folder).mkdir(exist_ok=True)
    shutil.rmtree(root / "bed/prefix", ignore_errors=True)
    script = (
        'mount -t proc proc "$0/proc" && mount --rbind /dev "$0/dev" && exec chroot "$0" /bin/sh -c '
        '"/usr/lib/wine/wine64 wineboot -i && /usr/lib/wine/wineserver64 -w"'
    )
    variables = ["PATH=/usr/sbin:/usr/bin", "LANG=C.UTF-8", "HOME=/tmp", "XDG_RUNTIME_DIR=/tmp"]
    variables += ["WINEPREFIX=/bed/prefix", "WINEDEBUG=-all"]
    variables += ["WINEDLLOVERRIDES=mscoree,mshtml,winemenubuilder.exe="]
    unshare = ["unshare", "--net", "--mount", "--pid", "--kill-child"]
    run("timeout", "-s", "KILL", "600", "env", "-i", *variables, *unshare, "sh", "-c", script, root)


def build(bed: Path) -> None:
    root = bed / "root"
    (root / "bed").mkdir(parents=True, exist_ok=True)

    def step(work: Callable[..., None], *arguments: str, after: object = None) -> None:
        stamp = bed / f"{work.__name__}.ok"
        digest = hashlib.sha256(repr((arguments, after)).encode()).hexdigest()
        if not stamp.exists() or stamp.read_text() != digest:
            print(f"Windows test bed: {work.__name__.replace('_', ' ')}", flush=True)
            stamp.unlink(missing_ok=True)
            work(root, *arguments)
            stamp.write_text(digest)

    step(unpack_wine, after=DEBIAN_RELEASE)
    step(install_programs, after=PROGRAMS)
    step(install_host, *(pin for pin in pins() if pin.startswith(HOST_PACKAGE)))
    step(install_wheels, *(pin for pin in pins() if not pin.startswith(HOST_PACKAGE)), after=PROGRAMS)
    step(boot, after=DEBIAN_RELEASE)


if __name__ == "__main__":
    build(Path(sys.argv[1]).resolve())
