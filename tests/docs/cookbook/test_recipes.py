"""One test for each recipe of docs/cookbook.md, in order. A test's name picks the rules that it runs."""

import json
import re
import shutil
import subprocess

from tests.harness.host import wait_until
from tests.harness.plugin import DATA
from tests.harness.stand_in import EMPTY_BOX

TIME = r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d"
FAKE_KEY = "AKIA" + "X" * 16
NPX = ["npx", "--no", "--"]


def numbered(first, last):
    return "\n".join(f"line {number}" for number in range(first, last + 1))


def denied(plugin, *lines):
    """Whether each line is refused. One that is not must meet silence."""
    results = [plugin.bash(line) for line in lines]
    assert all(result.silent or (result.decision, result.told) == ("deny", "") for result in results)
    return [result.decision == "deny" for result in results]


# Guards


def test_start_from_the_guard_preset(plugin):
    assert denied(plugin, "git push -f", "git reset --hard", "git stash drop") == [True, True, False]


def test_keep_the_agent_out_of_env(plugin, kitchen):
    assert plugin.tool("Read", {"file_path": str(kitchen.file(".env"))}).reason.startswith(".env holds")
    assert kitchen.write("api/.env.local", event="PreToolUse").decision == "deny"
    assert kitchen.write(".env.sample", event="PreToolUse").silent
    assert denied(plugin, "cat .env.sample .env", "cat .e*", "cat .env.sample") == [True, True, False]


def test_keep_gits_hooks_switched_on(plugin):
    assert all(denied(plugin, "cd api && git commit -anm x", "git -c core.hooksPath=x cherry-pick abc"))
    assert not any(denied(plugin, "git commit -m --no-verify", "git commit -m 'core.hooksPath=x'"))


def test_keep_commits_off_main(plugin, kitchen):
    kitchen.repository()
    assert plugin.bash("git commit -am x").reason == "Do not commit to main. Make a branch first."
    assert plugin.bash("git switch -c fix && git commit -am x").silent
    kitchen.git("switch", "-c", "fix")
    assert plugin.bash("git commit -am x").silent


def test_enforce_branch_names(plugin):
    for start in ("git checkout -b", "git switch -c", "git switch --create"):
        good = ("develop", "hotfix/a origin/main", "release/v1.20.3", "'release/1.0.0'")
        assert not any(denied(plugin, *(f"{start} {name}" for name in good)))
        assert all(denied(plugin, *(f"{start} {name}" for name in ("mine main", "release/1.2", "features"))))
    assert denied(plugin, "git checkout -b release/1.0.0 && git checkout -b x") == [True]


def test_look_for_keys_before_a_commit(plugin, kitchen):
    assert plugin.bash("git commit").silent
    kitchen.repository()
    kitchen.file("sub/rules.toml", (plugin.root / "rules.toml").read_text())
    kitchen.file(".gitignore", ".env")
    kitchen.file(".env", FAKE_KEY)
    assert plugin.bash("git commit").silent
    kitchen.file("new.py", FAKE_KEY)
    result = plugin.bash("git add -A && git commit")
    assert result.decision == "deny" and result.reason.endswith("ignore them:\nnew.py")
    kitchen.git("add", "new.py")
    kitchen.file("new.py", "clean")
    result = plugin.bash("git commit", cwd=str(kitchen.project / "sub"))
    assert result.reason.endswith("stage them again:\n../new.py")
    kitchen.git("add", "new.py")
    assert plugin.bash("git commit").silent


def test_freeze_the_linters_settings(plugin, kitchen):
    assert kitchen.write("[web]/biome.json", event="PreToolUse").silent
    kitchen.file("[web]/biome.json")
    assert kitchen.write("[web]/biome.json", event="PreToolUse").reason.startswith("Leave biome.json")
    lines = ("touch ruff.toml '[web]/biome.json'", "cat '[web]/biome.json'", "touch app.py ruff.toml")
    kitchen.file("app.py")
    assert denied(plugin, *lines) == [True, False, False]


def test_catch_a_deletion_in_the_wrong_letter_case(plugin, kitchen):
    kitchen.file("site/Docs/index.md")
    kitchen.file("-Delete")
    result = plugin.bash("cd site && rm -r build docs/")
    assert result.reason.startswith(f"You wrote docs, but this exists: {kitchen.project}/site/Docs.")
    assert denied(plugin, "rm -r site/Docs", "rm no/such", "rm -- -delete") == [False, False, True]
    assert (kitchen.project / "-Delete").exists()


# Steering


def test_send_a_command_through_a_skill(plugin):
    assert plugin.bash("cd App; swift test").reason == "Use the swift-compile skill for this."
    assert plugin.bash("grep swift Makefile").silent


def test_object_once_then_give_way(plugin):
    assert plugin.bash("swift test | xcsift").silent
    assert plugin.bash("swift test").reason.startswith("Pipe swift test through")
    lines = ("swift test -v", "xcrun xcodebuild", "/usr/bin/xcodebuild", "CI=1 swift build", "swift build")
    assert denied(plugin, *lines) == [False, True, False, True, False]
    assert plugin.bash("swift test", session_id="another").decision == "deny"


def test_prefer_ripgrep(plugin):
    assert "`rg PATTERN`" in plugin.bash("cd src && grep -rn x .").reason
    assert "`rg --files" in plugin.bash("find src -iname '*.c'").reason
    lines = ("ls | grep -v x", "grep x a | sort", "ls | grep x 2>/dev/null", "ls | grep x > found", "rg x")
    assert denied(plugin, *lines) == [False] * 5


def test_give_a_tool_a_budget(plugin):
    results = [plugin.tool("WebSearch", {"query": "x"}) for _ in range(4)]
    assert [result.decision for result in results] == [None, None, None, "deny"]
    assert "search 3 of 3" in results[2].context
    plugin.fire("UserPromptSubmit")
    assert "search 1 of 3" in plugin.tool("WebSearch", {"query": "x"}).context


def test_approve_commands_that_only_read(plugin):
    assert plugin.bash("kubectl --namespace=web describe pod api").decision == "allow"
    for line in ("kubectl -n web delete pod api", "kubectl get pods,secrets", "kubectl get pods > pods"):
        assert plugin.bash(line).silent, line
    for flag in ("--kubeconfig ./x", "--server https://x", "--profile-output=x"):
        assert plugin.bash(f"kubectl -n web get pods {flag}").silent, flag


def test_approve_a_plugins_own_skills_and_scripts(plugin):
    assert plugin.tool("Skill", {"skill": "my-plugin:release"}).decision == "allow"
    assert plugin.tool("Skill", {"skill": "my-plugin-2:release"}).silent
    script = plugin.write("skills/release/scripts/tag.sh", "")
    assert plugin.bash(f"{script} 1.2").decision == "allow"
    assert plugin.bash(f"{script} 1.2 --output notes.md").decision == "allow"
    outside = f"{script.parent}/../../../../other.sh"
    for line in (f"{script} && make", f"sudo {script}", f"{script} $(make)", f"{script} > x", outside):
        assert plugin.bash(line).silent, line


def test_set_variables_for_every_command(plugin):
    line = 'printf "%s\\n" "${PATH%%:*}" "$CARGO_TARGET_DIR" # a comment'
    result = plugin.tool("Bash", {"command": line, "timeout": 5}, session_id="it's $HOME")
    rewritten = result.specific["updatedInput"]
    assert (result.decision, rewritten["timeout"]) == (None, 5)
    printed = subprocess.check_output(["sh", "-c", rewritten["command"]], text=True)
    assert printed == f"{plugin.root}/bin\n{plugin.project}/target/it's $HOME\n"


# Context


def test_choose_instructions_by_a_variable(plugin):
    plugin.write("pairing.md", "Ask freely.")
    plugin.write("solo.md", "Decide alone.")
    texts = [plugin.fire("SessionStart", {"PAIRING": value}).context for value in ("1", "0", None)]
    assert texts == ["Ask freely.", "Decide alone.", "Decide alone."]


def test_load_agents_md(plugin, kitchen):
    assert plugin.fire("SessionStart").silent
    kitchen.file("AGENTS.md", "Use {{ tabs }}.")
    assert plugin.fire("SessionStart").context == "Use {{ tabs }}."
    assert plugin.fire("SessionStart-resume").context == "Use {{ tabs }}."
    assert plugin.fire("SessionStart-compact").silent


def test_preload_a_skill(plugin):
    assert plugin.fire("SessionStart").told.startswith("The conventions were not loaded: cat:")
    plugin.write("skills/conventions/SKILL.md", "Be brief.\n")
    expected = "<conventions>\nThis skill is already loaded. Follow it.\n\nBe brief.\n</conventions>"
    for recording in ("SessionStart", "SessionStart-clear", "SessionStart-compact"):
        assert plugin.fire(recording).context == expected
    assert plugin.fire("SessionStart-resume").silent


def test_keep_the_plan_in_view(plugin, kitchen):
    assert plugin.fire("UserPromptSubmit").silent and plugin.bash("ls").silent
    kitchen.file("PLAN.md", numbered(1, 50))
    plan = f"The plan:\n{numbered(1, 30)}"
    assert plugin.fire("UserPromptSubmit").context == plan
    kitchen.file("PROGRESS.md", numbered(101, 150))
    context = plugin.fire("UserPromptSubmit").context
    assert context.startswith(plan) and context.endswith(f"Progress so far:\n{numbered(131, 150)}")
    assert plugin.bash("ls").context == f"The plan:\n{numbered(1, 10)}"


def test_warn_of_risky_code(kitchen):
    assert kitchen.write("a.py", "print(x)").silent
    assert kitchen.write("a.py", "os.system(x)").context.startswith("os.system runs its input")
    assert kitchen.write("a.py", "os.system(y)").silent
    assert "that b.py gives" in kitchen.write("b.py", "os.system(x)").context
    assert kitchen.write("c.py", "a.innerHTML = x").silent
    assert "textContent" in kitchen.write("c.js", "a.innerHTML = x").context


def test_warn_as_the_context_fills(plugin):
    def at(percent):
        window = {"context_window_size": 145_000 // percent}  # The recording ends at 1,450 tokens.
        transcript = str(DATA / "payloads" / "transcript.jsonl")
        return plugin.fire("PostToolUse", transcript_path=transcript, context_window=window).context

    assert [at(50), at(66), at(70)] == ["", "The context is 66% full. Begin nothing large.", ""]
    assert "Finish this step" in at(80)
    assert at(90) == ""
    plugin.fire("PostCompact")
    assert "Begin nothing large" in at(70)


# After an edit


def test_lint_the_file(plugin, kitchen):
    kitchen.stub("ruff", "E" * 600, status=1)
    result = kitchen.write("-a b.py")
    assert (result.decision, result.reason) == ("block", "ruff objects:\n" + "E" * 500)
    assert kitchen.ran() == [["ruff", "check", "--output-format=concise", f"{kitchen.project}/-a b.py"]]
    assert plugin.bash("rm a.py", event="PostToolUse").silent and kitchen.ran() == []
    kitchen.stub("ruff", "All checks passed!")
    assert kitchen.write("a.py").silent
    (kitchen.bin / "ruff").write_text("#!/no/such/interpreter\n")
    assert kitchen.write("a.py").silent


def test_format_the_file(kitchen):
    kitchen.stub("ruff")
    kitchen.stub("npx")
    assert all(kitchen.write(name).silent for name in ("a.py", "--b.yaml", "c.rs"))
    assert kitchen.ran() == [
        ["ruff", "check", "--select=I", "--fix", f"{kitchen.project}/a.py"],
        ["ruff", "format", f"{kitchen.project}/a.py"],
        [*NPX, "prettier", "--write", f"{kitchen.project}/--b.yaml"],
    ]


def test_run_the_test_that_was_edited(kitchen):
    for status in (0, 1):
        kitchen.stub("npx", numbered(1, 50), status)
        assert kitchen.write("a.test.ts").context == f"vitest exited with {status}:\n{numbered(21, 50)}"
        assert kitchen.write("a.ts").silent
        assert kitchen.ran() == [[*NPX, "vitest", "related", "--run", f"{kitchen.project}/a.test.ts"]]


def test_stage_the_file(kitchen):
    assert kitchen.write(kitchen.file("early.py")).silent
    kitchen.repository()
    kitchen.git("init", "inner")
    kitchen.file(".gitignore", "*.log")
    kitchen.file("other.txt")
    for name in ("*.txt", "-A", ".env", "a.log", "inner/b.py"):
        assert kitchen.write(kitchen.file(name)).silent
    assert kitchen.git("diff", "--cached", "--name-only").split() == ["*.txt", "-A"]
    assert kitchen.git("-C", "inner", "ls-files") == "b.py"


# Before the agent stops


def test_insist_on_a_test_run(plugin):
    plugin.bash("echo pytest", event="PostToolUse")
    stops = [plugin.fire("Stop") for _ in range(4)]
    assert [stop.reason for stop in stops] == ["Run the tests before you finish."] * 3 + [""]
    assert "3 times" in stops[3].told
    plugin.fire("UserPromptSubmit")
    assert plugin.fire("Stop").decision == "block"
    plugin.bash("cargo test", event="PostToolUseFailure")
    assert plugin.fire("Stop").silent


def test_ask_for_a_self_review(plugin, kitchen):
    kitchen.write("notes.txt")
    assert plugin.fire("Stop").silent
    for name in ("src/a.py", "src/b.py", "src/a.py"):
        kitchen.write(name)
    source = kitchen.project / "src"
    assert plugin.fire("Stop").reason.startswith(
        f"Reread what you changed in {source}/a.py, {source}/b.py.\n"
    )
    assert plugin.fire("Stop").silent
    plugin.bash("sed -i s/a/b/ src/c.py", event="PostToolUse")
    assert f"changed in {source}/c.py.\n" in plugin.fire("Stop").reason


def test_format_and_type_check_in_one_batch(plugin, kitchen):
    kitchen.stub("npx", "TS2322", status=2)
    for name in ("a b.ts", "c.js", "a b.ts", "d.py"):
        kitchen.write(name)
    files = [f"{kitchen.project}/{name}" for name in ("a b.ts", "c.js")]
    batch = [
        [*NPX, "prettier", "--write", "--no-error-on-unmatched-pattern", *files],
        [*NPX, "tsc", "--noEmit"],
    ]
    assert plugin.fire("Stop").reason == "Type errors:\nTS2322"
    assert kitchen.ran() == batch
    kitchen.stub("npx")
    assert plugin.fire("Stop").silent and plugin.fire("Stop").silent
    assert kitchen.ran() == batch


def test_check_only_the_packages_that_changed(plugin, kitchen):
    kitchen.stub("npm", "TS2322", status=2)
    for name in ("packages/api/a.ts", "packages/api/src/b.ts", "tools/packages/x/c.ts"):
        kitchen.write(name)
    plugin.bash("touch packages/ui/a.ts packages/db/a.ts", event="PostToolUse")
    assert plugin.fire("Stop").reason == "Type errors:\nTS2322"
    kitchen.stub("npm")
    assert plugin.fire("Stop").silent and plugin.fire("Stop").silent
    workspaces = [f"--workspace=packages/{name}" for name in ("api", "ui", "db")]
    assert kitchen.ran() == [["npm", "run", "typecheck", "--if-present", *workspaces]] * 2


# Records


def test_log_every_command(plugin, kitchen):
    assert plugin.bash("API_TOKEN=abc123 make\nls", event="PostToolUse").silent
    plugin.bash(f"deploy {FAKE_KEY}", event="PostToolUseFailure")
    text = re.sub(rf"{TIME}\S+", "TIME", (kitchen.data / "commands.log").read_text())
    assert text == "TIME API_TOKEN=[redacted] make\\nls\nTIME deploy [redacted]\n"


def test_audit_commands_that_change_things(plugin, kitchen):
    assert plugin.bash("git apply x && kubectl get pods", event="PostToolUse").silent
    told = plugin.bash("kubectl --token abc123 delete pod web", event="PostToolUse").told
    assert told == "kubectl delete was recorded in the audit log."
    plugin.bash("git apply x && kubectl patch y", event="PostToolUseFailure")
    lines = (kitchen.data / "project-audit.jsonl").read_text().splitlines()
    entries = [json.loads(line) for line in lines]
    assert all(re.match(TIME, entry.pop("time")) for entry in entries)
    assert entries == [
        {"verb": "delete", "command": "kubectl --token [redacted] delete pod web", "event": "PostToolUse"},
        {"verb": "patch", "command": "git apply x && kubectl patch y", "event": "PostToolUseFailure"},
    ]


def test_find_the_files_that_cost_the_most_tokens(plugin, kitchen, need):
    need(shutil.which("jq"), "jq")
    (kitchen.bin / "jq").symlink_to(shutil.which("jq"))
    for name, size in (("/a", 400), ("/b", 600), ("/a", 400), ("/c", 9)):
        response = {"file": {"content": "x" * size}}
        assert plugin.fire("PostToolUse-Read", tool_input={"file_path": name}, tool_response=response).silent
    result = plugin.fire("UserPromptSubmit", prompt="costly files")
    assert (result.decision, result.reason) == ("block", "200\t/a\n150\t/b\n3\t/c")
    assert plugin.fire("UserPromptSubmit").silent


def test_copy_a_file_before_it_is_edited(kitchen):
    assert kitchen.write("new.py", event="PreToolUse").silent
    assert kitchen.write(kitchen.file(".env"), event="PreToolUse").silent
    for version in ("one", "two"):
        assert kitchen.write(kitchen.file("-a.py", version), event="PreToolUse", tool_use_id=version).silent
    copies = {re.sub(r"^\d{10}", "TIME", path.name): path.read_text() for path in kitchen.data.iterdir()}
    assert copies == {"TIME-one--a.py": "one", "TIME-two--a.py": "two"}
    kitchen.stub("cp", "disk full", status=1)
    result = kitchen.write("-a.py", event="PreToolUse")
    assert (result.decision, result.reason) == ("ask", "No copy of -a.py could be made: disk full")


def test_checkpoint_each_turn_in_git(plugin, kitchen):
    assert plugin.fire("Stop").silent
    kitchen.repository()
    kitchen.file("app.py", "mine\n")
    kitchen.git("stash", "push", "-m", "mine")
    assert plugin.fire("Stop").silent and kitchen.git("for-each-ref", "refs/checkpoint") == ""
    for turn in range(12):
        path = kitchen.file("app.py", f"turn {turn}\n")
        assert plugin.fire("Stop").silent
    assert (path.read_text(), kitchen.git("status", "--short")) == ("turn 11\n", " M app.py")
    assert kitchen.git("stash", "list") == "stash@{0}: On main: mine"
    assert len(re.findall(TIME, kitchen.git("reflog", "checkpoint"))) == 10
    kitchen.file("app.py", "first\n")
    kitchen.git("add", "app.py")
    kitchen.git("stash", "apply", "checkpoint@{2}")
    assert path.read_text() == "turn 9\n"


def test_save_the_transcript_before_compaction(plugin, kitchen):
    transcript = plugin.write("transcript.jsonl", "{}\n")
    transcript.chmod(0o600)
    assert plugin.fire("PreCompact", transcript_path=str(transcript)).silent
    (copy,) = kitchen.data.iterdir()
    assert re.fullmatch(r"\d{10}-manual-session-1\.jsonl", copy.name)
    assert (copy.read_text(), copy.stat().st_mode & 0o777) == ("{}\n", 0o600)


# Notifications


def test_notify_when_a_turn_ends(plugin, kitchen):
    for name in ("notify-send", "osascript", "canberra-gtk-play"):
        kitchen.stub(name)
    assert plugin.fire("Stop", last_assistant_message=f"\n \n{'x' * 120}\nMore.").silent
    assert wait_until(kitchen.calls)
    assert kitchen.calls()[0]["argv"][-1] == "x" * 100


def test_post_to_slack(plugin, kitchen):
    kitchen.stub("curl")
    assert plugin.fire("Notification").silent
    project = kitchen.file('a "b"/x').parent
    env = {"SLACK_WEBHOOK_URL": "https://example.com/T0/secret", "CLAUDE_PROJECT_DIR": str(project)}
    assert plugin.fire("Notification", env, session_id="0123456789").silent
    assert wait_until(kitchen.calls)
    (call,) = kitchen.calls()
    assert call["stdin"] == "url = https://example.com/T0/secret\n"
    assert call["argv"][:-1] == ["curl", "-fsS", "-K", "-", "-H", "Content-Type: application/json", "-d"]
    assert json.loads(call["argv"][-1]) == {"text": 'permission_prompt in a "b" (session 01234567)'}


def test_say_it_aloud(plugin, kitchen):
    def programs(count):
        assert plugin.fire("Stop").silent
        assert wait_until(lambda: len(kitchen.calls()) == count)
        assert [call["stdin"] for call in kitchen.calls()[:-2]] == [""] * (count - 2)
        ran = kitchen.ran()
        return [argv[0] for argv in ran], ran[-1][1:]

    kitchen.stub("llm", status=1)
    kitchen.stub("ollama", "-o $(all) done")
    kitchen.stub("say", status=127)
    kitchen.stub("espeak")
    assert programs(4) == (["llm", "ollama", "say", "espeak"], ["Claude: -o $(all) done"])
    kitchen.stub("ollama", status=1)
    kitchen.stub("say")
    assert programs(3) == (["llm", "ollama", "say"], ["Claude: Over to you."])


def test_show_the_agents_state_in_tmux(plugin, pane):
    def after(recording, env=None):
        assert plugin.fire(recording, env).silent
        return pane.tmux("display-message", "-p", "-t", plugin.env["TMUX_PANE"], "#{@claude}")

    assert after("UserPromptSubmit", {"TMUX_PANE": None}) == ""
    events = ("UserPromptSubmit", "Notification", "PreToolUse", "Stop")
    assert [after(event) for event in events] == ["working", "done", "working", "done"]


def test_suggest_tmux_for_long_jobs(plugin):
    assert plugin.bash("pnpm install", env={"TMUX": "set"}).silent
    result = plugin.bash("pnpm install")
    assert list(result.reply) == ["systemMessage"] and "Inside tmux" in result.told
    assert plugin.bash("make").silent


def test_show_a_banner_for_a_slash_command(plugin):
    assert plugin.fire("UserPromptExpansion").silent
    for arguments, shown in (("api", "api"), ("", "everything")):
        result = plugin.fire("UserPromptExpansion", command_name="my-plugin:deploy", command_args=arguments)
        assert result.reply == {"systemMessage": f"Deploying {shown}. Press Escape to stop."}


def test_show_what_is_new_after_an_update(plugin, kitchen):
    old = "## 1.0\n\n- First.\n"
    plugin.write("CHANGELOG.md", old)
    assert plugin.fire("SessionStart").told == "my-plugin is loaded."
    plugin.write("CHANGELOG.md", f"## 1.2\n\n- Faster.\n\n## 1.1\n\n- Smaller.\n\n{old}")
    assert plugin.fire("SessionStart-compact").silent
    told = plugin.fire("SessionStart", session_id="second").told
    assert told.endswith("New since you last looked:\n## 1.2\n- Faster.\n## 1.1\n- Smaller.")
    assert plugin.fire("SessionStart", session_id="third").told == "my-plugin is loaded."


# Unattended sessions. The pane's screen never changes, so a text is pasted but not submitted.


def test_run_a_whole_job_alone(plugin, pane):
    assert "unattended" in plugin.fire("SessionStart").context
    assert plugin.fire("PreToolUse-AskUserQuestion").decision == "deny"
    assert plugin.fire("Stop").silent
    assert wait_until(lambda: b"/exit" in pane.received())


def test_refuse_questions(plugin):
    result = plugin.fire("PreToolUse-AskUserQuestion")
    assert result.decision == "deny" and result.reason.startswith("Nobody is here.")
    assert plugin.fire("PreToolUse-AskUserQuestion", {"PAIRING": "1"}).silent


def test_exit_when_the_agent_says_it_is_done(plugin, pane):
    outside = {"TMUX": None}  # There, a rule that would send keys names itself.
    assert plugin.fire("Stop", outside, last_assistant_message=" WAITING\n").silent
    told = [plugin.fire("Stop", outside, last_assistant_message="Hmm.").told for _ in range(4)]
    assert all("done-or-waiting" in text for text in told) and "3 times" in told[3]
    assert plugin.fire("Stop", last_assistant_message="Done.").silent
    assert wait_until(lambda: b"/exit" in pane.received())
    second = {**pane.start(EMPTY_BOX, name="second"), "XDG_STATE_HOME": None}
    assert plugin.fire("Stop", second, last_assistant_message="Fixed.", session_id="second").silent
    assert wait_until(lambda: b"Answer in one word: done, or waiting?" in pane.received("second"))


def test_retry_after_an_api_error(plugin, pane):
    rules, changes = re.subn(r"(?m)^wait = .*", 'wait = "0.01s"', (plugin.root / "rules.toml").read_text())
    assert changes == 1
    plugin.rules(rules)
    assert plugin.fire("StopFailure-401").silent
    plugin.fire("StopFailure-529")
    plugin.fire("Stop")
    results = [plugin.fire("StopFailure-529") for _ in range(6)]
    assert [result.status for result in results] == [2] * 5 + [0]
    assert results[0].stderr == "The API failed for a moment. Pick up where you left off.\n"
    assert wait_until(lambda: b"/exit" in pane.received())
