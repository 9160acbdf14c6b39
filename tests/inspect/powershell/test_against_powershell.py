"""The parser finds the commands and words that PowerShell's own does. No line is run."""

import json
import os
import random
import subprocess
from collections import Counter
from pathlib import Path

import pytest

from hookkit.inspect.bash.tree import Unreadable
from hookkit.inspect.powershell.line import scan
from hookkit.inspect.powershell.syntax import Parser
from tests.harness.plugin import ROOT

INSTALLED = ROOT / ".tools" / "powershell"
COUNT = 1000 * int(os.environ.get("HOOKKIT_FUZZ", "1"))
GRAMMAR = {
    "S": ["«P»"] * 8
    + [
        *(
            "«P»; «S»",
            "«P»\n«S»",
            "«P»\r\n«S»",
            "«P» && «P»",
            "«P» || «P»",
            "«P» # no; x\n«S»",
            "<# no #> «S»",
        ),
        *("$v = «P»", "$v += «E»", "[int]$v = «P»", "$v.a = «P»", "$a, $b = «P»", "return «P»", "throw «E»"),
        *("if («P») { «S» }", "IF(«E»){«S»}elseif(«P»){«S»}\nelse{«S»}", "foreach ($i in «P») { «S» }"),
        *("for ($i = 0; $i -lt 3; $i++) { «S» }", "while («E») { «S»\nbreak }", "do { «S» } until («P»)"),
        *("try { «S» } catch [IO.IOException] { «S» } finally { «S» }", "function f($p = («P»)) { «S» }"),
        *(
            "switch -regex («P») { a { «S» } 'b' { «S» } default { «S» } }",
            "$v = if («E») { «S» } else { 2 }",
        ),
        "function f { [CmdletBinding()] param([Parameter(Mandatory = $true)][string]$p) «S» }",
    ],
    "P": ["«C»"] * 5 + ["«C» | «C»", "«E» | «C»", "«C» |\n «C»", "«C»|«C»|«C»", "«E»", "«C» «R»"],
    "C": ["«N»", "«N» «A»", "«N» «A» «A»", "«N» «A» `\n «A» «A»", "& «Q» «A»", "& { «S» }", ". «N» «A»"],
    "N": ["git", "Get-Item", "ri", ".\\a.ps1", "C:\\bin\\a.exe", "7z", "%", "?", "g`it", "a'b'c", "./x", "é"],
    "A": [
        *(
            "a",
            "-f",
            "-Name",
            "-Name:«Q»",
            "-On:$true",
            "--long=1",
            "--",
            "a,b",
            "a, «Q»",
            "C:\\a\\b.txt",
            "~",
        ),
        *(
            "«Q»",
            "«Q»",
            "$v",
            "$v.a",
            "$env:X\\a",
            "${a b}",
            "@v",
            "(«P»)",
            "$(«S»)",
            "@(«S»)",
            "{ «S» }",
            "1",
        ),
        *("a` b", "a#b", "*.py", "a=«Q»", "HEAD~1", "a$(«N» a)b", "https://a/b?c=1", "$v[0]", "@{ a = «P» }"),
        *("-1", "/s", "a>b", "[a]", "+main", "..", "–Name", "stash@{0}", "-rf", "-a.b", "-a=b", "$v.m(«E»)"),
    ],
    "Q": [
        *("'a b'", "'it''s'", '"a; b"', '"a ""b"""', '"a`"b`n"', '"$v"', '"a $(«C») b"', "'$(no)'", "''"),
        *('"`$(no)"', "@'\nno ' $(no)\n'@", '@"\n"a" $(«C»)\n"@', "“a b”", "‘a’", '"a\\"', '"# no"'),
    ],
    "E": [
        *("$v", "1", "«Q»", "(«P»)", "«E» -eq «E»", "«E» + «E»", "-not «E»", "!(«P»)", "1..3", "1kb", "1.5"),
        *("[IO.File]::Exists(«E»)", "(«P»).Name", "$v.m(«E», «E»)", "$v[«E»]", "@(1, «E»)", "[string](«P»)"),
        *("@{ a = «P»; 'b' = «E» }", "$v.Where{ «S» }", "($v ? «E» : «E»)", "$v ?? «E»", "«E» -and\n«E»"),
    ],
    "R": ["> f", ">>f", "2>&1", "2>$null", "*> 'a b'", "> f 2>&1"],
}


def generated(chance, symbol="S", depth=0):
    first, *rest = chance.choice(GRAMMAR[symbol][: None if depth < 6 else 1]).split("«")
    return first + "".join(generated(chance, piece[0], depth + 1) + piece[2:] for piece in rest)


def damaged(chance):
    text = generated(chance)
    at = chance.randrange(len(text))
    return text[:at] + chance.choice(["", *" \n;'\"`$#@(){}[]|&,.-<>:="]) + text[at + chance.randrange(2) :]


def word(node):
    if node.kind == "parameter":
        return ":".join([node.text, *map(word, node.parts)])
    if node.kind == "joined" and all(part.kind in ("text", "joined") for part in node.parts):
        pieces = [part.text if part.kind == "text" else word(part) for part in node.parts]
        return "?" if any(map(is_dynamic, node.parts)) else "".join(pieces)
    return node.text if node.kind == "text" else "?"


def is_dynamic(node):
    return node.kind not in ("text", "joined") or any(map(is_dynamic, node.parts))


def ours(text):
    """None if it cannot be read."""
    try:
        pending = Parser(text, 0).statements([])
    except Unreadable:
        return None
    found = []
    while pending:
        node = pending.pop()
        pending += [*node.parts, *node.redirections]
        found += [list(map(word, node.parts))] if node.kind == "command" else []
    return sorted(found)


@pytest.fixture
def compare(need, tmp_path):
    """Each valid text, with the commands that we find and those that PowerShell does."""
    need((INSTALLED / "bin/pwsh").exists(), "PowerShell in .tools/powershell")

    def run(texts):
        (tmp_path / "texts.json").write_text(json.dumps(texts))
        script = Path(__file__).with_name("parse.ps1")
        command = [INSTALLED / "bin/pwsh", "-NoProfile", "-File", script, tmp_path / "texts.json"]
        env = {"HOME": str(tmp_path), "PATH": os.defpath, "DOTNET_ROOT": str(INSTALLED / "lib/dotnet")}
        env |= {"POWERSHELL_TELEMETRY_OPTOUT": "1", "POWERSHELL_UPDATECHECK": "Off"}
        answers = subprocess.run(command, env=env, capture_output=True, text=True, check=True).stdout
        # We read CRLF in a string as LF, and a parameter's typographic dash as a plain one even after `--`.
        answers = answers.replace("\\r\\n", "\\n").replace("\\u2013", "-")
        pairs = zip(texts, map(json.loads, answers.splitlines()), strict=True)
        return [(text, ours(text), sorted(theirs["commands"])) for text, theirs in pairs if theirs["valid"]]

    return run


def names(commands):
    return Counter(command[0] for command in commands)


def hides(mine, theirs):
    """A line that is not read, and a name that is not known, are both treated with suspicion."""
    if mine is None:
        return False
    return (names(theirs) - names(mine)).total() > (names(mine) - names(theirs))["?"]


def shipped_scripts():
    files = sorted(file for file in INSTALLED.rglob("*") if file.suffix in (".ps1", ".psm1", ".psd1"))
    contents = [file.read_bytes() for file in files]
    return [data.decode("utf-16" if data[:2] == b"\xff\xfe" else "utf-8-sig", "replace") for data in contents]


def test_generated_lines(compare):
    chance = random.Random(1)
    results = compare([generated(chance) for _ in range(COUNT)])
    assert len(results) > COUNT * 0.8
    assert [result for result in results if result[1] != result[2]] == []


def test_a_damaged_line_that_is_valid_hides_no_command(compare):
    chance = random.Random(2)
    results = compare([damaged(chance) for _ in range(1000)])
    assert len(results) > 300
    assert [text for text, mine, theirs in results if hides(mine, theirs)] == []


def test_the_scripts_that_ship_with_powershell(compare):
    results = compare(shipped_scripts())
    assert sum(len(theirs) for _, _, theirs in results) > 1500
    assert [text[:200] for text, mine, theirs in results if mine != theirs] == []


def test_no_line_breaks_the_scanner():
    chance = random.Random(3)
    for _ in range(COUNT):
        text = damaged(chance)
        commands = scan(text, "/p", "/h", "/p").commands
        found = ours(text)
        assert len(commands) >= len(found) if found is not None else not commands[-1].readable, text
