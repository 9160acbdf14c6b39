"""The statements that database clients are given. No line here is ever run."""

import random

import pytest

from hookkit.inspect.behaviour.sql import statements
from hookkit.inspect.commands.escapes import quoted
from tests.inspect.commands.test_rules import rule
from tests.inspect.lines import commands


def found(line):
    return [statement for command in commands(line) for statement in statements(command)]


@pytest.mark.parametrize(
    ("client", "text", "expected"),
    [
        ("psql -c", " a\n b;;c ", ["a b", "c"]),
        ("psql -c", "a 'it''s; b' c", ["a '' c"]),
        ("psql -c", "a '\\'; b", ["a ''", "b"]),
        ("psql -c", "a E'\\'; b'", ["a E''"]),
        ("psql -c", "/* x; */ a/**/b -- it's; c\n; d", ["a b", "d"]),
        ("psql -c", 'a "b" "c; d" $1 $x$ e; $x$', ["a \"b\" '' $1 ''"]),
        ("psql -c", "DO $$ BEGIN a; END $$", ["a", "END", "DO ''"]),
        ("psql -c", "\\c db\na \\g b", ["\\c db", "a", "\\g", "b"]),
        ("mysql -e", "a '\\'; b' \"c\" # d; e\n; /*!50000 f */", ["a '' ''", "f"]),
        ("sqlite3 a.db", ".mode csv\na x.y", [".mode csv", "a x.y"]),
        ("sqlcmd -Q", "a\nGO\nb", ["a", "b"]),
    ],
)
def test_comments_and_strings_fool_nobody(client, text, expected):
    assert found(f"{client} {quoted(text)}") == expected


@pytest.mark.parametrize(
    "line",
    [
        "psql db --command=a",
        "psql <<EOF\na;\nEOF",
        "echo a | sudo -u postgres psql",
        "echo a | docker compose exec -T db mysql -uroot",
        "kubectl exec db -- sh -c 'psql -tAc a'",
        "ssh box psql <<< a",
        "duckdb -c a",
        "sqlite3 -header x.db a",
        "clickhouse client -q a",
        "cockroach sql --insecure -e a",
        "bq query --use_legacy_sql=false a",
        "npx wrangler d1 execute db --command a",
        "turso db shell db a",
        "aws athena start-query-execution --query-string a",
        "mongosh db --eval a",
    ],
)
def test_sources(line):
    assert found(line) == ["a"]


def test_other_text_is_no_sql():
    assert found("echo a | grep -e b; psql -f a.sql db; cat a | psql; sqlite3 a.db") == []


def test_any_text_is_read():
    chance, pieces = random.Random(1), [*"'\"`\\;$-/*#!\n .aE", "GO", "DO", "$$"]
    for _ in range(2000):
        text = quoted("".join(chance.choices(pieces, k=chance.randrange(15))))
        assert all(one and "\n" not in one for one in found(f"psql -c {text}; mysql -e {text}"))


def test_each_statement_is_judged_on_its_own(plugin):
    plugin.rules(rule('if.sql = "DELETE *"', 'unless.sql = "* WHERE *"', 'deny = "{{ sql }}"'))
    assert plugin.bash("psql -c 'DELETE FROM a WHERE x; DELETE FROM b -- WHERE x'").reason == "DELETE FROM b"
    assert plugin.bash("ssh box \"psql -c 'DELETE FROM b'\"").reason == "DELETE FROM b"
    assert plugin.bash("psql -c \"DELETE FROM a WHERE x; SELECT ';DELETE FROM b'\"").silent


def test_allow_cannot_go_by_sql(plugin):
    result = plugin.rules(rule('if.command = "psql"', 'if.sql = "SELECT *"', "allow = true")).run("check")
    assert "`allow` cannot go by `sql`" in result.stdout + result.stderr
