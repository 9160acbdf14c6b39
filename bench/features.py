"""Every subject, action and command, at a usual size and at ten times that."""

import json

from bench.timing import measure, report, table
from bench.workbench import COMMIT, GUARD, HARMLESS, command_rules, many, regex_rules
from tests.harness.plugin import DATA
from tests.harness.stand_in import EMPTY_BOX, stand_in

# Of each rule's conditions, only those of rule 7 hold.
SUBJECTS = {
    "payload field": ('if.tool_input.description = "*job #N.*"', "PreToolUse"),
    "regex with no literal": (r"if.tool_input.description = { regex = '^(?=.*b #N\.)' }", "PreToolUse"),
    "JSONPath filter": ("""if.'$.tool_input.items[?(@.n > 0)].name' = "job #N" """, "PreToolUse"),
    "tool": ('if.tool = "mcp__server#N__*"', "PreToolUse-mcp"),
    "command": ('if.command = "tool#N push"', "PreToolUse"),
    "command, all on one program": ('if.command = "git verb#N"', "PreToolUse"),
    "piped_to": ('if.piped_to = "sink#N"', "PreToolUse"),
    "path, in a line": ('if.path = "secret#N.txt"', "PreToolUse"),
    "writes, by a tool": ('if.writes = "src/part#N/**"', "PreToolUse-Write"),
    "content": ('if.content = { contains = "job #N." }', "PreToolUse-Write"),
    "branch": ('if.branch = "topic#N"', "PreToolUse-Write"),
    "exists": ('if.exists = "marker#N"', "PreToolUse"),
    "env": ("if.env.FLAG#N = true", "PreToolUse"),
    "state": ("unless.state.flag = true\nif.env.FLAG#N = true", "PreToolUse"),
    "session": ('if.session.skills = "demo:greet"\nif.env.FLAG#N = true', "PreToolUse"),
}
ACTIONS = {
    "deny": 'deny = "No {{ command | cut 40 }}."',
    "ask": 'ask = "Sure?"',
    "allow": 'if.command = ["cd", "git status", "head"]\nallow = true',
    "context from a file": 'context = { file = "rules.toml" }',
    "tell, redacted": 'tell = "{{ command | redact }}"',
    "rewrite": 'rewrite.description = "{{ cwd }}"',
    "reply": 'reply.terminalSequence = "\\u0007"',
    "set and add": 'set.at#N = "{{ now }}"\nadd.seen = "{{ command }}"',
    "max and per": 'max = 99999\nper = "{{ tool }}"\ncontext = "x"',
    "if.count": 'if.count = { above = 1 }\ncontext = "x"',
    "log": 'log = { file = "log", line = "{{ payload }}" }',
    "run `true`": 'run = ["true"]\nfailed.deny = "x"',
    "relayed run": 'run = ["echo", \'{"systemMessage": "x"}\']\nrelay = true',
    "background run": 'run = ["true"]\nbackground = true',
}
DELAYED = {"notify": 'notify = "x"', "type and keys": 'type = "x"\nkeys = ["Up"]', "exit": "exit = true"}


def run(bench):
    _scaled("Subjects: 10 and 100 rules, one of which denies", _subjects(bench))
    with stand_in() as pane:
        _scaled("Actions: 1 and 10 rules, all of which act", _actions(bench, pane.start(EMPTY_BOX)))
    _scaled("Inputs", _inputs(bench), rounds=30)
    _scaled("Commands: 100 and 1,000 rules", _commands(bench), rounds=9)
    transcript = bench.transcript(200)
    report(
        "A long transcript",
        [bench.command("transcript, 200 MB", bench.plugin(""), "transcript", transcript, expect="USER")],
        3,
    )


def _scaled(title, pairs, rounds=60):
    pairs = [list(pair) for pair in pairs]
    floor = measure([case for pair in pairs for case in pair], rounds)
    rows = [[pair[0].name, *(f"{case.typical / floor.typical:.2f}" for case in pair)] for pair in pairs]
    table(title, ["Case", "x floor", "At ten times"], rows)


def _subjects(bench):
    def case(name, condition, recording, count):
        plugin = bench.plugin(many(count, f'{condition}\ndeny = "no"'))
        (plugin.project / "marker7").touch()
        (plugin.project / ".git" / "HEAD").write_text("ref: refs/heads/topic7\n")
        plugin.env["FLAG7"] = "1"
        tool_input = {
            "command": "git verb7 && tool7 push secret7.txt | sink7",
            "description": "job 7.",
            "items": [{"n": 1, "name": "job 7"}],
            "file_path": f"{plugin.project}/src/part7/a.py",
            "content": "job 7.\n" * 100,
        }
        fields = {"tool_input": tool_input, "transcript_path": str(bench.transcript(1))}
        fields.update({"tool_name": "mcp__server7__x"} if "mcp" in recording else {})
        return bench.hook(name, plugin, recording, fields, expect='"no [hookkit rule')

    return [[case(name, *setting, count) for count in (10, 100)] for name, setting in SUBJECTS.items()]


def _actions(bench, in_tmux):
    for name, body in ACTIONS.items():
        expect = "" if body.startswith(("set", "log", 'run = ["true"]')) else "{"
        yield [bench.bash(name, many(count, body), expect=expect) for count in (1, 10)]
    # What is timed is the hook that the host waits for. Each call cancels the last one's delayed work.
    for name, body in DELAYED.items():
        rule = f'{body}\nwait = "1h"\nmax = 99999'
        pair = [bench.hook(name, many(count, rule, "Stop"), "Stop") for count in (1, 10)]
        for case in pair:
            case.env.update(in_tmux, XDG_STATE_HOME=str(case.cwd))
        yield pair
    retry = 'retry = "Go on."\nmax = 99999'
    yield [
        bench.hook("retry", many(count, retry, "StopFailure"), "StopFailure", status=2) for count in (1, 10)
    ]


def _inputs(bench):
    def pair(make, size):
        return [make(size), make(size * 10)]

    def written(size):
        fields = {"tool_input": {"file_path": "a.py", "content": "x = compute(y)\n" * (size // 15)}}
        rules = many(20, r"if.content = { regex = 'key#N\s*=' }" + '\ndeny = "x"')
        return bench.hook("payload: a Write of 100 kB, 20 content rules", rules, "PreToolUse-Write", fields)

    def stored(count):
        plugin = bench.plugin(many(1, 'add.seen = "{{ tool_input.all }}"\nmax = 99999'))
        plugin.tool("Bash", {"all": [f"/src/file{number}.py" for number in range(count)]})
        return bench.bash("stored state: 100 paths", plugin)

    def changed(count):
        plugin = bench.plugin(many(1, 'if.changed = "*.py"\ntell = "x"', "Stop"))
        plugin.fire("UserPromptSubmit")
        for number in range(count):
            (plugin.project / f"file{number}.py").touch()
        return bench.hook("`changed`: 20 files", plugin, "Stop", expect='"x"')

    def journal(count):
        plugin = bench.plugin(many(1, 'tell = "x"'))
        plugin.bash("ls")
        (path,) = plugin.home.rglob("journal.jsonl")
        path.write_text(path.read_text() * count)
        return bench.command("`log` on a journal of 700 entries", plugin, "log", expect="tell")

    def status(megabytes):
        payload = json.loads((DATA / "statusline.json").read_text())
        stdin = bench.file({**payload, "transcript_path": str(bench.transcript(megabytes))})
        return bench.command("status line: 10 MB transcript", empty, "statusline", stdin=stdin, expect="ctx")

    empty = bench.plugin("")
    heredoc = "cat > notes.md <<'EOF'\n{}EOF"
    yield pair(lambda count: bench.bash("rules: 1,000 regexes", regex_rules(count)), 1000)
    yield pair(written, 100_000)
    yield pair(lambda count: bench.bash("line: 30 commands, guard", GUARD, f"{HARMLESS}; " * count), 10)
    yield pair(lambda count: bench.bash("line: 200 commits, guard", GUARD, f"{COMMIT}\n" * count), 200)
    yield pair(
        lambda n: bench.bash("line: 0.8 MB heredoc, guard", GUARD, heredoc.format("it's (a) line..\n" * n)),
        50_000,
    )
    yield pair(stored, 100)
    yield pair(changed, 20)
    yield pair(journal, 700)
    yield pair(status, 10)
    yield pair(
        lambda size: bench.command(
            "`transcript`: 1 MB", empty, "transcript", bench.transcript(size), expect="USER"
        ),
        1,
    )


def _commands(bench):
    plugins = [bench.plugin(command_rules(count)) for count in (100, 1000)]
    for plugin in plugins:
        claude = plugin.write("../bin/claude", "#!/bin/sh\necho 2.1.358\n")
        claude.chmod(0o755)
        plugin.env["PATH"] += f":{claude.parent}"
        rule = "---\nname: rm\nevent: bash\npattern: rm -rf\naction: block\n---\nNo.\n"
        plugin.write("../project/.claude/hookify.rm.local.md", rule)
    for line in (
        "check",
        "test",
        "explain|tool7 push -f",
        "list",
        "sync",
        "pack",
        "init|../demo",
        "import|--print",
        "uninstall|--scope|project",
        "doctor",
        "schema",
        "--version",
    ):
        name = f"`{line.partition('|')[0]}`"
        yield [bench.command(name, plugin, *line.split("|"), expect="\n") for plugin in plugins]
