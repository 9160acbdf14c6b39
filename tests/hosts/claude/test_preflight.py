"""What keeps a job from starting because its hooks would not run."""

import pytest

from hookkit.errors import HookkitError
from hookkit.hosts.claude import preflight, settings

OFF = '{"disableAllHooks": true}'


@pytest.mark.parametrize(
    ("name", "text", "arguments", "cause"),
    [
        ("given.json", "\ufeff" + OFF, ["--settings=given.json"], "--settings has"),
        (
            "policy/managed-settings.json",
            OFF,
            ["--settings", '{"disableAllHooks": false}'],
            "managed-settings",
        ),
        ("policy/managed-settings.d/a.json", '{"allowManagedHooksOnly": true}', [], "a.json has `allowM"),
        ("config/remote-settings.json", OFF, [], "organization's policy"),
        ("config/settings.json", OFF, ["--setting-sources", "user,local"], "settings.json has"),
        ("config/settings.json", OFF, ["--setting-sources", ""], None),
        ("config/settings.json", '{"allowManagedHooksOnly": true}', [], None),
        ("config/settings.json", "{", [], None),
    ],
)
def test_settings(tmp_path, monkeypatch, name, text, arguments, cause):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(tmp_path / "config"))
    monkeypatch.setattr(settings, "_MANAGED", [str(tmp_path / "policy")])
    (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
    (tmp_path / name).write_text(text)
    try:
        preflight.require_hooks(["true", *arguments])
    except HookkitError as error:
        assert cause and cause in str(error)
    else:
        assert cause is None


def test_the_environment(monkeypatch):
    monkeypatch.setenv("CLAUDE_CODE_SIMPLE", "1")
    with pytest.raises(HookkitError, match="CLAUDE_CODE_SIMPLE is set"):
        preflight.require_hooks(["true"])
