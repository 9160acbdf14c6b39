import pytest


def hookify(plugin, name, front, message="Careful.", encode=str.encode):
    (plugin.project / ".claude").mkdir(exist_ok=True)
    text = f"---\nname: {name}\n{front}\n---\n\n{message}\n"
    (plugin.project / f".claude/hookify.{name}.local.md").write_bytes(encode(text))


def conditions(*rows):
    entries = (f"\n  - field: {field}\n    operator: {how}\n    pattern: {text}" for field, how, text in rows)
    return "conditions:" + "".join(entries)


@pytest.mark.parametrize("encode", [str.encode, lambda text: text.replace("\n", "\r\n").encode("utf-8-sig")])
def test_a_block_rule_keeps_its_pattern_and_message(plugin, encode):
    message = "Déjà vu: '''{{ x }}'''\n\nC:\\tmp \"q\""
    hookify(plugin, "rm", "enabled: true\nevent: bash\npattern: rm\\s+-rf\naction: block", message, encode)
    assert plugin.rules("# mine").run("import").status == 0
    assert (plugin.bash("RM  -rf x").decision, plugin.bash("rm -rf x").reason) == ("deny", message)
    assert plugin.bash("rm x").silent
    assert plugin.run("check", "--strict").status == 0


def test_several_conditions_on_one_field(plugin):
    rows = [
        ("file_path", "starts_with", "/src/"),
        ("file_path", "ends_with", ".ts"),
        ("file_path", "not_contains", "test"),
        ("new_text", "regex_match", "key\\s*=\\s*['\"]"),
        ("content", "contains", "Live"),
    ]
    hookify(plugin, "keys", "event: file\n" + conditions(*rows))
    assert plugin.rules("").run("import").status == 0

    def told(path, text):
        return plugin.tool("Edit", {"file_path": path, "new_string": text}).told

    assert told("/src/a.ts", "Live\nKEY = 'x'") == "Careful."
    assert told("/src/a.ts", "live\nKEY = 'x'") == ""
    assert [told(path, "Live key='") for path in ("/src/test.ts", "/a/src/a.ts", "/src/a.tsx")] == [""] * 3


def test_prompt_and_stop_rules(plugin):
    hookify(plugin, "p", "event: prompt\n" + conditions(("user_prompt", "equals", "ship *")))
    hookify(plugin, "s", "event: stop\npattern: .*\naction: block")
    assert "at most 3 times" in plugin.rules("").run("import").stderr
    assert plugin.fire("UserPromptSubmit", prompt="ship *").told == "Careful."
    assert plugin.fire("UserPromptSubmit", prompt="ship it").silent
    assert plugin.fire("Stop").decision == "block"


def test_it_names_what_it_cannot_carry_and_is_safe_to_repeat(plugin):
    hookify(plugin, "good", "event: bash\npattern: ls")
    hookify(plugin, "off", "enabled: false\nevent: bash\npattern: pwd", "Two\n\nlines")
    hookify(plugin, "regex", "event: bash\npattern: (")
    hookify(plugin, "tests", "event: stop\n" + conditions(("transcript", "not_contains", "pytest")))
    first = plugin.rules("").run("import")
    assert first.status == 1
    assert "hookify.regex.local.md: not carried over: bad regex" in first.stderr
    assert "hookify.tests.local.md: not carried over: no condition searches the transcript" in first.stderr
    assert (plugin.bash("ls").told, plugin.bash("pwd").silent) == ("Careful.", True)
    rules = (plugin.root / "rules.toml").read_text()
    assert plugin.run("import", "--print").stdout == rules
    assert plugin.run("import").stdout == "kept hookify/good\nkept hookify/off\n"
    hookify(plugin, "good", "event: bash\npattern: cat")
    assert "it differs" in plugin.run("import").stdout
    assert (plugin.root / "rules.toml").read_text() == rules


@pytest.mark.parametrize(
    ("front", "note"),
    [
        ("event: bash\npattern: rm\naction: block  # always", "part of `action`, and only warned"),
        ("event: bash # shell\npattern: rm\naction: block", "part of `event`"),
        ("event: bash\npattern: rm\naction: block", "hookify also matched an MCP tool"),
        ("tags:\n  - a\n  - b: c\nevent: bash\npattern: rm\naction: block", "`tags` means nothing"),
        (
            "event: bash\naction: block\n" + conditions(("command", "contains", "rm")) + "\ntags:\n- a",
            "`tags`",
        ),
        ("description: |\n  action: warn\n\n  - x\nevent: bash\npattern: rm\naction: block", "`description`"),
        ("event: bash\npattern: >-\n  rm\n  x\naction: block", "did not read the lines under `pattern`"),
        ("event: bash\naction: block\n" + conditions(("command", "contains", "|\n      rm")), "lines under"),
        ("event: bash\naction: block\nconditions:\n- field: command\n  pattern: rm", "under 3 spaces"),
        ("event: bash\naction: block\nconditions:\n  - field: command, pattern: rm{1,2}", "at a comma"),
        ("event: bash\npattern: rm|---\naction: block", "stopped reading at the `---`"),
        ("enabled: no\nevent: bash\npattern: rm\naction: block", "only `enabled: false`"),
        ("tool_matcher: Ba.*\nfield: command\npattern: rm\naction: block", "as exact names"),
    ],
)
def test_it_is_carried_over_as_meant_with_a_note(plugin, front, note):
    hookify(plugin, "r", front)
    result = plugin.rules("").run("import")
    assert result.status == 0
    assert note in result.stderr
    assert (plugin.bash("rm x").reason, plugin.bash("ls").silent) == ("Careful.", True)


def test_a_bash_rule_covers_the_other_shell_tools_as_in_hookify(plugin):
    hookify(plugin, "r", "event: bash\npattern: rm")
    plugin.rules("").run("import")
    assert plugin.tool("Monitor", {"command": "rm x"}).told == "Careful."


@pytest.mark.parametrize(
    ("event", "field", "note"),
    [
        ("file", "new_text", "what Write writes too"),
        ("file", "content", "also matched an MCP tool"),
        ("all", "content", "Edit, Write and NotebookEdit"),
    ],
)
def test_new_text(plugin, event, field, note):
    hookify(plugin, "r", f"event: {event}\n" + conditions((field, "contains", "TODO")))
    assert note in plugin.rules("").run("import").stderr
    for tool, key in (("Write", "content"), ("Edit", "new_string")):
        assert plugin.tool(tool, {"file_path": "/a", key: "TODO"}).told == "Careful."
