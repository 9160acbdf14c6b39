import pytest

from tests.hosts.claude.transcript.handoff import NOTES, git, install


@pytest.fixture
def handoff(plugin, bundle):
    install(plugin.root, bundle, plugin.env)
    git(plugin.project, "init")
    return plugin


def ask(plugin, command="handoff"):
    plugin.fire("UserPromptSubmit", prompt=f"/{command}")
    return plugin.fire("UserPromptExpansion", command_name=f"handoff:{command}")


def write(plugin, text=NOTES, name="HANDOFF.md"):
    (path := plugin.project / name).write_text(text)
    return plugin.tool("Write", {"file_path": str(path), "content": text}, "PostToolUse")


def test_the_example_passes_its_own_check(handoff):
    done = handoff.run("check")
    assert (done.status, done.stderr) == (0, "")


@pytest.mark.parametrize(
    ("title", "first", "second"),
    [
        (None, "fix-login", "fix-login-2"),
        ("auth-9", "auth-9", "auth-10"),
        ("bug-404", "bug-404", "bug-404-2"),
        ("Jo's $HOME", "Jo's $HOME", "Jo's $HOME-2"),
    ],
)
def test_without_tmux_the_person_is_told_the_steps(handoff, log, title, first, second):
    log.note("custom-title", customTitle=title)
    assert f"The handoff file is {handoff.project}/HANDOFF.md" in ask(handoff).context
    write(handoff)
    told = handoff.fire("Stop", transcript_path=str(log.path)).told
    assert f"  /rename {first}\n  /clear\n  /rename {second}\n  Read {handoff.project}/HANDOFF.md" in told


def test_the_file_is_at_the_root_and_kept_out_of_git(handoff):
    (handoff.project / "api").mkdir()
    handoff.env["CLAUDE_PROJECT_DIR"] = str(handoff.project / "api")
    exclude = handoff.project / ".git" / "info" / "exclude"
    exclude.write_text("*.log")
    assert f"{handoff.project}/HANDOFF.md" in ask(handoff).context
    write(handoff)
    write(handoff)
    assert exclude.read_text() == "*.log\n/HANDOFF.md\n"
    assert git(handoff.project, "status", "--porcelain") == ""


def test_an_old_file_or_one_elsewhere_clears_nothing(handoff):
    write(handoff)
    ask(handoff)
    (handoff.project / "docs").mkdir()
    write(handoff, "", "docs/HANDOFF.md")
    assert handoff.fire("Stop").silent
    assert (handoff.project / "docs" / "HANDOFF.md").exists()


def test_an_empty_file_is_deleted(handoff):
    ask(handoff)
    write(handoff)
    write(handoff, "# Handoff: fix-login\n\n")
    assert not (handoff.project / "HANDOFF.md").exists()
    assert handoff.fire("Stop").silent


@pytest.mark.parametrize(
    ("event", "goes_on"),
    [
        ("Interrupt", False),
        ("UserPromptSubmit", False),
        ("SessionStart-resume", False),
        ("SessionStart-compact", True),
        ("UserPromptSubmit-task-notification", True),
    ],
)
def test_only_the_person_calls_a_handoff_off(handoff, event, goes_on):
    ask(handoff)
    write(handoff)
    handoff.fire(event)
    assert ("/clear" in handoff.fire("Stop").told) is goes_on


def test_a_new_session_is_offered_the_file(handoff):
    assert handoff.fire("SessionStart").silent
    write(handoff)
    offered = handoff.fire("SessionStart")
    assert "HANDOFF.md holds pending work" in offered.told
    assert f"{handoff.project}/HANDOFF.md" in offered.context
    assert handoff.fire("SessionStart-resume").silent
    assert handoff.fire("SessionStart", env={"CLAUDE_CODE_SESSION_ATTENDED": "0"}).silent


@pytest.mark.parametrize(
    ("window", "enough", "words"), [(200_000, 120_000, "60%"), (1_000_000, 240_000, "240000 tokens")]
)
def test_one_nudge_for_each_filling(handoff, log, window, enough, words):
    def stop(tokens):
        log.reply(tokens=tokens)
        fields = {"transcript_path": str(log.path), "context_window": {"context_window_size": window}}
        return handoff.fire("Stop", **fields).told

    nudge = f"Context is at {words}. Consider /handoff."
    assert [stop(enough - 1), stop(enough), stop(window)] == ["", nudge, ""]
    handoff.fire("PostCompact")
    assert [stop(100), stop(enough)] == ["", nudge]
