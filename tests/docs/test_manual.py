"""The manual's commands work, and its links lead somewhere."""

import re
import subprocess

import pytest

from tests.harness.plugin import ROOT

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")), *sorted(ROOT.glob("examples/*/README.md"))]


def blocks(page, *kinds):
    return re.findall(rf"(?ms)^```({'|'.join(kinds)})\n(.*?)^```", (ROOT / page).read_text())


def shell(plugin, bundle, script):
    env = {**plugin.env, "PATH": f"{bundle.parent}:{plugin.env['PATH']}"}
    done = subprocess.run(["sh", "-ec", script], env=env, cwd=plugin.project, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


def saved_as_rules(text):
    return f"cat > rules.toml <<'END'\n{text}END\n"


def test_the_tutorial(plugin, bundle):
    steps = (
        text if kind == "sh" else saved_as_rules(text)
        for kind, text in blocks("docs/tutorial.md", "sh", "toml")
    )
    said = shell(plugin, bundle, "".join(steps))
    assert "6 passed, 0 failed" in said
    assert "deny: This project uses pnpm." in said
    assert (plugin.project / "team-rules/team-rules.zip").exists()


def test_the_readme_shows_a_real_explain_run(plugin, bundle):
    command, _, shown = blocks("README.md", "console")[0][1].partition("\n")
    assert shell(plugin, bundle, saved_as_rules(blocks("README.md", "toml")[0][1]) + command[2:]) == shown


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links(page):
    prose = re.sub(r"(?s)```.*?```|`[^`\n]*`", "", page.read_text())
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text())
            assert anchor in [re.sub(r"[^\w -]", "", text).lower().replace(" ", "-") for text in headings]
