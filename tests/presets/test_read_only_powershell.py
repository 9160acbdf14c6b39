"""`hookkit:read-only` on the PowerShell tool. No line reaches a real program."""

import os
import random
import subprocess

import pytest

from hookkit.inspect.powershell.line import scan
from hookkit.inspect.usage.powershell import words_of
from tests.harness.plugin import WINDOWS
from tests.inspect.powershell.test_against_powershell import INSTALLED
from tests.presets.approvals import Approver

READS = r"""
git status
GIT.EXE log --oneline -5 2>&1 | Select-Object -First 3
git diff HEAD~1 -- src\app.py; git branch --show-current
git log --format="%h %s" | Select-String 'fix|feat'
git status 2>$null
gh pr view 12 --json title
cd src; Get-ChildItem -Recurse -Filter *.py | Measure-Object
Set-Location src && git status
ls *.py | sort Length -Descending | ft -AutoSize
Get-Content -Path "src\app.py" -Tail 5
cat README.md | sls TODO
Select-String -Path README.md -Pattern 'a.*b' -Context 2
Test-Path .env; pwd; echo done
Get-ChildItem C:\Users -ErrorAction SilentlyContinue
"""

OTHERS = r"""
git push
git status; Remove-Item a
git status > a
git status | Out-File a
git status | % { rm $_ }
git status & calc
git log (Remove-Item a)
git log "$(calc)"
git log $x
git log '" --output=a'
git log --grep '' --output=a
git log --grep 'a \' ' --output=a'
git log -p -Ga.env
git log -- --% %TOKEN%
git log –-output=a
git log @args
git show HEAD:.env
git show HEAD:src\.env
git blame src\.env
git diff *
git blame .e*
git -C \\host\share status
git -C ~\.ssh log -p
git diff --no-index ENV~1 README.md
.\git status
git.cmd status
& git status
$env:GIT_PAGER = 'x'; git log
function git { calc }; git status
Set-Alias git calc; git status
cmd /c git status
pwsh -c 'git status'
npm ls
sort.exe a /o b
sort -o a b
Get-Content .env
gc .ENV
gc .env.
gc '.env '
gc .env::$DATA
gc ENV~1
gc .e*
gc '.en[v]'
gc README.md,.env
gc README.md .env
gc -LiteralPath .env
gc -Path:.env
gc . -Filter .env
gc link
gc Env:TOKEN
gc Env:\TOKEN
gc Variable:x
gc \\host\share\a
gc ~\.ssh\work
gc ..\.ssh\work
gc README.md -OutVariable x
cd ..\.ssh; gc work
cd ..\.ssh; git diff --no-index work work
cd Env:; gc TOKEN
cd '+'; gc work
cd -; gc work
gci Env:
gci env:*
gci HKCU:\Software
gci \\host\share
gci //host
Test-Path \\host\share
gci -Force | gc
gci -Force | sls KEY
gci -Force |
gci -Force | select -First 9 | sls KEY
gi .env | sls KEY
'.env' | gc
echo .env | gc
sls KEY .env
sls KEY *
sls -Path .env -Pattern KEY
sls '-Raw' .env
sls -Pattern -x .env
sls -- -Raw .env
echo $env:TOKEN
echo "$env:TOKEN"
"""


@pytest.fixture(scope="module")
def preset(tmp_path_factory):
    preset = Approver(tmp_path_factory.mktemp("read-only"))
    (preset.project / "src").mkdir()
    if not WINDOWS:
        (preset.project / "link").symlink_to(".env")
    return preset


@pytest.mark.parametrize("line", READS.strip().split("\n"))
def test_plain_reads_are_approved(preset, line):
    assert preset.approves(line, "PowerShell")


@pytest.mark.parametrize("line", [*OTHERS.strip().split("\n"), "gci -Force |\nsls KEY", "gci\n| sls KEY"])
def test_nothing_else_is(preset, line):
    assert not preset.approves(line, "PowerShell")


def test_a_cmdlets_name_in_bash_is_some_other_program(preset):
    assert not preset.approves("Get-Content README.md")


def test_through_the_bundle(plugin):
    plugin.rules('include = ["hookkit:guard", "hookkit:read-only"]')
    assert plugin.tool("PowerShell", {"command": "git log -3 | select -First 1"}).decision == "allow"
    assert plugin.tool("PowerShell", {"command": "gci Env:"}).decision != "allow"


def test_a_program_gets_the_very_words_that_were_judged(tmp_path, need):
    need((INSTALLED / "bin/pwsh").exists(), "PowerShell in .tools/powershell")
    pieces = [*"a-.=:\\/^%~1*e'\"   ", "--", "0x1", "1kb", "-n", "--f=", "'a b'", '"a;b"', "2>&1", "'#(a)'"]
    chance, judged = random.Random(1), {}
    while len(judged) < 300:
        line = "git " + "".join(chance.choices(pieces, k=chance.randint(1, 7)))
        commands = scan(line, str(tmp_path), str(tmp_path), str(tmp_path)).commands
        if len(commands) == 1 and words_of(commands[0]):
            judged[line] = commands[0].words[1:]
    (tmp_path / "git").write_text('#!/bin/sh\nfor word; do printf "%s\\t" "$word"; done; echo\n')
    (tmp_path / "git").chmod(0o755)
    (tmp_path / "lines.ps1").write_text("\n".join(judged))
    env = {
        "HOME": str(tmp_path),
        "PATH": f"{tmp_path}:{os.defpath}",
        "DOTNET_ROOT": str(INSTALLED / "lib/dotnet"),
    }
    env |= {"POWERSHELL_TELEMETRY_OPTOUT": "1", "POWERSHELL_UPDATECHECK": "Off"}
    command = [INSTALLED / "bin/pwsh", "-NoProfile", "-File", "lines.ps1"]
    printed = subprocess.run(
        command, env=env, cwd=tmp_path, capture_output=True, text=True, check=True
    ).stdout
    assert [line.split("\t")[:-1] for line in printed.splitlines()] == list(judged.values())
