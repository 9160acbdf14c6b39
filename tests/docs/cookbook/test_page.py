"""The page as a whole. tests/test_shipped_rules.py runs each block's own examples."""

import re
import tomllib
from pathlib import Path

from hookkit.authoring.lint.rules import warnings
from hookkit.authoring.loading import load
from tests.docs.cookbook.page import BLOCK, PAGE, name_of, sections


def test_each_recipe_has_one_block_and_a_test():
    source = (Path(__file__).parent / "test_recipes.py").read_text()
    tested = re.findall(r"(?m)^def (test_\w+)\((?:plugin|kitchen)\b", source)
    assert tested == [name_of(heading) for heading, _ in sections()]
    assert [len(BLOCK.findall(text)) for _, text in sections()] == [1] * len(BLOCK.findall(PAGE.read_text()))


def test_each_recipe_with_rules_has_an_example():
    for heading, text in sections():
        rules = tomllib.loads(BLOCK.search(text)[1]).get("rule")
        assert rules is None or any("fires" in rule for rule in rules), heading


def test_the_recipes_can_share_a_file(tmp_path):
    blocks = [block for block in BLOCK.findall(PAGE.read_text()) if block.startswith("[[rule]]")]
    for name in ("pairing.md", "solo.md"):
        (tmp_path / name).touch()
    (tmp_path / "rules.toml").write_text("\n".join(blocks))
    assert [str(warning) for warning in warnings(load(str(tmp_path / "rules.toml")))] == []


def test_links_lead_somewhere():
    for target, anchor in re.findall(r"\]\(([\w./-]*)(?:#([\w-]+))?\)", PAGE.read_text()):
        text = (PAGE.parent / (target or PAGE.name)).read_text()
        anchors = [heading.lower().replace(" ", "-") for heading in re.findall(r"(?m)^#+ (.+)", text)]
        assert not anchor or anchor in anchors
