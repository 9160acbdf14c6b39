"""Rules are cached apart from their plan, and read one by one."""


def test_one_that_is_lost_or_damaged_is_compiled_again(plugin, tmp_path):
    patterns = [f"tool push{number} --force" for number in range(100)]
    plugin.rules(f'[[rule]]\non = "PreToolUse"\nif.command = {patterns}\ndeny = "No."')
    plugin.env["XDG_CACHE_HOME"] = str(tmp_path / "cache")
    assert plugin.bash("tool push7 --force").decision == "deny"
    for damage in (lambda path: path.unlink(), lambda path: path.write_bytes(path.read_bytes()[:-1])):
        stored = list((tmp_path / "cache").rglob("plans/@*"))
        assert stored
        for path in stored:
            damage(path)
        assert plugin.bash("tool push7 --force").reason.startswith("No.")
        assert plugin.bash("tool push7").silent
