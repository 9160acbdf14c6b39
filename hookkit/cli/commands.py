"""Finds the subcommand, and turns its errors into one line and an exit status."""

from __future__ import annotations

import sys

from hookkit import __version__
from hookkit.authoring.install import bundle
from hookkit.compiler import suggest
from hookkit.errors import HookkitError
from hookkit.hosts.claude import events
from hookkit.system import files

if sys.platform == "win32":
    from hookkit.system.windows import detach

# Each is a module here with `main(argv) -> int`, imported only when it is called.
COMMANDS = {
    "init": "make a plugin, add hookkit to one, or wire rules into a settings file",
    "sync": "write the hook wiring that the rules need",
    "check": "validate the rules, the wiring and the executable",
    "test": "run each rule's `fires` and `ignores` examples",
    "explain": "show what the rules would do with a command, path, prompt or payload",
    "list": "show the rules in force, and the other hooks in your settings",
    "log": "show recent firings and errors, or a summary for each rule",
    "replay": "show what the rules would have done in past sessions",
    "settings": "show each setting with its scope, or `move` or `copy` one",
    "pack": "check, test and write the plugin's zip",
    "doctor": "check this machine's set-up",
    "schema": "print the JSON Schema of rules.toml",
    "import": "turn hooks, or hookify's rules, into rules.toml",
    "uninstall": "take hookkit's wiring out of a settings file",
    "auto": "run an unattended Claude Code session that ends by itself",
    "transcript": "print a session as Markdown",
    "statusline": "draw Claude Code's status line, or install it",
}
_MODULES = {"import": "import_rules", "list": "list_rules"}


def run(arguments: list[str]) -> int:
    if sys.platform == "win32" and arguments == [detach.OPTION]:
        detach.take_over()
    for name in ("stdout", "stderr"):
        if getattr(sys, name) is None:  # The caller has closed it.
            setattr(sys, name, open(files.NOWHERE, "w"))  # noqa: SIM115
    try:
        try:
            return _run(arguments)
        finally:
            sys.stdout.flush()
    except SystemExit as stop:
        return 1 if stop.code else 0  # argparse exits 2, which the host reads as "block".
    except BrokenPipeError:
        return 141
    except KeyboardInterrupt:
        return 130
    except (HookkitError, OSError) as error:
        print(f"hookkit: {error}", file=sys.stderr)
        return 1


def _run(arguments: list[str]) -> int:
    name, *rest = arguments or ["--help"]
    if name == "help" and rest:
        name, rest = rest[0], ["--help"]
    if name in ("-h", "--help", "help"):
        print(_usage())
        return 0
    if name in ("-V", "--version"):
        print(f"hookkit {__version__} (sha256 {bundle.digest(bundle.running())})")
        return 0
    if name not in COMMANDS:
        raise HookkitError(_unknown(name))
    sys.stdout.reconfigure(encoding="utf-8", errors="replace")  # type: ignore[union-attr]
    status: int = __import__(f"hookkit.cli.{_MODULES.get(name, name)}", fromlist=["main"]).main(rest)
    return status


def _usage() -> str:
    rows = "\n".join(f"  {name:<11} {summary}" for name, summary in COMMANDS.items())
    return (
        "usage: hookkit COMMAND [options]\n"
        "       hookkit EVENT [--rules FILE]   answer the hook payload on stdin\n"
        "       hookkit --version\n\n"
        f"commands:\n{rows}\n\n"
        "With no path, a command acts on the plugin that this executable is in, else on the current folder.\n"
        "explain, list, log and replay add every scope and enabled plugin in force here.\n"
        "`hookkit COMMAND --help` lists its options."
    )


def _unknown(name: str) -> str:
    if name == "pass":
        return "`hookkit pass` is no command: the person sends it as a prompt, in the session"
    found = suggest.nearest(name, [*COMMANDS, *events.EVENTS])
    return f"unknown command `{name}`; " + (f"did you mean `{found}`?" if found else "see `hookkit --help`")
