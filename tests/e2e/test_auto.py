"""`hookkit auto` with the real host."""

import json
import os
import re
import signal
import subprocess
import uuid

import pytest

from tests.apps.auto.driver import Driver
from tests.harness.fake_api import HttpError, Text, ToolUse
from tests.harness.host import write_plugin
from tests.harness.plugin import ROOT

pytestmark = pytest.mark.slow

BASH = ("--permission-mode", "default", "--allowedTools", "Bash")
JSON = ("--output-format", "json")
FOREVER = ToolUse("Bash", {"command": "touch ~/busy; tail -f /dev/null", "description": "wait"})
IN_BACKGROUND = ToolUse("Bash", {"command": "tail -f /dev/null", "run_in_background": True})
BIG = "".join(f'line {n}: "it\'s" $(é) `🙂`;\t\\\r\n' for n in range(9000))


@pytest.fixture
def auto(host, bundle):
    driver = Driver(host.root, host.env, bundle, host.binary)
    yield driver
    driver.close()


def steps(markdown):
    parts = re.split(r"(?m)^## \[\d+\] [\d :-]+ — (\w+)\n", markdown)
    return [(role, text.strip()) for role, text in zip(parts[1::2], parts[2::2], strict=True)]


def prompt_of(request):
    content = [message for message in request.body["messages"] if message["role"] == "user"][-1]["content"]
    return content if isinstance(content, str) else content[-1]["text"]


def rules(auto, text):
    (auto.root / "extra.toml").write_text(text)
    return ("--rules", auto.root / "extra.toml")


def recipe(words):
    blocks = re.findall(r"```(?:sh|crontab)\n(.*?)```", (ROOT / "docs" / "auto.md").read_text(), re.DOTALL)
    (block,) = (block for block in blocks if words in block)
    return block


def change_config(host, **answers):
    path = host.config / ".claude.json"
    path.write_text(json.dumps({**json.loads(path.read_text()), **answers}))


def test_a_job_prints_its_transcript_and_leaves_nothing(auto, api, host):
    api.add(Text("All tidy."))
    done = auto.finish(auto.spawn([auto.bin / "claude-auto", "--model", "haiku", "Tidy up"]))
    assert done.returncode == 0
    assert re.fullmatch(r"hookkit: to watch: tmux -S \S+ attach\n", done.stderr)
    assert steps(done.stdout) == [("USER", "Tidy up"), ("CLAUDE", "All tidy.")]
    (request,) = api.main
    assert "haiku" in request.body["model"]
    assert "This session is unattended" in request.news
    assert not list(host.root.rglob("settings*.json"))
    auto.assert_nothing_left()


def test_json_matches_print_mode(auto, api, host):
    counts = {"cache_read_input_tokens": 7}
    api.add(*[ToolUse("Bash", {"command": "true"}, usage=counts), Text("Fine.", usage=counts)] * 2)
    theirs = json.loads(host.run(*BASH, *JSON, "-p", "Check").stdout)
    session = str(uuid.uuid4())
    ours = json.loads(auto.run(*JSON, "--session-id", session, *BASH, "Check").stdout)
    assert (ours.pop("session_id"), ours.pop("duration_ms") > 0) == (session, True)
    assert ours.pop("usage").items() <= theirs["usage"].items()
    assert ours.items() <= theirs.items()
    assert (ours["result"], ours["num_turns"], len(api.main)) == ("Fine.", 2, 4)


@pytest.mark.parametrize(
    ("arguments", "stdin", "arrives"),
    [
        (["doctor"], None, "doctor"),
        (["--", "--version"], None, "--version"),
        (["!touch made"], None, "!touch made"),
        (["Review:"], BIG, "Review:\n" + BIG),
        (['/greet it\'s "Bo"'], None, 'Greet it\'s "Bo"'),
        ([], f"/greet {BIG}.", f"Greet {BIG}."),
        ([], "/greet " + "x " * 70000 + ".", "Greet " + "x " * 70000 + "."),
    ],
    ids=["subcommand", "option", "bang", "big", "command", "big command", "long line"],
)
def test_the_prompt_arrives_exactly(auto, api, arguments, stdin, arrives):
    (auto.project / ".claude" / "commands").mkdir(parents=True)
    (auto.project / ".claude" / "commands" / "greet.md").write_text("Greet $ARGUMENTS")
    done = auto.run("--output-format", "text", *arguments, stdin=stdin)
    assert (done.returncode, done.stdout) == (0, "ok\n")
    assert [prompt_of(request) == arrives for request in api.main] == [True]
    assert not (auto.project / "made").exists()


def test_nothing_is_approved_and_other_plugins_and_rules_act(auto, api):
    other = write_plugin(
        auto.root / "other", {"SessionStart": [{"hooks": [{"type": "command", "command": "echo $MARK"}]}]}
    )
    extra = rules(auto, '[[rule]]\non = "SessionStart"\ncontext = "House style."')
    api.add(ToolUse("Bash", {"command": "touch made"}))
    options = ("--permission-mode", "default", "--plugin-dir", other, *extra)
    assert auto.run(*options, "Go", env={"MARK": "from the caller"}).returncode == 0
    assert "from the caller" in api.main[0].news
    assert "House style." in api.main[0].news
    assert "nobody is here to grant it" in api.main[1].news
    assert not (auto.project / "made").exists()


@pytest.mark.parametrize("how", [["--resume", "ID"], ["--continue"], ["--resume", "ID", "--fork-session"]])
def test_a_resumed_session_reports_only_this_run(auto, api, how):
    api.add(Text("One."), Text("Two."))
    first = json.loads(auto.run(*JSON, "First").stdout)["session_id"]
    how = [first if word == "ID" else word for word in how]
    result = json.loads(auto.run(*JSON, "--log", auto.root / "log", *how, "Second").stdout)
    assert (result["result"], result["num_turns"], result["usage"]["output_tokens"]) == ("Two.", 1, 20)
    assert (result["session_id"] == first) == ("--fork-session" not in how)
    assert steps(auto.text("log")) == [("USER", "Second"), ("CLAUDE", "Two.")]
    assert "One." in json.dumps(api.main[1].body)


def test_the_transcript_follows_clear(auto, api):
    api.add(Text("Part one."), Text("Part two."))
    extra = rules(
        auto, '[[rule]]\non = "Stop"\nif.last_assistant_message = "Part one."\ntype = ["/clear", "Go on"]'
    )
    done = auto.run(*extra, "Start")
    said = [text for _, text in steps(done.stdout)]
    assert (done.returncode, said) == (0, ["Start", "Part one.", "/clear", "Go on", "Part two."])


def test_the_answer_is_not_the_word_that_ends_background_tasks(auto, api):
    api.add(IN_BACKGROUND, Text("The server works."), Text("Done."))
    done = auto.run("--output-format", "text", *BASH, "Try the server")
    assert (done.returncode, done.stdout, len(api.main)) == (0, "The server works.\n", 3)
    auto.assert_nothing_left()


def test_an_api_failure(auto, api):
    api.add(HttpError(401))
    done = auto.run(*JSON, "Go")
    assert (done.returncode, json.loads(done.stdout)["is_error"]) == (3, True)
    assert "hookkit: API error (authentication_failed): " in done.stderr


def test_no_login(auto, api):
    done = auto.run("Go", env={"ANTHROPIC_API_KEY": ""})
    assert (done.returncode, api.main) == (3, [])
    assert "/login" in done.stderr


def test_a_retried_error_is_a_success(auto, api):
    api.add(HttpError(529), Text("Recovered."))
    extra = rules(auto, 'off = "autonomy/retry"\n[[rule]]\non = "StopFailure"\nretry = "Again."')
    done = auto.run(*extra, "Go")
    assert (done.returncode, [role for role, _ in steps(done.stdout)]) == (0, ["USER", "ERROR", "CLAUDE"])


def test_a_rule_fails_the_job(auto):
    done = auto.run(*rules(auto, '[[rule]]\non = "Stop"\nexit = "said {{ last_assistant_message }}"'), "Go")
    assert (done.returncode, done.stderr.splitlines()[-1]) == (1, "hookkit: said ok")


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGKILL])
def test_a_signal_leaves_nothing_running(auto, api, number):
    api.add(IN_BACKGROUND, FOREVER)
    job = auto.start(*BASH, "Work")
    auto.until((auto.root / "busy").exists)
    os.killpg(job.pid, number)
    done = auto.finish(job)
    if number != signal.SIGKILL:
        assert (done.returncode, steps(done.stdout)[0]) == (128 + number, ("USER", "Work"))
        assert f"ended by {number.name}" in done.stderr
    auto.assert_nothing_left()


def test_a_timeout(auto, api):
    api.add(IN_BACKGROUND, Text("Started."), Text("waiting"))
    done = auto.run("--timeout", "10s", *BASH, "Work")
    assert (done.returncode, done.stderr.splitlines()[-1]) == (124, "hookkit: timed out after 10 s")
    assert steps(done.stdout)[0] == ("USER", "Work")
    auto.assert_nothing_left()


def test_dialogs_are_answered_only_when_a_flag_says_so(auto, api, host):
    change_config(host, projects={}, customApiKeyResponses={})
    done = auto.run("Go")
    assert (done.returncode, "`--accept trust`" in done.stderr) == (4, True)
    assert '"hasTrustDialogAccepted": true' not in (host.config / ".claude.json").read_text()
    done = auto.run("--accept", "trust", "Go")
    assert (done.returncode, "`--accept api-key`" in done.stderr, api.main) == (4, True, [])
    assert auto.run("--accept", "api-key", "Go").returncode == 0
    auto.assert_nothing_left()


@pytest.mark.parametrize(
    ("arguments", "status", "cause"),
    [
        (["--settings", '{"disableAllHooks": true}', "Go"], 4, "--settings has `disableAllHooks`"),
        (["--no-such-option", "Go"], 4, "unknown option '--no-such-option'"),
        (["--continue", "Go"], 4, "No conversation found"),
        (["--resume", "nameless", "Go"], 4, 'No sessions match "nameless"'),
        (["/no-such-command"], 1, "Unknown command: /no-such-command"),
        (["/no-such-command"], 1, "the prompt is a /command that starts no turn"),
        (["/context"], 1, "the prompt is a /command that starts no turn"),
    ],
)
def test_a_session_that_goes_nowhere_ends_with_the_cause(auto, arguments, status, cause):
    done = auto.run(*arguments)
    assert cause in done.stderr
    assert done.returncode == status
    auto.assert_nothing_left()


@pytest.mark.parametrize("fault", ["missing", "url", "hooks/hooks.json", ".claude-plugin/plugin.json"])
def test_a_plugin_that_does_not_load(auto, api, fault):
    api.add(Text("Unguarded.", delay=60))
    root = auto.root / "guard"
    if fault.endswith(".json"):
        write_plugin(root, {}, {fault: "{"})
    option = ("--plugin-url", api.url + "/guard.zip") if fault == "url" else ("--plugin-dir", root)
    done = auto.run(*option, "Go")
    assert (done.returncode, "hookkit: a plugin did not load" in done.stderr) == (4, True)
    auto.assert_nothing_left()


def test_a_turn_that_is_interrupted_and_left(auto, api):
    api.add(FOREVER)
    job = auto.start(*BASH, "Work")
    auto.until((auto.root / "busy").exists)
    auto.tmux("send-keys", "Escape", socket=auto.folders()[0] / "tmux")
    done = auto.finish(job)
    assert (done.returncode, "the turn was interrupted, and nobody is attached" in done.stderr) == (1, True)
    auto.assert_nothing_left()


def test_a_dialog_that_nobody_answers(auto, api):
    api.add(ToolUse("Bash", {"command": "touch made"}))
    extra = rules(auto, 'off = "autonomy/no-permission-dialogs"')
    done = auto.run("--permission-mode", "default", *extra, "Go")
    assert (done.returncode, "nobody is here to answer" in done.stderr) == (1, True)
    assert not (auto.project / "made").exists()


def test_a_prompt_that_a_rule_blocks(auto, api):
    done = auto.run(*rules(auto, '[[rule]]\non = "UserPromptSubmit"\ndeny = "Not today."'), "Go")
    assert (done.returncode, "Not today." in done.stderr, api.main) == (1, True, [])


def test_another_plugin_fails_the_job(auto):
    other = auto.root / "other"
    assert auto.finish(auto.spawn([auto.bin / "hookkit", "init", other])).returncode == 0
    (other / "rules.toml").write_text('[[rule]]\non = "Stop"\nexit = "no good"')
    assert auto.finish(auto.spawn([auto.bin / "hookkit", "sync", other])).returncode == 0
    done = auto.run("--plugin-dir", other, "Go")
    assert (done.returncode, done.stderr.splitlines()[-1]) == (1, "hookkit: no good")


def test_a_host_that_was_never_set_up(auto, host):
    (host.config / ".claude.json").unlink()
    done = auto.run("Go")
    assert done.returncode == 4
    assert re.search("cannot reach its servers|Unable to connect|never been set up", done.stderr)


def test_a_slow_start_is_not_a_stall(auto, api):
    hook = {"type": "command", "command": "sleep 10"}
    other = write_plugin(auto.root / "other", {"SessionStart": [{"hooks": [hook]}]})
    server = json.dumps({"mcpServers": {"slow": {"command": "sleep", "args": ["12"]}}})
    assert auto.run("--plugin-dir", other, "--mcp-config", server, "Go").returncode == 0


def test_inside_another_session(auto, api, host):
    api.add(ToolUse("Bash", {"command": "hookkit auto --output-format text INNER </dev/null"}))
    api.add_subagent("INNER", Text("From the inner job."))
    host.env = auto.env
    assert host.run(*BASH, "-p", "Delegate").returncode == 0
    assert "From the inner job." in api.main[1].news
    auto.assert_nothing_left()


def test_eight_jobs_do_not_cross(auto, api):
    names = [f"JOB-{number}" for number in range(8)]
    for name in names:
        api.add_subagent(name, Text(f"Answer to {name}."))
    jobs = [auto.start(*JSON, "--log", auto.root / "log", name) for name in names]
    results = [json.loads(auto.finish(job).stdout) for job in jobs]
    assert [result["result"] for result in results] == [f"Answer to {name}." for name in names]
    entries = dict(entry.split(" ", 1) for entry in auto.text("log").split("# Session ")[1:])
    for name, result in zip(names, results, strict=True):
        assert steps(entries[result["session_id"]]) == [("USER", name), ("CLAUDE", f"Answer to {name}.")]
    assert sorted(request.lane for request in api.requests if request.lane != "side") == names
    auto.assert_nothing_left()


def test_a_private_session_can_be_watched(auto, api):
    api.add(FOREVER)
    job = auto.start(*BASH, "Watch this", env={"TMUX": f"{auto.root}/gone.sock,1,0", "TMUX_PANE": "%7"})
    attach = job.stderr.readline().decode().partition("to watch: ")[2]
    auto.in_pane(attach)
    auto.until(lambda: "Watch this" in auto.screen())


def test_ctrl_c_in_the_pane(auto, api):
    api.add(FOREVER)
    auto.in_pane(f"hookkit auto {' '.join(BASH)} Work | tee ~/out")
    auto.until((auto.root / "busy").exists)
    auto.tmux("send-keys", "C-c")
    auto.until(lambda: "ended by SIGINT" in auto.screen())
    assert "— USER" in auto.screen()
    auto.assert_nothing_left()


def test_jobs_from_one_pane(auto, api):
    for name in ("ONE", "TWO", "THREE"):
        api.add_subagent(name, Text(f"Answer {name}.", delay=1))
    auto.in_pane("echo ONE TWO THREE | xargs -n 1 -P 3 hookkit auto --output-format text")
    assert auto.pane_status() == 0
    shown = re.findall(r"(?m)^Answer (\w+)\.", auto.tmux("capture-pane", "-p", "-S", "-"))
    assert sorted(shown) == ["ONE", "THREE", "TWO"]


def test_recipe_cron(auto, api):
    variable, entry = recipe("* * *").splitlines()
    done = auto.finish(auto.spawn(["/bin/sh", "-c", entry.split(maxsplit=5)[5]], env=cron(auto, variable)))
    assert (done.returncode, done.stdout) == (0, "")
    assert steps(auto.text("nightly.md")) == [("USER", "Triage new issues"), ("CLAUDE", "ok")]


def cron(auto, variable):
    """Cron sets no terminal type and no locale. The interpreter may be outside its PATH."""
    del auto.env["TERM"], auto.env["LANG"]
    return {"PATH": f"{variable.removeprefix('PATH=')}:{auto.env['PATH'].partition(':')[2]}"}


def test_recipe_prompts_in_turn(auto, api):
    api.add(Text("One."), Text("Two."), HttpError(401))
    (auto.project / "prompts.txt").write_text("It's first\n--second\nThird\nNever\n")
    assert auto.finish(auto.spawn(["sh", "-c", recipe("prompts.txt")])).returncode == 3
    assert list(map(prompt_of, api.main))[:3] == ["It's first", "--second", "Third"]
    assert auto.text("project/prompts.md").count("# Session ") == 3


def test_recipe_many_repositories(auto, api, host):
    folders = [auto.root / "src" / name for name in ("api", "Jo's #app", "web")]
    for folder in folders:
        subprocess.run(["git", "init", "-q", folder], check=True)
    change_config(host, projects={str(folder): {"hasTrustDialogAccepted": True} for folder in folders})
    auto.in_pane(recipe("xargs"))
    assert auto.pane_status() == 0
    assert sorted(re.findall(r"# Session \S+ in (.*)", auto.text("audit.md"))) == sorted(map(str, folders))
    assert len(api.main) == 3


def test_recipe_attended(auto, api):
    options = [{"label": name, "description": name} for name in ("Newest", "Stable")]
    question = {"question": "Which release?", "header": "Release", "multiSelect": False, "options": options}
    api.add(ToolUse("AskUserQuestion", {"questions": [question]}), Text("Upgraded."))
    auto.in_pane(recipe("QUESTIONS_OK"))
    auto.until(lambda: "Which release?" in auto.screen())
    assert not list(auto.folders()[0].glob("tmux"))
    auto.until(lambda: len(api.main) > 1 or auto.tmux("send-keys", "Enter"))
    assert auto.pane_status() == 0
    assert "Newest" in api.main[1].news
    assert steps(auto.text("project/upgrade.md"))[-1] == ("CLAUDE", "Upgraded.")
    assert auto.text("before") == auto.text("after")
    auto.assert_nothing_left()
