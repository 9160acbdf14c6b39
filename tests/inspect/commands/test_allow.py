"""`allow` approves what its pattern names, and what the pattern's author would take for the same."""

import pytest

from tests.inspect.lines import allows

# A pattern, the words after it that are still approved, and those that are not. `;` parts them.
FLAGS = [
    (
        "git diff",
        "--stat; --text -U3 HEAD -- a; --output-indicator-new=+; --no-ext-diff; -- --output=x; -w -C",
        "--output=src/app.py; --output x; --outp=x; --ext-diff; --textconv",
    ),
    ("git status", "-sb; --porcelain=v2 --ignored -uall", ""),
    ("git log", "--oneline -n 3 --format=%h; -p --follow -- a; -i --grep=https://a", "--output=x"),
    ("git rev-parse", "--git-dir; --show-prefix", ""),
    ("git grep", "-n -i -e x; --text x", "-Ovim x; -nO x; --open x"),
    ("git fetch", "--all --prune; -q origin", "--upload-pack=x; --upl x"),
    ("git push", "-u origin x; --set-upstream origin x", "--receive-pack=x; --exec=x; --repo=x"),
    ("git commit", "-am 'see https://a'; --amend --no-edit; --allow-empty -m x", "--pathspec-from-file=x"),
    (
        "kubectl get",
        "pods -o wide -n x; pods -owide -nkube-config; -A --output=json -l a=b -w; pods -o jsonpath={.a}",
        "--kubeconfig ./x; --server URL; -s URL; -sURL; --profile-output=F; --context prod; --as root; "
        "--token x; --cache-dir=x; --insecure-skip-tls-verify; -As URL; --log_file=x",
    ),
    (
        "pytest",
        "-x -k foo; -xvs tests/a.py; -q --lf --tb=short --maxfail=1; --co; -p no:cacheprovider; -ra -n 4; "
        "--collect-only --durations=5 --ignore=a; -kconfig; --cov=app --cov-report=term; --log-level=DEBUG",
        "-c x; -xc x; -p evil; -o a=b; --junitxml=x; --junit-xml x; --basetemp=src; --baset=src; "
        "--rootdir=x; --cov-report=html:src; --override-ini=a=b; --log-file=x",
    ),
    (
        "npm test",
        "--silent; -- --watch=false -t x; -w api; -- --coverage --runInBand",
        "--registry=x; --reg x; --userconfig x; --script-shell=x; -script-shell x; --prefix x; -C x; "
        "--node-options=x; -- --config x; -- --outputFile=x",
    ),
    (
        "cargo test",
        "--release -p a --all-features --workspace --lib; -- --nocapture --test-threads=1 --show-output",
        "--config a=b; --manifest-path x; --target-dir x; -Zx; -- --logfile x",
    ),
    (
        "go test",
        "-v -race -count=1 -run X -short -cover ./...",
        "-exec x; -toolexec=x; -o x; -coverprofile=x",
    ),
    ("java -version", "2>&1", "-javaagent:a.jar; -agentlib:a; -agentpath:a; -XX:OnError=x; -Da=b; -cp a"),
    ("eslint", ". -f json; --format=stylish a.js; --quiet a.js", "-f ./a.js .; --format a; -f=a"),
    ("mvn test", "-q -B; -pl api", "-Djvm=./a; -D a=b"),
    ("mypy", "--strict a.py; --exclude=a.py .", "--install-types .; --custom-typing=a.py"),
    ("tsc --noEmit", "--strict a.ts", "--generateTrace a; --generateCpuProfile a"),
    (
        "gh pr view",
        "1 -R a/b; --repo=github.com/a/b",
        "-R x.test/a/b; --repo https://x.test/a/b; -Rx.test/a/b",
    ),
    ("dotnet test", "-c Release; --configuration Release --no-build -f net8.0", "-o a; -p:A=b; --logger a"),
    ("make test", "-j4 -k; --dry-run", "-f x; -C x; --eval=x; SHELL=x; --file=x"),
    ("sort", "-rn -k2 a; -u", "-o a; -uoa; --out=a; --compress-program=x"),
    ("find", ". -name a -o -type f -print", ". -delete; . -fprint x"),
    ("rg", "-io -w x; --files; -C 3 --pretty x", "--pre x y; --hostname-bin=x"),
    ("grep", "-rnoi -e x -f y --exclude-dir=z --context=3", ""),
    ("sed", "-n 1p a", "-i s/a/b/ a; -ni p a; --in-pl p a; -f x a"),
    (
        "curl",
        "-fsSL a; -o /dev/null -w x a; -H a:b a",
        "-o x a; -sO a; -K x; -x p a; --proxy p a; --trace x a",
    ),
    ("ruff check", "src --select E --output-format=json; --no-fix", "--fix; --config x; -o x"),
    ("docker compose logs", "-f --tail 5 web", ""),
    ("docker ps", "-a --format x -f a=b", "--host x; -H x"),
    ("python manage.py check", "--deploy -v 2", "--settings=x; --pythonpath x"),
    ("uv run pytest", "-x -k a -s", "-c x; --junitxml=x"),
    ("python -m pytest", "-x -m slow tests", "-c x; -p x"),
    (
        "tool show",
        "-v; -q -n 5 x; --verbose --json --all --dry-run --limit=3; --no-config; --output-format x; "
        "-verbose; --color=never --recursive --check --strict --force --name x --sort x --count --long -la",
        "--output x; --out=x; --o x; -o x; -ox; -vo x; -output x; --outFile x; --OUTPUT=x; --out-dir x; "
        "--log_file x; --log-f x; --config x; --conf=x; --cfg x; -c x; --rcfile x; --app.config=x; "
        "--server x; --serv x; --host x; --base-url x; --endpoint x; --exec x; --exe x; --post-command x; "
        "--plugin x; --format ./a.js; --with=a.jar; --install; "
        "--write; -w; --in-place; --fix; -s https://x; --via=tcp://x; -- --output x",
    ),
]


def cases(column):
    return [(row[0], f"{row[0]} {rest}") for row in FLAGS for rest in row[column].split("; ") if rest]


@pytest.mark.parametrize(("pattern", "line"), cases(1))
def test_ordinary_flags_are_approved(pattern, line):
    assert allows([pattern], line)


@pytest.mark.parametrize(("pattern", "line"), cases(2))
def test_a_flag_that_reaches_further_is_not(pattern, line):
    assert not allows([pattern], line)


@pytest.mark.parametrize(
    ("pattern", "approved", "other"),
    [
        ("git diff --output=out/*", "git diff --output out/a", "git diff --output=src/a"),
        ("sort -o|--output", "sort -uo a b", "sort -o a --compress-program=x"),
        ("tool --config=ci.toml", "tool --config ci.toml", "tool --config ci.toml --conf x"),
        ("tool run -*", "tool run --config x", "tool stop --config x"),
        ("make test V=*", "make test V=1", "make test V=1 CC=x"),
        ("python --version", "python --version", "python evil.py --version"),
        ("python --version", "python --version 2>&1", "python -c 'x()' --version"),
        ("python -V", "python -V", "python -Vc x"),
        ("python -u", "python -u", "python -u <<E\nx()\nE"),
        ("python -u", "python -u", "python -u < evil.py"),
        ("python -m pytest", "python -m pytest a.py", "python evil.py -m pytest"),
        ("python -m pytest", "python -m pytest -q", "python -c x -m pytest"),
        ("python *.py", "python a.py -v", "python -c x a.py"),
        ("node -v", "node -v", "node evil.js -v"),
        ("node --check *", "node --check a.js", "node a.js --check"),
        ("node --version", "node --version", "node --eval x --version"),
        ("bash -n *", "bash -n a.sh", "bash a.sh -n"),
        ("bash --version", "bash --version", "bash a.sh --version"),
        ("git --version", "git --version", "git push --version"),
        ("npm -v", "npm -v", "npm publish -v"),
        ("make -n", "make -n", "make -n install"),
        ("tool -v", "tool -v -q", "tool deploy -v"),
        ("tool -v", "tool -v", "tool -v deploy"),
        ("tool -v **", "tool -v deploy", "tool deploy"),
        ("bash -n **", "bash -n a.sh", "bash a.sh -n"),
        ("* --help", "tool --help", "rm -r x --help"),
        ("ls -la", "ls -la src docs", "ls src"),
        ("pytest -x", "pytest -x tests/a.py", "pytest -x -c a"),
        ("awk -F=:", "awk -F:", "awk -F: 'BEGIN { system(1) }'"),
        ("sed -n", "sed -n '1,5p;/a[bc]/,$p' a", "sed -n '1e x' a"),
        ("sed -n", "sed -n 's/a/b/gp' a", "sed -n 's/a/b/w x' a"),
        ("sed -n", "sed -n -e 1p a", "sed -n 's/[/]/p;/e' a"),
    ],
)
def test_a_pattern_means_what_it_names(pattern, approved, other):
    assert allows([pattern], approved)
    assert not allows([pattern], other)


@pytest.mark.parametrize("line", ["echo {PATH}>/dev/null", "{ echo; } {PATH}</dev/null"])
def test_a_named_descriptor_is_an_assignment(line):
    assert not allows(["echo"], line)


def test_a_stream_can_be_a_file_that_the_line_has_opened():
    assert allows(["echo"], "echo a >/dev/stderr")
    assert not allows(["echo"], "echo a <b >/dev/stdin")
    assert not allows(["echo"], "{ echo a >/dev/stdout; } 1<b")


def test_is_means_that_command_and_nothing_more(plugin):
    wanted = """["npm test", "uv run pytest", "git log --format='%h %s'", "python3", "./check"]"""
    plugin.rules(f'[[rule]]\non = "PreToolUse"\nif.command = {{ is = {wanted} }}\nallow = true')
    same = ("npm test", "npm  'test' 2>&1", "timeout 9 npm test && uv run pytest", "git log --format='%h %s'")
    for line in (*same, "./check"):
        assert plugin.bash(line).decision == "allow", line
    for line in (
        *("npm test -x", "npm test a", "./npm test", "X=1 npm test", "npm test > a", "npm test; ls", "check"),
        *("sudo npm test", "uv run pytest -x", "pytest", "npm test $x", "git log --format=%h %s"),
        *("python3 <<E\nx()\nE", "python3 < a.py", "npm test | python3"),
    ):
        assert plugin.bash(line).silent, line


@pytest.mark.parametrize("test", ['{ is = "make && make test" }', '{ is = "make", ignore_case = true }'])
def test_an_is_that_allow_cannot_use_is_an_error(plugin, test):
    result = plugin.rules(f'[[rule]]\non = "PreToolUse"\nif.command = {test}\nallow = true').run("check")
    assert (result.status, "`allow` needs a command pattern" in result.stdout + result.stderr) == (1, True)


def test_through_the_bundle(plugin):
    patterns = '["python --version", "git diff", "uv run pytest", "sudo -n", "ls"]'
    plugin.rules(f'[[rule]]\non = "PreToolUse"\nif.command = {patterns}\nallow = true')
    for line in ("python --version; git diff --stat", "uv run pytest -x", "sudo -n ls -o"):
        assert plugin.bash(line).decision == "allow", line
    for line in ("python evil.py --version", "git diff --output=a", "uv run pytest -c a", "sudo -n rm a"):
        assert plugin.bash(line).silent, line
