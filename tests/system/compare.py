"""Seeded comparisons with the standard library. This script must run on every supported Python."""

import fnmatch
import json
import marshal
import os
import random
import re
import sys
import warnings

from hookkit.inspect import wildcard
from hookkit.system import json as lean_json
from hookkit.system import paths, regex

chance = random.Random(7)


def made_of(pieces, most):
    return "".join(chance.choices(pieces, k=chance.randint(0, most)))


def result(work, *arguments):
    try:
        return repr(work(*arguments))
    except ValueError as error:
        return type(error).__name__


def compare_json():
    pieces = [
        *'{}[],:" \n',
        '"a"',
        '"\\ud83d"',
        '"é\\n"',
        "1",
        "-2.5e3",
        "null",
        "true",
        "NaN",
        "\\",
        '{"k":',
    ]
    for _ in range(20_000):
        text = made_of(pieces, 6)
        assert result(lean_json.loads, text) == result(json.loads, text), text
    value = {"é\n\x00😀": [1, 2.5, None, True, {"a": "\\"}], "": 10**30}
    for ascii_only in (True, False):
        expected = json.dumps(value, ensure_ascii=ascii_only, separators=(",", ":"))
        assert lean_json.dumps(value, ascii_only=ascii_only) == expected


def compare_regex():
    warnings.simplefilter("ignore")
    pieces = [
        *"abAB|()*+?.^$é",
        "ab",
        "(?i)",
        "(?i:a)",
        "(?-i:b)",
        "(?P<n>",
        "(?:",
        "(?!a)",
        "[ab]",
        "\\b",
        "\\1",
        "{2}",
    ]
    for _ in range(6000):
        source, folded = made_of(pieces, 6), chance.random() < 0.3
        try:
            expected = re.compile(source, re.IGNORECASE if folded else 0)
        except re.error:
            continue
        frozen, needles = marshal.loads(marshal.dumps(regex.freeze(source, folded)))
        for _ in range(8):
            text = made_of("abAB éÉ", 6)
            theirs, ours = expected.search(text), regex.thaw(frozen).search(text)
            assert (theirs and (theirs.regs, theirs.groupdict())) == (ours and (ours.regs, ours.groupdict()))
            searched = text.lower() if regex.ignores_case(frozen) else text
            assert not (theirs and needles) or any(needle in searched for needle in needles), (source, text)


def compare_wildcard():
    for _ in range(30_000):
        pattern, text = made_of(["a", "b", "*", "?", "[*]", "\n"], 6), made_of("ab*\n", 7)
        parsed = wildcard.parse(pattern)
        assert wildcard.matches(parsed, text) == fnmatch.fnmatchcase(text, pattern), (pattern, text)
        assert not wildcard.matches(parsed, text) or wildcard.longest_literal(parsed) in text
        literal = made_of("a*?[]", 6)
        assert wildcard.parse(wildcard.escape(literal)) == literal


def compare_paths():
    os.makedirs("a/b")
    for target, link in (("a/b", "down"), ("../..", "a/b/up"), (os.getcwd(), "a/top"), ("gone", "broken")):
        os.symlink(target, link)
    for _ in range(5000):
        path = "./" + "/".join(
            chance.choices(["a", "b", "down", "up", "top", "broken", "x", "..", ".", ""], k=5)
        )
        assert paths.resolve(path) == os.path.realpath(path), path
        assert paths.normalize("/" + path) == os.path.normpath("/" + path), path


globals()[f"compare_{sys.argv[1]}"]()
print("agreed")
