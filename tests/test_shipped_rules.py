"""Every rules file that ships, and every rules example in the docs, loads and does what it says."""

import json
import re
import tomllib

import jsonschema
import pytest

from hookkit.authoring.examples import failures
from hookkit.authoring.lint.rules import warnings
from hookkit.authoring.loading import load
from hookkit.authoring.schema import schema_text
from tests.harness.plugin import ROOT

FILES = [
    ROOT / "rules.toml",
    *sorted(ROOT.glob("hookkit/presets/*.toml")),
    *sorted(ROOT.glob("examples/*/rules.toml")),
]
PAGES = sorted(
    page for folder in ("*", "docs/*", "examples/*/*", "hookkit/**/*") for page in ROOT.glob(f"{folder}.md")
)
SNIPPETS = {
    f"{page.relative_to(ROOT)}:{text[: found.start()].count(chr(10)) + 1}": found[1]
    for page in PAGES
    for text in [page.read_text()]
    for found in re.finditer(r"(?ms)^ *```toml\n(.*?)^ *```", text)
}
SCHEMA = jsonschema.Draft7Validator(json.loads(schema_text()))


def assert_sound(path):
    ruleset = load(str(path))
    assert failures(ruleset) == []
    assert [str(warning) for warning in warnings(ruleset)] == []
    SCHEMA.validate(tomllib.loads(path.read_text()))


@pytest.mark.parametrize("path", FILES, ids=lambda path: str(path.relative_to(ROOT)))
def test_a_shipped_file(path):
    assert_sound(path)


@pytest.mark.parametrize("place", SNIPPETS)
def test_an_example_in_the_docs(place, tmp_path):
    text = SNIPPETS[place]
    for name in re.findall(r'"([\w/.-]+\.(?:md|toml))"', text):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    (tmp_path / "rules.toml").write_text(text)
    assert_sound(tmp_path / "rules.toml")


def test_the_schema_is_valid_and_is_what_the_command_prints(plugin):
    jsonschema.Draft7Validator.check_schema(SCHEMA.schema)
    assert plugin.run("schema").reply == SCHEMA.schema


@pytest.mark.parametrize(
    "line",
    [
        'denny = "x"',
        'if.comand = "x"',
        'if.prompt = { regx = "x" }',
        'if.command = { contain = "x" }',
        "if.session.idel = true",
        'failed.denny = "x"',
        'exhausted.tel = "x"',
        'log.fil = "x"',
        'reply.sessionTitel = "x"',
        'context = { fil = "x" }',
        'reset = "promt"',
        'max = "3"',
        'run = "make"',
        '[[rule]]\non = "Stopp"',
        "[[rules]]",
    ],
)
def test_the_schema_rejects_a_mistake(line):
    assert SCHEMA.is_valid(tomllib.loads('[[rule]]\non = "Stop"'))
    assert not SCHEMA.is_valid(tomllib.loads(f'[[rule]]\non = "Stop"\n{line}'))
