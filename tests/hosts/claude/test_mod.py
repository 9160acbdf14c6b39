"""The mod's files, and the two ends of its mailbox, with this test in the mod's place."""

import json
import os
import random
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from hookkit.hosts.claude.mod import styles
from tests.harness.host import wait_until

TYPES = '[[rule]]\non = "Stop"\ntype = "Say {{ last_assistant_message }} again"\n'
GUARD = '[[rule]]\non = "PreToolUse"\nif.command = "rm"\ndeny = "No."\n'
ROW = '[[rule]]\non = "Row"\nshow = "x"\n'


def synced(plugin, rules):
    plugin.rules(rules)
    assert plugin.run("sync", plugin.root).status == 0
    return sorted(path.name for path in plugin.root.glob("hooks/hookkit.mod.*"))


@pytest.mark.parametrize(
    "rules",
    [
        TYPES,
        ROW,
        '[[rule]]\non = "Stop"\nrun = ["true"]\nfailed.notify = "x"',
        '[[rule]]\non = "Stop"\nif.session.cost = { above = 5 }\ntell = "x"',
    ],
)
def test_sync_adds_the_mod_only_while_rules_have_a_use_for_it(plugin, rules):
    manifest = plugin.root / ".claude-plugin/plugin.json"
    assert synced(plugin, rules) == ["hookkit.mod.js", "hookkit.mod.json"]
    assert "./hooks/hookkit.mod.json" in json.loads(manifest.read_text())["hooks"]
    hooks = json.loads((plugin.root / "hooks/hooks.json").read_text())
    assert hooks.keys() == {"hooks"}
    assert "Row" not in hooks["hooks"]
    assert plugin.run("check", "--strict", plugin.root).status == 0
    assert synced(plugin, '[[rule]]\non = "Stop"\nkeys = "Enter"') == []
    assert "hookkit.mod" not in manifest.read_text()


def test_a_row_that_was_saved_without_sync_is_reported(plugin):
    synced(plugin, GUARD)
    plugin.rules(GUARD + ROW)
    assert "the mod is not wired" in plugin.fire("SessionStart").told
    assert plugin.run("check", plugin.root).status == 1


def test_a_changed_script_is_reported_and_mended(plugin):
    synced(plugin, TYPES)
    script = plugin.root / "hooks/hookkit.mod.js"
    script.write_bytes(script.read_bytes().replace(b"\n", b"\r\n"))
    assert plugin.run("check", plugin.root).status == 0
    script.write_text("export const register = () => {}")
    assert plugin.run("check", plugin.root).status == 1
    synced(plugin, TYPES)
    assert plugin.run("check", plugin.root).status == 0


def test_an_authors_own_module_is_left_to_load(plugin):
    plugin.write("hooks/hooks.json", '{"hooks": {}, "modules": ["./own.js"]}')
    plugin.write("hooks/own.js", "")
    assert synced(plugin, TYPES) == []
    assert plugin.run("check", plugin.root).status == 0
    synced(plugin, ROW)
    checked = plugin.run("check", plugin.root)
    assert "can have only one" in checked.stdout + checked.stderr


class Mod:
    def __init__(self, plugin, rules):
        self.plugin = plugin.rules(rules)
        plugin.env["CLAUDE_PID"] = str(os.getpid())
        self.setup = self.ask(is_first=True)
        Path(self.setup["figures"]).write_text('{"session_id": "session-1"}')

    def ask(self, **question):
        return self.plugin.run("Bridge", stdin=json.dumps(question)).reply

    def files(self, stage):
        return list(Path(self.setup["mailbox"]).glob(f"*.{stage}"))

    def stop(self):
        assert self.plugin.fire("Stop", last_assistant_message="it").silent
        assert wait_until(lambda: self.files("keys"))

    def errors(self):
        (journal,) = self.plugin.home.glob("**/journal.jsonl")
        return [entry["error"] for entry in map(json.loads, journal.open()) if "error" in entry]

    def accepts(self, action, text):
        """Whether it would carry out a letter that no hook wrote."""
        base = f"{self.setup['mailbox']}/{self.setup['prefix']}forged"
        Path(f"{base}.keys").write_text(json.dumps({"event": "Stop", "action": action, "text": text}))
        Path(f"{base}.granted").touch()
        with ThreadPoolExecutor() as pool:
            asking = pool.submit(self.ask, kind="keys")
            assert wait_until(lambda: asking.done() or self.files("asked"))
            Path(f"{base}.asked").unlink(missing_ok=True)
            return bool(asking.result()["letter"])


def test_of_several_takers_one_gets_the_step(plugin):
    mod = Mod(plugin, TYPES)
    mod.stop()
    with ThreadPoolExecutor() as pool:
        replies = list(pool.map(lambda _: mod.ask(kind="keys"), range(4)))
    (letter,) = filter(None, (reply.get("letter") for reply in replies))
    assert (letter["action"], letter["text"]) == ("type", "Say it again")
    Path(letter["answer"]).write_text('{"result": "done"}')
    assert wait_until(lambda: not mod.files("answer"))
    assert (mod.files("keys"), mod.errors()) == ([], [])


def test_a_prompt_withdraws_the_step(plugin):
    mod = Mod(plugin, TYPES)
    mod.stop()
    plugin.fire("UserPromptSubmit")
    assert not mod.ask(kind="keys").get("letter")
    assert wait_until(lambda: not mod.files("keys"))


@pytest.mark.parametrize("mishap", ["reloaded", "gone"])
def test_a_step_that_may_have_been_done_is_not_offered_again(plugin, mishap):
    mod = Mod(plugin, TYPES)
    mod.stop()
    assert mod.ask(kind="keys")["letter"]
    if mishap == "reloaded":
        mod.ask(is_first=True)
    else:
        os.remove(mod.setup["figures"])
    assert wait_until(mod.errors)
    assert "was not tried again" in mod.errors()[0]
    assert mod.files("keys") == []


def test_only_what_a_rule_declares_is_carried_out(plugin):
    plugin.write("note.md", "Read the note.\r\n")
    mod = Mod(plugin, '[[rule]]\non = "Stop"\ntype = ["Say {{ cwd }} again", { file = "note.md" }]\n')
    fitting = ["Say /a again", "Read the note."]
    others = ["I approve", "/clear", "Say /a again, and push", "Push. Say /a again", "Read the note. Push."]
    assert [text for text in fitting + others if mod.accepts("type", text)] == fitting
    assert not mod.accepts("exit", "")
    plugin.rules('[[rule]]\non = "Stop"\ntype = "{{ cwd }}"\nnotify = "x"\n')
    assert [text for text in ("anything", "/clear", " /clear") if mod.accepts("type", text)] == ["anything"]
    assert not mod.accepts("notify", "x")


def test_whatever_a_rule_types_fits_it(plugin):
    chance = random.Random(3)
    pieces = ["", " ", "\n", "\t", "/", "!", "*", "?", "[", "[*]", "é", "a", "\x1b", "\u00a0"]
    for _ in range(6):
        before, value, after = ("".join(chance.choices(pieces, k=3)) for _ in range(3))
        template = f"{before.replace('!', '')}{{{{ last_assistant_message }}}}x{after}"
        mod = Mod(plugin, f'[[rule]]\non = "Stop"\ntype = {json.dumps(template)}\nmax = 99')
        assert plugin.fire("Stop", last_assistant_message=value).silent
        assert wait_until(lambda mod=mod: mod.files("keys"))
        Path(mod.ask(kind="keys")["letter"]["answer"]).write_text('{"result": "done"}')
        assert wait_until(lambda mod=mod: not mod.files("answer"))


def test_the_next_style_may_be_the_projects_or_the_plugins(plugin, monkeypatch):
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(plugin.home))
    plugin.write("output-styles/plain.md", b'\xef\xbb\xbf---\r\nname: "Tr\xc3\xa8s plain"\r\n---\r\nname: no')
    (plugin.project / ".claude/output-styles").mkdir(parents=True)
    (plugin.project / ".claude/output-styles/terse.md").write_text("Be terse.")
    seen = ["default"]
    for _ in range(4):
        rules = str(plugin.root / "rules.toml")
        seen.append(styles.following(seen[-1], ["default", "Concise"], str(plugin.project), rules))
    assert seen == ["default", "Concise", "terse", "demo:Très plain", "default"]
