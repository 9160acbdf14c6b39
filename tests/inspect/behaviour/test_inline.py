"""What inline code runs and touches. No line here is ever run."""

import random

import pytest

from hookkit.inspect.behaviour.operands import files
from hookkit.inspect.commands.escapes import quoted
from tests.inspect.lines import HOME, PROJECT, allows, commands

PY, JS, RB, PL = "python3 -c", "node -e", "ruby -e", "perl -we"


def effects(line):
    """Each inner command, and each file that is opened, with `>` if it is written."""
    found = []
    for command in commands(line):
        if not command.needs_allow:
            opened = " ".join(">" * writes + path for path, writes in files(command))
            found.append(" ".join(command.words) or opened)
    return "; ".join(found).replace(PROJECT, ".").replace(HOME, "~").replace("\0", "?")


@pytest.mark.parametrize(
    ("program", "code", "expected"),
    [
        (PY, "import os; os.system('git push -f')", "git push -f"),
        (PY, "__import__('os').popen('a; b', 'r').read()", "a; b"),
        (PY, "import subprocess as s\ns.run(['git',\n 'reset', x], check=True)", "git reset ?"),
        (PY, "from subprocess import *; call('a b'.split())", "a b"),
        (PY, "import subprocess; subprocess.run('cat a', shell=True, cwd='/x')", "cat a"),
        (PY, "shutil.rmtree(os.path.expanduser('~/a'), ignore_errors=True)", "rm -rf ~/a"),
        (PY, "shutil.rmtree(Path.home() / 'a')", "rm -rf ~/a"),
        (PY, "d = os.environ['HOME']\nif d:\n  shutil.rmtree(f'{d}/a')", "rm -rf ~/a"),
        (PY, "os.remove(os.path.join(os.environ.get('HOME'), 'a')); Path('b').unlink()", "rm ~/a; rm b"),
        (PY, "os.system('rm %s' % x); os.system('rm {}'.format('a'))", "rm ?; rm a"),
        (PY, "os.execvp('rm', ['rm', 'a']); shutil.move('a', 'b')", "rm a; mv a b"),
        (PY, "print(open('.env').read()); open('b', mode='w')", "./.env; >./b"),
        (PY, "p = Path('a')\np.write_text(p.read_text().replace('x', 'y'))", "./a; >./a"),
        (PY, "os.chdir('/x')\nwith open('a', 'rb') as f: pass", "/x/a"),
        (PY, "print('os.system(\"a\")')  # os.system('b')", ""),
        (PY, "s = '''it's\nos.system('a')'''", ""),
        (PY, "exec('a'); app.run('b'); names.remove('c'); f.write('d'); df.rename('e')", ""),
        (PY, "os.system(x); shutil.rmtree(tempfile.mkdtemp()); open(sys.argv[1])", ""),
        (PY, "p = '/'\nfor p in names: shutil.rmtree(p)", ""),
        (JS, "require('child_process').execSync('a b', {stdio: 'inherit'})", "a b"),
        (JS, "const {spawnSync} = require('child_process'); spawnSync('a', ['b'], {cwd: x})", "a b"),
        (JS, "fs.rmSync(`${os.homedir()}/a`, { recursive: true, force: true })", "rm -rf ~/a"),
        (JS, "if (x) { require('fs').unlinkSync(process.env.HOME + '/a') }", "rm ~/a"),
        (JS, "fs.writeFileSync('b', fs.readFileSync('a', 'utf8'))", "./a; >./b"),
        (JS, "/'/.exec('rm a'); // execSync('b')\nconsole.log(`rm c`)", ""),
        (RB, 'system "a", "b"; puts `c #{Dir.home}`; %x(d)', "a b; c ~; d"),
        (RB, "FileUtils.rm_rf ENV['HOME']; File.write('a', File.read('b'))", "rm -rf ~; ./b; >./a"),
        (PL, 'system("a b"); print qx{c}; unlink "d", "e"', "a b; c; rm d e"),
        (
            PL,
            'use File::Path; my $d = $ENV{HOME}; rmtree("$d/a"); rmtree($d . "/b")',
            "rm -rf ~/a; rm -rf ~/b",
        ),
        (PL, 'open(my $f, ">", "a"); open F, "<b"', ">./a; ./b"),
        (PL, "s/`a`/system('b')/g; print if /`c`/", ""),
        ("php -r", 'shell_exec("a"); echo file_get_contents("b");', "a; ./b"),
        ("awk", 'BEGIN { system("a\\040" $1); "b " $2 | getline x; print 1 | "c" }', "a ?; b ?; c"),
        ("awk", '/a|b/ || $1 == "c" { print $1 "|" $2 }', ""),
    ],
)
def test_effects(program, code, expected):
    assert effects(f"{program} {quoted(code)}") == expected


@pytest.mark.parametrize(
    "line",
    [
        "python3 <<'EOF'\nimport os\nos.system('a')\nEOF",
        "python3.12 - x <<< \"os.system('a')\"",
        "printf \"os.system('a')\" | python3",
        "cat <<EOF | ruby\nsystem('a')\nEOF",
        "echo x | xargs env uv run python -c \"os.system('a')\"",
    ],
)
def test_code_arrives_in_many_ways(line):
    assert "a" in [command.name for command in commands(line)]


def test_the_input_of_a_script_is_data():
    assert "a" not in [command.name for command in commands("echo \"os.system('a')\" | python3 x.py")]


def test_what_allows_the_interpreter_allows_its_code():
    line = "python -c \"os.system('a')\""
    assert allows(["python -c *"], line)
    assert not allows(["a"], line)


@pytest.mark.parametrize("program", [PY, JS, RB, PL, "php -r", "awk"])
def test_any_code_is_read(program):
    pieces = [
        *"()[]{}'\"`\\/.,;=+%|$#\n :",
        "system",
        "open",
        "join",
        "ENV",
        "for",
        "s",
        "f",
        "qx",
        "'a'",
        "${",
        "#{",
    ]
    chance = random.Random(1)
    codes = ["".join(chance.choices(pieces, k=chance.randrange(25))) for _ in range(1500)]
    for code in [*codes, "open" + "(" * 5000, "system " * 5000, "x='a'\n" + "x=x+x\n" * 200 + "open(x)"]:
        for command in commands(f"{program} {quoted(code)}"):
            assert all(path.startswith("/") for path, _ in files(command)), code
