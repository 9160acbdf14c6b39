"""hookkit:guard in the real host. Each line could harm only this test's own folders, and no remote exists."""

from tests.harness.fake_api import ToolUse
from tests.harness.terminal import Terminal


def test_it_denies_leaves_alone_and_asks(host, api, bundle):
    ui = Terminal(host, api, bundle)
    ui.rules('include = ["hookkit:guard"]')
    documents = host.root / "Documents"  # In the host's scratch home.
    documents.mkdir()
    api.add(
        ToolUse("Bash", {"command": f"rm -r {documents}"}),
        ToolUse("Bash", {"command": 'd=$(mktemp -d) && touch "$d/a" && rm -r "$d" && echo cleaned'}),
        ToolUse("Bash", {"command": "git push origin --delete fix; touch asked"}),
    )
    with ui.session("--allowedTools", "Bash") as pane:
        ui.until_shown("This deletes a branch or a tag")
        assert not (host.project / "asked").exists()
        pane.keys("Enter")
        ui.until((host.project / "asked").exists)
    assert "outside the project" in api.main[1].news
    assert documents.exists()
    assert "cleaned" in api.main[2].news
