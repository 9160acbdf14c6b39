"""Which programs run another command, and where in their words it is.

A row is a program, or a program and its subcommand. The wrapped command starts at the next operand,
as `option_table` reads the options, unless the row says otherwise:

    skip=N       N operands come first
    assigns      it takes NAME=VALUE words first
    clear        it changes nothing that `allow` cares about, so only the wrapped command is judged
    privileged   only a pattern that spells its name can allow it
    inline       the command runs in the shell itself, so a `cd` lasts
    package      the program is given as a package, perhaps with a version
    joined       its words are joined and read as a shell line
    line=FLAGS   the value of one of these flags is a shell line
    only         no operand starts a command
    not=WORDS    with one of these flags, or as this first operand, nothing is run
    by=NAME      `wrappers` has a function of this name for it
"""

from __future__ import annotations

_PACKAGE_COMMANDS = (
    "not=add,audit,bin,build,cache,check,clean,config,create,dedupe,deploy,dev,env,fetch,format,global,help,i,"
    "import,info,init,install,link,lint,list,ln,login,logout,ls,outdated,pack,patch,prune,publish,rebuild,"
    "remove,rm,root,run,set,setup,start,store,t,test,typecheck,uninstall,unlink,up,update,upgrade,version,"
    "view,watch,why,workspaces"
)

WRAPPERS = {
    # Shells
    "sh": "by=shell",
    "bash": "by=shell",
    "zsh": "by=shell",
    "dash": "by=shell",
    "ash": "by=shell",
    "ksh": "by=shell",
    "fish": "by=shell",
    "source": "by=source inline",
    ".": "by=source inline",
    "eval": "joined inline",
    "trap": "by=trap",
    "emulate": "by=emulate inline",
    # The same command, in other conditions
    "builtin": "clear inline",
    "command": "clear inline not=-v,-V",
    "time": "clear inline assigns",
    "noglob": "clear inline",
    "nocorrect": "clear inline assigns",
    "-": "inline",
    "exec": "",
    "env": "clear assigns by=env",
    "timeout": "clear skip=1",
    "gtimeout": "clear skip=1",
    "nice": "clear",
    "ionice": "clear not=-p,-P,-u",
    "nohup": "clear",
    "stdbuf": "clear",
    "caffeinate": "clear",
    "unbuffer": "",
    "chronic": "",
    "setsid": "",
    "arch": "",
    "taskset": "skip=1 not=-p",
    "chrt": "skip=1 not=-p",
    "flock": "skip=1 line=-c,--command",
    "watch": "joined",
    "script": "skip=1 line=-c,--command",
    "strace": "",
    "ltrace": "",
    "valgrind": "",
    "xvfb-run": "",
    "sandbox-exec": "",
    "busybox": "",
    "hyperfine": "by=each_line",
    "concurrently": "by=each_line",
    "entr": "joined",
    "cross-env": "assigns",
    "dotenv": "not=list,get,set,unset,run",
    "dotenv run": "",
    "env-cmd": "",
    "dotenvx run": "",
    "op run": "",
    "doppler run": "line=--command",
    "direnv exec": "skip=1",
    "aws-vault exec": "skip=1",
    # As another user
    "sudo": "privileged assigns not=-l,--list,-e,--edit,-v,--validate,-K,-V",
    "doas": "privileged",
    "pkexec": "privileged",
    "su": "privileged only line=-c,--command",
    "runuser": "privileged line=-c,--command",
    "chroot": "privileged skip=1",
    # Once for each input
    "xargs": "by=xargs",
    "zargs": "by=zargs",
    "parallel": "by=parallel",
    "find": "by=find",
    "fd": "by=fd",
    "git submodule": "only",
    "git submodule foreach": "joined",
    "git bisect": "only",
    "git bisect run": "",
    "git rebase": "only line=-x,--exec",
    # Toolchains
    "xcrun": "not=-f,--find,-find",
    "npx": "package line=-c,--call",
    "pnpx": "package",
    "bunx": "package",
    "bun x": "package",
    "npm exec": "package line=-c,--call",
    "npm x": "package line=-c,--call",
    "pnpm": _PACKAGE_COMMANDS,
    "pnpm exec": "",
    "pnpm dlx": "package",
    "yarn": _PACKAGE_COMMANDS + ",workspace",
    "yarn exec": "",
    "yarn dlx": "package",
    "corepack": "package not=enable,disable,prepare,install,use,up,pack",
    "python": "by=python",
    "coverage run": "by=python",
    "uv run": "",
    "uv tool": "only",
    "uv tool run": "package",
    "uvx": "package",
    "pipx run": "package",
    "poetry run": "",
    "pipenv run": "",
    "pdm run": "",
    "hatch run": "",
    "rye run": "",
    "pixi run": "",
    "conda run": "",
    "mamba run": "",
    "micromamba run": "",
    "bundle exec": "",
    "pyenv exec": "",
    "rbenv exec": "",
    "asdf exec": "",
    "mise exec": "by=after_dashes line=-c,--command",
    "mise x": "by=after_dashes line=-c,--command",
    "rustup run": "skip=1",
    "mint run": "package",
    "nix-shell": "only line=--run,--command",
    "nix develop": "by=nix",
    "nix shell": "by=nix",
}

# The builtins that `state` follows.
STATEFUL = frozenset(
    {"cd", "pushd", "popd", "export", "declare", "typeset", "local", "readonly", "set", "shift"}
    | {"unset", "read", "mapfile", "readarray", "getopts", "printf", "chdir"}
)
_FURTHEST_SUBCOMMAND = 16


def may_wrap(name: str, words: list[str]) -> bool:
    """A quick look that spares most commands the reading of their options."""
    return family(name) in WRAPPERS or any(
        f"{name} {word}" in WRAPPERS for word in words[1:_FURTHEST_SUBCOMMAND]
    )


def settings(row: str) -> dict[str, str]:
    return {name: value for name, _, value in (word.partition("=") for word in row.split())}


def family(name: str) -> str:
    """The name under which the tables know a program: `python3.12` is `python`."""
    return name.rstrip("0123456789.") if name.startswith(("python", "pip")) else name
