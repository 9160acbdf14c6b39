"""`{a,b}` either expands or is reported."""

import pytest

from hookkit.compiler import lists


@pytest.mark.parametrize(
    ("text", "spread"),
    [
        ("{src,lib/{a,b}}/x", {"src/x", "lib/a/x", "lib/b/x"}),
        ("{{a,b},c}", {"a", "b", "c"}),
        ("{a,{{ env.X | default 'b,c' }}}/x", {"a/x", "{{ env.X | default 'b,c' }}/x"}),
        ("{{ env.X | default '{a,b}' }}", {"{{ env.X | default '{a,b}' }}"}),
        ("a{,.bak}", {"a", "a.bak"}),
    ],
)
def test_braces_nest_and_leave_templates_whole(text, spread):
    assert set(lists.unbraced([text])) == spread


@pytest.mark.parametrize(
    "condition", ['if.branch = "master | main"', 'if.branch = "{master,main}"', 'if.tool = "{Edit,Ba{s,t}h}"']
)
def test_a_branch_or_a_tool_takes_choices(plugin, condition):
    example = 'fires = [{ tool = "Bash", command = "ls", branch = "main" }]'
    plugin.rules(f'[[rule]]\non = "PreToolUse"\n{condition}\ndeny = "No."\n{example}')
    assert plugin.run("test").status == 0


@pytest.mark.parametrize(
    ("lines", "advice"),
    [
        ('if.command = "git {push,pull}"', "braces do not expand; write `a|b`"),
        ('if.tool_input.file_path = "*.{js,ts}"', "braces do not expand; write a list"),
        ("context = \"{{ changed | matching '*.{js,ts}' }}\"", "braces do not expand in `matching`"),
        ("context = \"{{ changed | matching 'src/*' }}\"", "write `matching '*/src/*'`"),
        ('[mode]\ninclude = ["hookkit:guard"]', "move it to the top of the file"),
    ],
)
def test_what_would_never_match_is_reported(plugin, lines, advice):
    result = plugin.rules(f'[[rule]]\non = "PreToolUse"\ndeny = "No."\n{lines}').run("check")
    assert advice in result.stdout + result.stderr
