import pytest


def rule(condition):
    return f'[[rule]]\non = "PreToolUse"\n{condition}\ndeny = "no"\n'


@pytest.mark.parametrize(
    "condition",
    [
        'if.command = "{{ list.lines }}"',
        'if.command = ["ls -Z", "{{list.lines}}"]',
        'if.command = "{{ list.tools }} {{ list.verbs }}"',
        'if.tool_input.command = { is = "{{ list.lines }}" }',
        "if.tool_input.command = [{ regex = '^{{ list.tools }} (add|i)$' }]",
        'if.tool = "Bash"\nunless.command = "{{ list.mixed }}"',
    ],
)
def test_a_list_works_in_any_test_and_across_files(plugin, condition):
    plugin.write("inner.toml", 'list.verbs = ["add", "i"]\n' + rule(condition))
    plugin.rules(
        'include = ["inner.toml"]\n[list]\nlines = ["{{ list.tools }} {{ list.verbs }}"]\n'
        'tools = ["npm", "yarn"]\nmixed = ["pnpm", { contains = "test" }]\n'
    )
    lines = ("npm add", "yarn i", "pnpm add", "npm test")
    assert [plugin.bash(line).decision for line in lines] == ["deny", "deny", None, None]


def test_a_list_works_after_run(plugin):
    text = 'run = ["false"]\nfailed.if.status = "{{ list.bad }}"\nfailed.deny = "no"'
    assert (
        plugin.rules(f'list.bad = [1, 2]\n[[rule]]\non = "PreToolUse"\n{text}').bash("ls").decision == "deny"
    )


def test_an_author_can_use_the_lists_of_secret_files(plugin):
    plugin.rules('include = ["hookkit:secrets"]\n' + rule('if.path = "~/{{ list.secrets/stores }}"'))
    assert plugin.bash("cat ~/.docker/config.json").decision == "deny"
    assert plugin.bash("cat .docker/config.json").silent


@pytest.mark.parametrize(
    ("text", "error"),
    [
        ('list.tools = ["a"]\n' + rule('if.command = "{{ list.tols }}"'), ":4: error: unknown list `tols`"),
        (rule('if.prompt_id = "{{ list.a }}"'), ":3: error: unknown list `a`"),
        ('list.a = ["{{ list.a }}"]', ":1: error: the list `a` contains itself"),
        ('[list]\na = "x"', ":2: error: `list.a` takes a list"),
        ("[list]\na = []", "is an empty list"),
        ("list = 1", "`list` takes keys of its own"),
        ('list."a b" = [1]', "the name of a list"),
        ('list.a = [1]\nlist.b = ["x{{ list.a }}"]', "must stand alone"),
        (
            'include = ["hookkit:secrets"]\nlist."secrets/files" = ["a"]',
            "already defined at hookkit:secrets:",
        ),
        ('list.a = ["1", "2"]\nlist.b = ["' + "{{ list.a }}" * 40 + '"]', "more than 10,000 entries"),
    ],
)
def test_mistakes(plugin, text, error):
    said = plugin.rules(text).run("check").stderr
    assert error in said
    assert said.endswith("1 error\n")
