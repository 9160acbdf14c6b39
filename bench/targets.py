"""The promised figures, with the peers in the same run."""

import itertools
import json
import os
import shutil
import sys

from bench import peers
from bench.timing import report, table
from bench.workbench import BOTH_PRESETS, COMMIT, GUARD, command_rules, many, regex_rules
from tests.harness.plugin import DATA, PYTHON
from tests.harness.stand_in import EMPTY_BOX, stand_in


def run(bench):
    silent = bench.bash("100 regex rules, no match", regex_rules(100), target=1.5)
    denied = bench.bash("100 regex rules, deny", regex_rules(100), "tool57 push", expect="deny", target=1.5)
    guard = bench.bash("guard preset, no match", GUARD, target=1.5)
    guard_denied = bench.bash("guard preset, deny", GUARD, "cd api && git push -f", expect="deny", target=1.5)
    ours = [
        silent,
        denied,
        bench.bash("1,000 regex rules, deny", regex_rules(1000), "tool570 push", expect="deny", target=2),
        _behind_a_shim(bench),
        _in_a_new_folder(bench),
        _after_an_edit(bench, "100 rules", regex_rules(100)),
        _after_an_edit(bench, "a file with the guard preset", GUARD),
        _of_a_new_build(bench, "5 command rules", command_rules(5)),
        _of_a_new_build(bench, "guard preset", GUARD),
        bench.bash("100 command rules, no match", command_rules(100), target=1.5),
        bench.bash(
            "100 command rules, deny",
            command_rules(100),
            "cd api && tool57 push -f",
            expect="deny",
            target=1.5,
        ),
        guard,
        bench.bash("guard preset, commit with a heredoc", GUARD, COMMIT, target=1.5),
        guard_denied,
        bench.bash("guard preset, `rm -rf src`", GUARD, "rm -rf src", target=1.5),
        bench.bash("guard preset, a line of 200 commits", GUARD, f"{COMMIT}\n" * 200, target=2.5),
        bench.bash("both presets, no match", BOTH_PRESETS, "make test", target=1.5),
        bench.bash("both presets, allow", BOTH_PRESETS, expect="allow", target=1.5),
        bench.bash("both presets, deny", BOTH_PRESETS, "git push -f", expect="deny", target=1.5),
        bench.bash("a counter is updated", many(1, 'max = 99999\ncontext = "x"'), expect="x", target=1.75),
        bench.bash("`if.count`", many(1, 'if.count = { above = 1 }\ncontext = "x"'), expect="x", target=1.75),
        *_on_a_long_session(bench),
    ]
    rivals = [
        (case, peer)
        for case, make, name in (
            (silent, peers.picket, "picket 0.1.0, 100 patterns, no match"),
            (denied, peers.picket, "picket 0.1.0, 100 patterns, deny"),
            (silent, peers.bash_and_jq, "bash + jq, 100 regexes, no match"),
            (denied, peers.bash_and_jq, "bash + jq, 100 regexes, deny"),
            (guard, peers.safety_net, "cc-safety-net 2.4.5, no match"),
            (guard_denied, peers.safety_net, "cc-safety-net 2.4.5, deny"),
        )
        for peer in make(case, name)
    ]
    report("Hook calls", ours + [peer for _, peer in rivals], rounds=200)
    rows = [[peer.name, case.name, f"{peer.typical / case.typical:.1f}"] for case, peer in rivals]
    table("Peers", ["Peer", "hookkit case", "Times as long"], rows)
    with stand_in() as pane:
        report("Keystrokes", [_scheduling_keys(bench, pane.start(EMPTY_BOX))], rounds=100)
    report("Commands", list(_commands(bench)), rounds=15)


def _commands(bench):
    large = bench.plugin(command_rules(1000))
    yield bench.command("`check`, 1,000 rules", large, "check", expect="wired", target=20)
    yield bench.command("`test`, 1,000 rules with 2,000 examples", large, "test", expect="2000 p", target=20)
    yield bench.command("`explain`, 1,000 rules", large, "explain", "tool7 push -f", expect="deny", target=20)
    yield bench.command(
        "`check`, both presets", bench.plugin(BOTH_PRESETS), "check", expect="wired", target=25
    )


def _scheduling_keys(bench, in_tmux):
    rule = many(1, 'type = "x"\nkeys = ["Up"]\nwait = "1h"\nmax = 99999', "Stop")
    case = bench.hook("a hook that schedules keystrokes", rule, "Stop", target=1.75)
    case.env.update(in_tmux, XDG_STATE_HOME=str(case.cwd))
    return case


def _behind_a_shim(bench):
    case = bench.bash("100 regex rules, `python3` is a pyenv shim", regex_rules(100), target=1.5)
    root = os.environ.get("PYENV_ROOT") or os.path.expanduser("~/.pyenv")
    if not PYTHON.startswith(f"{root}/versions/"):
        print("This Python is not pyenv's, so the shim case runs without a shim.", file=sys.stderr)
        case.name = "100 regex rules, no pyenv here"
        return case
    version = PYTHON.split("/")[-3]
    case.env.update(
        PATH=f"{root}/shims:{os.defpath}", PYENV_VERSION=version, XDG_CACHE_HOME=f"{case.cwd}/.cache"
    )
    return case


def _in_a_new_folder(bench):
    plugin, numbers = bench.plugin(regex_rules(100)), itertools.count()
    case = bench.bash("100 regex rules, plugin in a new folder", plugin, target=1.5)

    def unpack():
        copy = shutil.copytree(plugin.root, f"{plugin.root}-{next(numbers)}", copy_function=shutil.copy)
        case.argv[0] = f"{copy}/hooks/hookkit"

    case.before = unpack
    return case


def _of_a_new_build(bench, name, rules):
    case = bench.bash(f"first call of a new build, {name}", rules, target=12)
    cache = case.env["XDG_CACHE_HOME"] = f"{case.cwd}/.cache"
    case.before = lambda: shutil.rmtree(cache, ignore_errors=True)
    return case


def _after_an_edit(bench, name, rules):
    plugin, numbers = bench.plugin(rules), itertools.count()

    def edit():
        plugin.rules(f"# {next(numbers)}\n{rules}")

    case = bench.bash(f"first call after editing {name}", plugin, before=edit, target=15)
    case.env["XDG_CACHE_HOME"] = f"{case.cwd}/.cache"  # Its many plans would push the others' out.
    return case


def _on_a_long_session(bench):
    transcript = {"transcript_path": str(bench.transcript(100))}
    rules = many(1, 'if.session.context_tokens = { above = 1 }\ncontext = "{{ session.skills }}"')
    yield bench.hook(
        "`session.*` rule, 100 MB transcript", rules, fields=transcript, expect="greet", target=2
    )
    stdin = bench.file({**json.loads((DATA / "statusline.json").read_text()), **transcript})
    name = "status line, 100 MB transcript"
    yield bench.command(name, bench.plugin(""), "statusline", stdin=stdin, expect="greet", target=2)
