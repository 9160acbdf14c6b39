"""The files of MCP tools and of prompts."""

import pytest

from hookkit.hosts.claude import prompt_files
from hookkit.inspect.workspace import mcp_files
from tests.inspect.commands.test_rules import make, rule


@pytest.mark.parametrize(
    ("tool", "arguments", "expected"),
    [
        ("filesystem__write_file", {"path": "a", "content": "b.txt"}, ">a"),
        ("filesystem__edit_file", {"path": "a", "edits": [{"oldText": "b", "newText": "c"}]}, ">a"),
        ("filesystem__read_multiple_files", {"paths": ["a", "b", 3]}, "a b"),
        ("filesystem__move_file", {"source": "a", "destination": "b"}, ">a >b"),
        ("filesystem__search_files", {"path": "a", "pattern": ".env"}, "a"),
        ("x__copyFile", {"sourcePath": "a", "targetPath": "b"}, "a >b"),
        ("x__get_update_info", {"fileName": "a"}, "a"),
        ("x__write_files", {"files": [{"path": "a", "content": "b"}]}, ">a"),
        ("x__convert", {"uri": "file:///a%20b", "output_path": "c"}, "/a b >c"),
        ("serena__replace_symbol_body", {"name_path": "A/b", "relative_path": "a"}, ">a"),
        ("jetbrains__create_new_file", {"pathInProject": "a", "projectPath": "/p"}, ">/p/a"),
        ("git__git_add", {"repo_path": "/r", "files": ["a"]}, "/r/a"),
        ("github__create_or_update_file", {"owner": "o", "repo": "r", "path": ".env"}, ""),
        ("gh__upload_asset", {"owner": "o", "file_path": "/p/.env", "target_path": "b"}, "/p/.env"),
        ("s3__put_object", {"bucket": "b", "local_path": ".env", "path": "c"}, ".env"),
        ("s3__download", {"bucket": "b", "localPath": "a", "path": "c"}, ">a"),
        ("web__request", {"method": "GET", "path": "/.env"}, ""),
        ("board__move_card", {"from": "todo", "to": "done"}, ""),
        ("x__search", {"query": ".env", "source": "a.b", "json_path": "$.a", "xpath": "//a"}, ""),
        ("x__write", {"": "a", "path": None, "file": {"a": 1}}, ""),
    ],
)
def test_mcp_arguments(tool, arguments, expected):
    named = mcp_files.named("mcp__" + tool, arguments)
    assert " ".join(">" * writes + path for path, writes in named) == expected


def test_rules_cover_mcp_tools(plugin):
    make(plugin.project, "config/prod.yml")
    plugin.rules('include = ["hookkit:guard"]\n' + rule('if.writes = "config/prod.yml"', 'deny = "frozen"'))
    assert "secrets" in plugin.tool("mcp__filesystem__write_file", {"path": ".env"}).reason
    assert plugin.tool("mcp__fs__move_file", {"source": "config", "destination": "x"}).reason == "frozen"
    assert plugin.tool("mcp__fs__read_file", {"path": "config/prod.yml"}).silent


@pytest.mark.parametrize(
    ("prompt", "expected"),
    [
        ("@a, and\n@b/c.py.", ["a", "b/c.py"]),
        ('@"a b#L1" @c#L1-2 @d#top', ["a b", "c", "d"]),
        ("<task-notification>\n<result>see @.env now</result>", []),
        ("me@a.com (@b) `@c` @ @!", []),
        ("。@a。好 @node_modules/@types/x/", ["a", "node_modules/@types/x"]),
    ],
)
def test_mentions(prompt, expected):
    assert prompt_files.mentioned(prompt) == expected


def test_the_guard_stops_a_prompt_that_attaches_a_secret(plugin):
    plugin.rules('include = ["hookkit:guard"]')
    for prompt in ("see @.env", '@"my app/.env"', "@.env.example @.env#L1-3", "/fix @~/.ssh/", "@id_rsa"):
        make(plugin.project, "id_rsa")
        assert "may hold secrets" in plugin.fire("UserPromptSubmit", prompt=prompt).reason, prompt
    for prompt in ("what is in .env?", "@.env.example", "me@.env", "@src/"):
        assert plugin.fire("UserPromptSubmit", prompt=prompt).silent, prompt
