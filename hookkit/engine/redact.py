"""Masks what looks like a secret. It goes by shape and by name, so it cannot know them all."""

from __future__ import annotations

from hookkit.lean import regex

TYPE_CHECKING = False
if TYPE_CHECKING:
    from re import Pattern

_MASK = "[redacted]"
_NAME = r"(?:secret|token|passw(?:or)?d|passphrase|api[-_]?key|access[-_]?key|private[-_]?key|credentials?)"
_VALUE = r"""(?:\\"[^"\\]*\\"|"[^"]*"|'[^']*'|[^\s"',;&]+)"""
_SECRET_KEY = rf"(?i){_NAME}(?:[-_]?key)?$|^authorization$|^cookie$"
# The first group of each is kept.
_SECRETS = (
    r"(?s)()-----BEGIN [A-Z ]{0,30}PRIVATE KEY-----.*?(?:-----END [A-Z ]{0,30}PRIVATE KEY-----|\Z)",
    r"(?i)(\bbearer\s+|\bauthorization:\s*(?:basic|token)\s+)[\w.~+/=-]{6,}",
    rf"""(?i)((?:{_NAME}[\w-]{{0,30}}|_key|_pass|_pwd)\\?["']?[ \t]{{0,9}}[=:][ \t]{{0,9}}){_VALUE}""",
    rf"(?i)(--[\w-]{{0,30}}{_NAME}[ \t]+)(?!-){_VALUE}",
    r"""(://[^\s/:@]{0,200}:)[^\s/@]{1,500}(?=@)""",
    r"""(\s(?:-u|--user)[ =]?["']?[^\s:]{1,200}:)[^\s"']+""",
    r"()\b(?:sk-|[sr]k_(?:live|test)_|gh[pousr]_|github_pat_|glpat-|xox[a-z]-|npm_|pypi-|hf_|AIza)[\w-]{10,}",
    r"""(\b(?:mysql\w{0,9}\b[^\n;|&]{0,200}? -p|sshpass +-p *|--from-literal[= ][\w.-]{1,99}=))[^\s"']+""",
    r"""(hooks\.slack\.com/services/|/api/webhooks/)[^\s"']+""",
    r"()\b(?:AKIA|ASIA)[A-Z0-9]{16}\b",
    r"()(?<![\w-])eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*",
)


def compiled() -> tuple[regex.Frozen, ...]:
    """For the compiler, which stores them in the plan so that a call need not import `re`."""
    return tuple(regex.freeze(pattern, False)[0] for pattern in (_SECRET_KEY, *_SECRETS))


def redact(value: object, patterns: tuple[regex.Frozen, ...]) -> object:
    return _masked(value, *map(regex.thaw, patterns))


def _masked(value: object, key: Pattern[str], *secrets: Pattern[str]) -> object:
    if isinstance(value, list):
        return [_masked(item, key, *secrets) for item in value]
    if isinstance(value, dict):
        return {
            name: _MASK if key.search(name) else _masked(item, key, *secrets) for name, item in value.items()
        }
    if not isinstance(value, str):
        return value
    for secret in secrets:
        value = secret.sub(lambda found: found[1] + _MASK, value)
    return value
