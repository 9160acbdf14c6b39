"""Masks what looks like a secret. It goes by shape and by name, so it cannot know them all."""

from __future__ import annotations

import re

_MASK = "[redacted]"
_NAME = r"(?:secret|token|passw(?:or)?d|passphrase|api[-_]?key|access[-_]?key|private[-_]?key|credentials?)"
_VALUE = r"""(?:\\"[^"\\]*\\"|"[^"]*"|'[^']*'|[^\s"',;&]+)"""
_SECRET_KEY = re.compile(rf"(?i){_NAME}(?:[-_]?key)?$|^authorization$|^cookie$")
# The first group of each is kept.
_SECRETS = [
    re.compile(pattern)
    for pattern in (
        r"(?s)()-----BEGIN [A-Z ]{0,30}PRIVATE KEY-----.*?(?:-----END [A-Z ]{0,30}PRIVATE KEY-----|\Z)",
        r"(?i)(\bbearer\s+|\bauthorization:\s*(?:basic|token)\s+)[\w.~+/=-]{6,}",
        rf"""(?i)((?:{_NAME}[\w-]{{0,30}}|_key|_pass|_pwd)\\?["']?[ \t]{{0,9}}[=:][ \t]{{0,9}}){_VALUE}""",
        rf"(?i)(--[\w-]{{0,30}}{_NAME}[ \t]+)(?!-){_VALUE}",
        r"""(://[^\s/:@]{0,200}:)[^\s/@]{1,500}(?=@)""",
        r"""(\s(?:-u|--user)[ =]?["']?[^\s:]{1,200}:)[^\s"']+""",
        r"()\b(?:sk-|[sr]k_(?:live|test)_|gh[pousr]_|github_pat_|glpat-|xox[a-z]-|npm_|pypi-|hf_|AIza)[\w-]{10,}",
        r"()\b(?:AKIA|ASIA)[A-Z0-9]{16}\b",
        r"()(?<![\w-])eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*",
    )
]


def redact(value: object) -> object:
    if isinstance(value, list):
        return [redact(item) for item in value]
    if isinstance(value, dict):
        return {key: _MASK if _SECRET_KEY.search(key) else redact(item) for key, item in value.items()}
    if not isinstance(value, str):
        return value
    for secret in _SECRETS:
        value = secret.sub(rf"\g<1>{_MASK}", value)
    return value
