import pytest

from hookkit.inspect.workspace import globs, links, patterns


def matches(text, path, project="/h/build/app", home="/h"):
    parsed = patterns.parse(text)
    return any(patterns.matches(parsed, one, str(project), str(home)) for one in links.spellings(str(path)))


@pytest.mark.parametrize(
    ("text", "matching", "other"),
    [
        (".env", "/elsewhere/.env", "/h/build/app/.env.example"),
        ("build", "/h/build/app/a/build/b", "/h/build/app/a"),
        ("./build", "/h/build/app/build/b", "/h/build/app/a/build"),
        ("src/**", "/h/build/app/src", "/h/build/app/src2/a"),
        ("src/*.py", "/h/build/app/src/.a.py", "/h/build/app/src/a/b.py"),
        ("src/**/t/*.py", "/h/build/app/src/t/t/a.py", "/h/build/app/src/t/a/b.py"),
        ("**/*.py", "/h/build/app/a.py", "/h/a.py"),
        ("./", "/h/build/app/x/../a", "/h/build/app/../a"),
        ("../lib", "/h/build/lib/a", "/h/build/app/lib"),
        ("~/.ssh", "/h/.ssh/key", "/h/build/app/.ssh"),
        ("$HOME/.ssh/", "/h/.ssh", "/.ssh"),
        ("/h/*/x", "/h/a/x", "/h/a/b/x"),
        ("app/[id]", "/h/build/app/app/[id]/a", "/h/build/app/app/i"),
        (patterns.escape("a*"), "/a*", "/ab"),
    ],
)
def test_matches(text, matching, other):
    assert matches(text, matching)
    assert not matches(text, other)
    signs = links.Places("/h").signs([patterns.needle(patterns.parse(text))], "/h/build/app")
    assert any(sign in matching for _, sign in signs)


@pytest.mark.parametrize("text", ["", "!a", "*/..", "*.{js,ts}"])
def test_a_pattern_that_could_never_work_is_refused(text):
    with pytest.raises(ValueError):
        patterns.parse(text)


def test_symlinks(tmp_path):
    real, link = tmp_path.resolve() / "real", tmp_path.resolve() / "link"
    (real / "src/deep").mkdir(parents=True)
    link.symlink_to(real)
    (real / "short").symlink_to("src/deep")
    assert matches("src/*", real / "src/a", project=link)
    assert matches("~/src", link / "src/a", home=real)
    assert matches("src/deep", real / "short/a", project=real)
    assert links.spellings(f"{real}/short/../a") == (f"{real}/src/a",)


def test_globs(tmp_path, monkeypatch):
    (tmp_path / "a/.b").mkdir(parents=True)
    for name in ("x.py", "a/.b/y.py", "[z]"):
        (tmp_path / name).touch()
    (tmp_path / "a/loop").symlink_to(tmp_path)
    monkeypatch.setattr("hookkit.system.env.home", lambda: str(tmp_path))

    def found(pattern):
        return sorted(path.removeprefix(f"{tmp_path}/") for path in globs.expand(pattern, str(tmp_path)))

    assert found("**/*.py") == ["a/.b/y.py", "x.py"]
    assert found("./?.py") == found("~/x.py") == found(f"{tmp_path}/x.*") == ["x.py"]
    assert (found("[z]"), found("*/"), found("x.py/"), found("none/**")) == (["[z]"], ["a"], [], [])
