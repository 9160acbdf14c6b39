import os

import pytest

from hookkit.inspect.behaviour.operands import files
from tests.inspect.lines import commands


@pytest.fixture
def named(tmp_path):
    """The files that a line names, relative to the project, with `>` before those that it writes."""
    root = tmp_path.resolve()
    (root / "dir/deep").mkdir(parents=True)
    for name in ("a.py", "b.py", ".c.py", "dir/d.py"):
        (root / name).touch()
    (root / "link").symlink_to("dir/deep")

    def named(line):
        found = dict.fromkeys(pair for command in commands(line, root) for pair in files(command))
        return " ".join(">" * writes + path.removeprefix(f"{root}{os.sep}") for path, writes in found)

    return named


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("echo a.py > x 2>> y < z 2>&1 >/dev/null", ">x >y z"),
        ("cat *.py '*.py' none*", "a.py b.py *.py none*"),
        ("cat [!a].py .*.py **/d.py {x,y}", "b.py .c.py dir/d.py x y"),
        ("cat link/../d.py dir/../a.py", "dir/d.py a.py"),
        ("cd dir && rm d.py", "dir >dir/d.py"),
        ("git -C dir add d.py > x", "dir/d.py >x"),
        ("env -C dir cat d.py > x", ">x dir/d.py"),
        ('cat "$x/.env" $y', "/…/.env"),
        ("{ ls; } > x", ">x"),
        ("sudo tee -a x", ">x"),
        ("grep -n a.py -A 2 b.py", "b.py"),
        ("grep -e x -f list a.py", "a.py list"),
        ("sed -n 1p a.py", "a.py"),
        ("sed -Ei.bak s/a/b/ a.py", ">a.py"),
        ("sed -i '' -e s/a/b/ a.py", ">a.py"),
        ("perl -pi -e s/a/b/ a.py", ">a.py"),
        ("cp *.py dir", "a.py b.py >dir/a.py >dir/b.py"),
        ("cp -t out a.py", "a.py >out/a.py"),
        ("mv a.py x", ">a.py >x"),
        ("scp a.py host:x", "a.py"),
        ("chmod +x a.py; chmod -x b.py; chown me x", ">a.py >b.py >x"),
        ("dd if=a.py of=x bs=1", "a.py >x"),
        ("tar czf x.tgz dir; tar -xf y.tar -C out", ">x.tgz dir y.tar >out"),
        ("curl -o x -d @a.py https://example.com/y", "a.py >x"),
        ("find dir -name '*.py' -delete", "dir >dir/…/*.py"),
        ("find dir -mtime +7 -delete", "dir >dir/…"),
        ("git commit -m a.py; git push origin dir", ""),
        ("git rm --cached a.py; git restore b.py", "a.py >b.py"),
        ("make dir; npm run dir; cargo dir; rake test", ""),
        ("git status --short | head -5; git -C dir status; make -fx.mk; wget -Ox", "x.mk >x"),
        ("git clone https://example.com/a out", ">out"),
        ("rsync -a dir/ out/; cp -r dir/. link", "dir >out >link"),
        ("grep -rl x dir a.py | xargs rm", "dir a.py >dir/… >a.py"),
        ("rg x -g '*.py' -g '!*.md'; tool --exclude a.py", "*.py"),
        ("tool dir x.txt word", "dir x.txt"),
        ("bash x.sh a.py; bash -c 'echo b.py'", "x.sh a.py"),
    ],
)
def test_files(named, line, expected):
    assert named(line) == expected
