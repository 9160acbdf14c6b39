import ntpath
import random

import pytest

from hookkit.system.windows import spelling


@pytest.mark.parametrize(
    "written",
    [
        r"C:\Users\jo\.env",
        "c:/Users/jo/.env",
        "/C/Users/jo/.env",
        "/cygdrive/c/Users/jo/.env",
        r"/c/Users/jo\.env",
        r"\\?\C:\Users\jo\.env",
        r"\\.\C:\Users\jo\.env",
        r"\??\C:\Users\jo\.env",
        r"\\localhost\C$\Users\jo\.env",
        r"\\?\UNC\127.0.0.1\c$\Users\jo\.env",
        r"C:\..\..\Users\x\..\jo\\.\.env",
        r"C:\Users\jo\.env. .",
        r"C:\Users.\jo\.env::$DATA",
        r"C:\Users\jo::$INDEX_ALLOCATION\.env:hidden",
        r"\Users\jo\.env",
        r"C:jo\.env",
    ],
)
def test_each_spelling_of_a_file_is_the_same_path(written):
    assert spelling.normalize(spelling.canonical(written, "/c/Users")) == "/c/Users/jo/.env"


@pytest.mark.parametrize(
    ("native", "canonical"),
    [
        ("D:\\", "/d"),
        (r"\\server\share\a b", "/UNC/server/share/a b"),
        (r"\\.\PhysicalDrive0", "/dev/PhysicalDrive0"),
    ],
)
def test_roots_go_both_ways(native, canonical):
    assert (spelling.normalize(native), spelling.native(canonical)) == (canonical, native)


@pytest.mark.parametrize("word", ["-rf", "//c", "/s", "https://example.com/a", "HEAD:a", "a:b", "../x", ""])
def test_other_words_keep_their_text(word):
    assert spelling.canonical(word) == word


def test_it_agrees_with_the_standard_library():
    chance = random.Random(1)
    for _ in range(2000):
        names = chance.choices(["a", "B c", "..", ".", "é", ".x"], k=chance.randrange(1, 6))
        path = chance.choice(["C:", r"\\s\share"]) + "".join(chance.choice("\\/") + name for name in names)
        ours = spelling.normalize(path)
        assert spelling.native(ours).rstrip("\\") == ntpath.normpath(path).rstrip("\\")
        assert spelling.canonical(ours) == spelling.normalize(ours) == ours
