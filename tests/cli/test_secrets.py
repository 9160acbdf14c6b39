"""Every secret here is drawn at run time, and opens nothing."""

import json
import random
import string

import pytest

from tests.cli.test_pack import CORE, GUARD, pack, refusal


def made_up(length, letters=string.ascii_letters + string.digits):
    return "".join(random.Random(length).choices(letters, k=length))


def key(label):
    return f"-----BEGIN {label}-----\n\n{made_up(64)}\n-----END {label}-----\n"


TOKEN = "ghp" + "_" + made_up(36)
PASSWORD = made_up(22)
PRIVATE = "PRIVATE" + " KEY"
BY_NAME = [
    *("secrets.toml", ".streamlit/secrets.toml", "a/.docker/config.json", "kubeconfig", "Secrets.YAML"),
    *("terraform.tfstate", "terraform.tfstate.backup", "prod.tfvars", "a/.config/gh/hosts.yml", "a.key"),
    *(".cargo/credentials.toml", ".npmrc", ".envrc", "prod.env", ".bash_history"),
]
LEAKS = {
    "token.sh": f"curl -H 'X: {TOKEN}'",
    "aws.md": "AKIA" + made_up(16, string.ascii_uppercase + "234567"),
    "account.json": json.dumps({"private_key": key(PRIVATE)}),
    "code.py": f'API_KEY = "{PASSWORD}"',
    "code.go": f'dbPassword := "{PASSWORD}"',
    "ci.yaml": f"  SERVICE_KEY: {made_up(32, string.hexdigits[:16])}",
    "docker.json": f'"auth": "{PASSWORD}"',
    "url.toml": f'db = "postgres://app:{PASSWORD}@db/app"',
    "header.txt": f"Authorization: Bearer {PASSWORD}",
    "login.sh": f"docker login -u me -p {PASSWORD}",
    "a/.mcp.json": '"DB_PASSWORD": "plainwords"',
    "b/.mcp.json": f'"args": ["--api-key", "{PASSWORD}"]',
    "c/.mcp.json": '"url": "mysql://app:plainwords@db"',
    "d/.mcp.json": f'"A_TOKEN": "${{A:-{PASSWORD}}}"',
    "e/.mcp.json": f'"url": "https://mcp.host.test/api/s/{made_up(40)}/mcp"',
    "default.sh": f'curl -d "${{API_TOKEN:-{PASSWORD}}}"',
    "Dockerfile": f"ENV API_TOKEN {PASSWORD}",
    "pod.json": json.dumps({"name": "DB_PASSWORD", "value": PASSWORD}),
    "maven.xml": f"<password>{PASSWORD}</password>",
    ".env.example": f"GITHUB_TOKEN={TOKEN}",
}
HARMLESS = [
    *("${GITHUB_TOKEN}", "$TOKEN", "${user_config.token}", "<your token>", "YOUR_API_KEY", "your-key-here"),
    *("ghp_" + "x" * 36, "sk-...", "", "changeme", "op://vault/item/field", "~/.config/key.json", "{{ x }}"),
    *("${A:-}", "${A:-$B}", "${A:-your-token}"),
    "AKIA" + "IOSFODNN7" + "EXAMPLE",
]


def test_secret_files_are_left_out(plugin):
    for name in BY_NAME:
        plugin.write(name, "x")
    plugin.write("backup.asc", key(f"PGP {PRIVATE} BLOCK"))
    plugin.write("tls.pem", key(f"EC {PRIVATE}"))
    public = ["root.pem", "secrets.example.toml", "skills/kubeconfig/SKILL.md", "skills/credentials/SKILL.md"]
    for name in public:
        plugin.write(name, key("CERTIFICATE"))
    report = pack(plugin.rules(GUARD))
    assert report["files"] == sorted([*CORE, *public])
    assert report["left_out"].keys() == {*BY_NAME, "backup.asc", "tls.pem"}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_secret_inside_a_file_stops_it_and_is_not_shown(plugin, encoding):
    for name, line in LEAKS.items():
        plugin.write(name, f"é\r\n\r\n{line}\r\n".encode(encoding))
    said = refusal(plugin.rules(GUARD))
    assert [name for name in LEAKS if f"  {name}:3: " not in said] == []
    assert not any(secret in said for secret in (TOKEN, PASSWORD, "plainwords"))


def test_files_that_are_forced_in_and_the_end_of_a_large_one_are_searched(plugin):
    plugin.write(".gitignore", "hooks.json\n")
    plugin.write("hooks/hooks.json", json.dumps({"description": TOKEN, "hooks": {}}, indent=1))
    plugin.write("data.bin", bytes(2 << 20) + TOKEN.encode())
    said = refusal(plugin.rules(f"# {TOKEN}\n"), "--bump", "patch")
    assert "  data.bin:1: a token\n  hooks/hooks.json:2: a token\n  rules.toml:1: a token\n" in said
    assert '"0.1.0"' in (plugin.root / CORE[0]).read_text()


def test_placeholders_and_code_pass(plugin):
    env = {f"S{at}_TOKEN": value for at, value in enumerate(HARMLESS)}
    plugin.write(".mcp.json", json.dumps({"env": {**env, "TOKEN_TYPE": "personal", "MAX_TOKENS": "200000"}}))
    code = ["token = read_token2(path)", "password = self.db1.password", f"cache_key = '{PASSWORD}'"]
    plugin.write(
        "a.py", "\n".join([*code, f"if '-----BEGIN {PRIVATE}-----' in text:", "css = 'sk-fading-circle-dot'"])
    )
    assert pack(plugin.rules(GUARD))["left_out"] == {}


def test_an_author_vouches_for_the_named_files_alone(plugin):
    vouched = {"secrets.toml": "x", "t/a.py": TOKEN, "t/tls": key(PRIVATE), ".aws/config": "x"}
    for name, text in {**vouched, ".aws/other": "x"}.items():
        plugin.write(name, text)
    plugin.rules(f"not_secret = {json.dumps([*vouched, 't'])}\n{GUARD}")
    assert pack(plugin, "-o", "a.zip")["files"] == sorted([*CORE, *vouched])
    plugin.write("t/b.py", TOKEN)
    assert "t/b.py:1" in refusal(plugin)


MASKED = [
    *(
        "docker login -u me -p @ r.example",
        "docker login --password=@",
        "az login -u me -p @",
        "sshpass -p @ ssh",
    ),
    *(
        "redis-cli -h db -a @ ping",
        "redis-cli --pass @",
        "mongosh -u me -p @",
        "sqlcmd -U sa -P @",
        "mysql -p@",
    ),
    *("aws configure set aws_secret_access_key @", "aws configure set profile.a.aws_session_token @"),
    *(
        "npm config set //r.example/:_authToken @",
        "git config set github.token @",
        "gh secret set A --body @",
    ),
    *("ldapsearch -x -w @", "unzip -P @ a.zip", "7z x -p@ a.7z", "openssl enc -pass pass:@", "vault login @"),
    *("keytool -list -storepass @", "htpasswd -bc file me @", "echo @ | docker login --password-stdin"),
    *(
        "curl -H 'Authorization: @' x",
        "curl -H 'X-Api-Key: @' x",
        "curl 'https://x/?key=@&a=1'",
        "curl -b @ x",
    ),
    *("twine upload -u a -p @ d", "http -a me:@ h", "redis-cli AUTH @", "sudo -S ls <<< @"),
    "- name: DB_PASSWORD\n  value: @",
    'psql -c "ALTER USER a PASSWORD @"',
]
UNTOUCHED = [
    "docker run -p 80:80 web",
    "mkdir -p a",
    "docker login r; ls -a b",
    "git log -p x",
    "set -e",
    "curl https://x/ -a b:c",
]


def test_redact(plugin):
    plugin.rules('[[rule]]\non = "PreToolUse"\ncontext = "{{ command | redact }}"')

    def redacted(line):
        return plugin.bash(line).context

    for line in MASKED:
        secret = "'plain words'" if "ALTER" in line else "plainwords"
        assert redacted(line.replace("@", secret)) == line.replace("@", "[redacted]")
    assert [redacted(line) for line in UNTOUCHED] == UNTOUCHED
    assert redacted("curl -H 'Cookie: a=b; sid=c' x") == "curl -H 'Cookie: [redacted]' x"
    assert redacted("redis-cli -a 'a b' ping") == "redis-cli -a [redacted] ping"
    assert redacted(key(f"PGP {PRIVATE} BLOCK")).strip() == "[redacted]"
