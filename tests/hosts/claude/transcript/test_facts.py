import json
import os
import random
import shutil
import threading

import pytest

from hookkit.hosts.claude import facts
from hookkit.hosts.claude.mod import needs
from hookkit.hosts.claude.transcript import index, rows
from hookkit.hosts.claude.vocabulary import VOCABULARY
from hookkit.system.env import posix
from tests.harness.plugin import DATA, recorded
from tests.hosts.claude.transcript.recording import Recording

WITHOUT_MOD = VOCABULARY.facts.keys() - {"mod", *needs.FACTS}


def fact(name, log, event="Stop", **fields):
    return facts.Facts({**recorded(event), "transcript_path": str(log.path), **fields}).read(name)


def loaded(log):
    return [(name, size, copies) for _, _, name, _, size, copies in index.read(str(log.path))[0].loaded()]


@pytest.mark.parametrize("respell", [False, True])
def test_a_recorded_session(log, respell):
    shutil.copy(DATA / "payloads" / "transcript.jsonl", log.path)
    if respell:
        log.path.write_text("".join(json.dumps(json.loads(line)) + "\n" for line in log.path.open()))
    assert {name: fact(name, log) for name in WITHOUT_MOD} == {
        "idle": True,
        "input_tokens": 12280,
        "cached_tokens": 9580,
        "output_tokens": 180,
        "total_tokens": 12460,
        "context_tokens": 1450,
        "context_percent": 0,
        "title": None,
        "skills": ["demo:greet"],
        "cache_ttl": "5m",
        "continues": None,
    }
    assert loaded(log) == [
        ("SessionStart·hook", 27, 1),
        ("UserPromptSubmit·hook", 19, 1),
        ("demo:greet", 85, 1),
    ]


def test_percent_needs_the_payloads_window(log):
    log.reply(tokens=100_000, usage={"cache_read_input_tokens": 23_000, "output_tokens": 999})
    assert fact("context_percent", log, context_window={"context_window_size": 200_000}) == 61
    assert fact("context_percent", log) == 12
    assert fact("context_percent", log, "UserPromptSubmit") is None
    assert fact("context_tokens", log, "UserPromptSubmit") == 123_999


def test_an_api_error_does_not_empty_the_context(log):
    log.reply(tokens=700)
    log.api_error("API Error: 529")
    assert fact("context_tokens", log) == 700


def test_compaction_keeps_only_what_the_host_kept(log):
    log.hook("# Style\nBe brief.")
    log.skill("old", "x" * 40)
    log.skill("tdd", "x" * 900)
    kept = log.command("review", "y" * 30)
    log.reply(tokens=900_000)
    for event in ("PostCompact", "SessionStart-compact"):  # Both come before the boundary is written.
        assert (fact("context_tokens", log, event), fact("skills", log, event)) == (None, None)
    log.compact([kept], {"tdd": "x" * 100, "review": "y" * 30})
    assert fact("context_tokens", log) is None
    assert loaded(log) == [("review", 60, 2), ("tdd", 100, 1)]
    log.reply(tokens=4000)
    assert fact("context_tokens", log) == 4000


def test_a_rewind_forgets_the_abandoned_turns(log):
    log.skill("tdd", "body")
    fork = log.reply(tokens=500)
    for name in ("first", "second"):
        log.command(name, "body")
        log.reply(tokens=9000)
    assert fact("skills", log) == ["tdd", "first", "second"]
    log.leaf = fork
    log.prompt("another way")
    assert (fact("skills", log), fact("context_tokens", log)) == (["tdd"], 500)


def test_only_a_body_counts_as_a_skill(log):
    log.skill("tdd", "body")
    call = log.call("Skill", {}, "Launching skill: tdd", toolUseResult={"commandName": "tdd"})
    log.user("Skill /tdd is already loaded above", isMeta=True, sourceToolUseID=call)
    log.prompt("what is <command-name>/x</command-name>?")
    log.user([{"type": "text", "text": "[Image: a.png]"}], isMeta=True)
    assert loaded(log) == [("tdd", 4, 1)]


def test_hook_texts_are_duplicates_only_if_they_are_the_same(log):
    for number in range(1000):
        log.hook("# House style\nBe brief.", "UserPromptSubmit")
        log.hook(f"{number:04}", "PostToolUse")
    log.attach("hook_success", content="never shown to the model", hookEvent="PreToolUse")
    assert loaded(log) == [("house-style·hook", 23_000, 1000), ("PostToolUse·hook", 4000, 1)]
    assert len(index.read(str(log.path))[0].blocks) < 400


def test_a_subagent_has_its_own_context_and_the_sessions_title(log):
    log.note("custom-title", customTitle="login")
    log.reply(tokens=800_000)
    agent = Recording(log.path.with_suffix("") / "subagents" / "agent-a1.jsonl")
    agent.skill("tdd", "body")
    found = [
        fact(name, log, "PreToolUse-subagent", agent_id="a1")
        for name in ("context_tokens", "skills", "title")
    ]
    assert found == [1000, ["tdd"], "login"]
    assert fact("context_tokens", log, "PreToolUse-subagent", agent_id="new") is None


def test_the_payload_is_fresher_than_the_file(log):
    log.note("custom-title", customTitle="old")
    log.reply(tokens=1)
    assert fact("title", log, "SessionStart-clear") == "x"
    assert fact("context_tokens", log, "SessionStart-resume") == 3488


@pytest.mark.parametrize(
    ("usage", "requested", "expected"),
    [
        ({"cache_creation": {"ephemeral_1h_input_tokens": 9}}, None, "1h"),
        ({"cache_creation": {"ephemeral_5m_input_tokens": 9}}, "1h", "5m"),
        ({"cache_creation": {"ephemeral_5m_input_tokens": 9, "ephemeral_1h_input_tokens": 9}}, "1h", "5m"),
        ({"cache_read_input_tokens": 9}, "1h", "1h"),
        ({"cache_read_input_tokens": 9}, None, None),
        ({}, "1h", None),
    ],
)
def test_cache_lifetime(log, usage, requested, expected):
    log.reply(usage=usage, promptCacheRequested=requested)
    assert fact("cache_ttl", log) == expected


@pytest.mark.parametrize(
    ("event", "expected"),
    [
        ("Stop", True),
        ("Stop-cron", False),
        ("Stop-shell", False),
        ("Stop-subagent", False),
        ("PreToolUse", None),
    ],
)
def test_idle_follows_the_payloads_lists(log, event, expected):
    assert fact("idle", log, event) is expected


def test_idle_waits_for_the_queue(log):
    log.queue("dequeue")  # Its entry went into the file from before a /clear.
    states = []
    for operation in ("enqueue", "enqueue", "remove", "dequeue"):
        log.queue(operation)
        states.append(fact("idle", log))
    assert states == [False, False, False, True]


def test_a_queue_does_not_outlive_its_process(log):
    log.queue("enqueue")
    log.time = "2026-05-15T00:00:00.000Z"
    log.prompt("resumed")
    log.reply()
    assert fact("idle", log) is True


def test_a_prompt_from_the_queue_leaves_the_rest_waiting(log):
    for operation in ("enqueue", "enqueue", "dequeue"):
        log.queue(operation)
    log.time = "2026-05-15T00:00:00.000Z"
    log.prompt("typed while the agent worked")
    log.reply()
    assert fact("idle", log) is False


def test_stop_waits_for_the_host_to_write_its_reply(log, monkeypatch):
    monkeypatch.setitem(posix.environ, b"CLAUDE_PID", b"1")
    monkeypatch.setattr(facts, "_LONGEST_LAG", 30)
    log.reply("ok", tokens=5)
    log.prompt("again")
    threading.Timer(0.1, lambda: (log.queue("enqueue"), log.reply("ok", tokens=77))).start()
    assert (fact("idle", log), fact("context_tokens", log)) == (False, 77)


def test_a_half_written_line_counts_once_it_is_whole(log):
    log.reply(tokens=1)
    log.reply("é" * rows.LONGEST, tokens=2)
    whole = log.path.read_bytes()
    log.path.write_bytes(whole[:-99])
    assert fact("context_tokens", log) == 1
    log.write(whole[-99:])
    assert fact("context_tokens", log) == 2


def test_a_missing_or_odd_file(log, tmp_path):
    log.path.unlink()
    assert [fact(name, log) for name in ("idle", "skills", "context_tokens")] == [True, [], None]
    log.path.mkdir()
    assert {fact(name, log) for name in WITHOUT_MOD} == {None}
    os.mkfifo(tmp_path / "pipe")
    for path in (str(tmp_path / "pipe"), "a\0b", None, 7):
        assert fact("context_tokens", log, transcript_path=path) is None


def test_a_warm_call_reads_only_new_rows(log, monkeypatch):
    log.skill("tdd", "body")
    fact("skills", log)
    log.note("custom-title", customTitle="login")
    seen, kind = [], rows.kind
    monkeypatch.setattr(rows, "kind", lambda head: seen.append(kind(head)) or seen[-1])
    assert (fact("skills", log), fact("title", log), seen) == (["tdd"], "login", [b"custom-title"])


def test_a_rewritten_transcript_is_read_again(log):
    log.note("custom-title", customTitle="aaa")
    assert fact("title", log) == "aaa"
    log.path.write_text(log.path.read_text().replace("aaa", "bbb"))
    assert fact("title", log) == "bbb"
    log.path.write_text("")
    assert fact("title", log) is None


def test_a_damaged_or_unwritable_index_changes_no_answer(log, indexes):
    log.note("custom-title", customTitle="login")
    fact("title", log)
    (stored,) = indexes.iterdir()
    assert stored.stat().st_mode & 0o777 == 0o600
    good = stored.read_bytes()
    for damaged in (b"", good[:-3], good.replace(b"login", b"wrong")):
        stored.write_bytes(damaged)
        assert fact("title", log) == "login"
    shutil.rmtree(indexes)
    indexes.touch()
    assert fact("title", log) == "login"


def test_old_indexes_are_pruned(log, indexes):
    indexes.mkdir(parents=True)
    (indexes / "old").touch()
    os.utime(indexes / "old", (0, 0))
    log.reply()
    fact("context_tokens", log)
    assert not (indexes / "old").exists()


def test_reading_in_steps_equals_reading_at_once(log, tmp_path):
    whole = (DATA / "payloads" / "transcript.jsonl").read_bytes()
    for start in range(0, len(whole), 777):
        log.write(whole[start : start + 777])
        stepwise = index.read(str(log.path))
    at_once = index.read(str(DATA / "payloads" / "transcript.jsonl"))
    assert (vars(stepwise[0]), stepwise[1]) == (vars(at_once[0]), at_once[1])


def test_no_shape_of_row_crashes_a_reader(log, plugin):
    chance = random.Random(1)

    def spoil(value):
        if chance.random() < 0.06:
            return chance.choice([None, 7, True, "x", [], [None, "x"], {}, {"type": []}])
        if isinstance(value, dict):
            return {key: spoil(item) for key, item in value.items()}
        return [spoil(item) for item in value] if isinstance(value, list) else value

    originals = [json.loads(line) for line in (DATA / "payloads" / "transcript.jsonl").open()]
    for _ in range(60):
        log.write("".join(json.dumps(spoil(row)) + "\n" for row in originals))
        for name in VOCABULARY.facts:
            fact(name, log)
    for flags in (["--tools"], ["--tools", "--json"]):
        done = plugin.run("transcript", log.path, *flags)
        assert (done.status, done.stderr) == (0, "")
