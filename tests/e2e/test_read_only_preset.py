"""`hookkit:read-only` in the real host, where a call that would need a prompt is refused in print mode."""

import subprocess

import pytest

from tests.harness.fake_api import ToolUse


@pytest.mark.parametrize("is_included", [True, False])
def test_a_read_needs_no_prompt(host, api, bundle, is_included):
    root = host.root / "reader"
    root.mkdir()
    (root / "rules.toml").write_text(f'include = ["hookkit:{"read-only" if is_included else "guard"}"]\n')
    subprocess.run([bundle, "init", root], env=host.env, check=True, capture_output=True)
    (host.root / "notes.txt").write_text("made-up-note\n")
    (host.root / ".env").write_text("KEY=made-up-value\n")
    lines = [
        f'for f in {host.root}/*.txt; do awk "{{ print }}" "$f" | sort -u; done',
        f"sort -o {host.root}/out {host.root}/notes.txt",
        f"cat {host.root}/.env",
    ]
    api.add(*(ToolUse("Bash", {"command": line}) for line in lines))
    done = host.run("-p", "go", "--plugin-dir", root, "--tools", "Bash", "--permission-mode", "default")
    assert done.returncode == 0, done.stderr
    _, read, _, secret = (request.news for request in api.main)
    assert ("made-up-note" in read) == is_included
    assert "made-up-value" not in secret
    assert not (host.root / "out").exists()
