"""What a secret looks like in text, for `redact` and `pack`. presets/secrets.toml has the files' names."""

_NAME = (
    r"(?:secret|token|passw(?:or)?d|passphrase|credentials?"
    r"|(?:api|access|account|private|license|signing|encryption)[-_]?key)"
)
_SHORT_NAME = r"(?:_key|_pass|_pwd|_pat|_auth|\bauth|\bpwd|client-key-data|[?&](?:key|sig|signature))"
_IS = r"""\\?["']?[ \t]{0,9}(?::=|=>|[=:])[ \t]{0,9}"""
_VALUE = r"""(\\"[^"\\]*\\"|"[^"]*"|'[^']*'|[^\s"',;&]+)"""
_WORD = r"""(\\"[^"\\]*\\"|"[^"]*"|'[^']*'|[^\s"';&|]+)"""
_NEXT_ARGUMENT = r"""(?:[ \t]+|["'],\s{0,99}(?=["']))"""  # On a line, or in a list.
_ARGUMENTS = r"[^\n;|&]{0,300}?"
_SCHEME = r"(?:basic|token|bearer|bot|api-?key|negotiate)"
_JWT = r"(?<!-)eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*"
_KEY_LABEL = r"[A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?"
_PREFIXES = (
    r"sk-|[sr]k_(?:live|test)_|whsec_|gh[pousr]_|github_pat_|gl(?:pat|rt|dt)-|xox[a-z]-|xapp-|npm_|pypi-|hf_|AIza"
    r"|GOCSPX-|ya29\.|SG\.[\w-]{22}\.|dckr_pat_|do[opr]_v1_|shp(?:at|ss|ca)_|hv[sb]\.|lin_api_|ntn_|sntry[su]_"
    r"|sbp_|gsk_|xai-|pplx-|tvly-|figd_|ATATT|glsa_|tskey-|AGE-SECRET-KEY-"
)
# Programs, and the option after which each takes a password.
_PASSWORD_OPTIONS = {
    r"login|mongo\w{0,9}|sshpass|twine": r"-p[ =]*",
    r"(?:https?|xhs?)(?= )": r"(?:-a|--auth)[ =]+[^\s:]{1,99}:",
    r"mysql\w{0,9}|mariadb[\w-]{0,9}|7za?|(?:un)?rar": r"-p",
    r"(?:redis|valkey)-cli": r"(?:-a|(?i:auth)) +",
    r"sudo -S": r"<<< *",
    r"sqlcmd|bcp|(?:un)?zip|mosquitto_[ps]ub|ipmitool": r"-P *",
    r"ldap\w{1,9}|add-\w{1,9}-password": r"-w *",
    r"openssl": r"(?:-k +|-pass\w{0,3} +pass:)",
    r"keytool|jarsigner": r"-\w{3,9}pass +",
    r"curl": r"(?:-b|--cookie) +",
    r"gh secret set": r"(?:-b|--body)[ =]+",
    r"smbclient": r"-U *[^\s%]{1,99}%",
}
_AFTER_OPTION = "|".join(rf"(?:{name})\b{_ARGUMENTS} {option}" for name, option in _PASSWORD_OPTIONS.items())
_AFTER_WORDS = r"from-literal[= ][\w.-]{1,99}=|vault login +(?!-)|htpasswd -\w*b\w* \S+ \S+ "
_READS_ONE = r"(?:(?:password|token)-stdin|--with-token|sudo -S|chpasswd)"

FIELD_NAME = rf"(?i){_NAME}(?:[-_]?key)?$|^(?:proxy-)?authorization$|^(?:set-)?cookie$"

# In each pattern, the first group leads up to the secret and the second is the secret.
PRIVATE_KEY = (
    rf"(?s)()(-----BEGIN {_KEY_LABEL}-----.*?(?:-----END {_KEY_LABEL}-----|\Z)"
    r"|PuTTY-User-Key-File-\d: .*?(?:Private-MAC: \w+|\Z))"
)
# Known by their own shape.
TOKENS = (
    rf"()\b((?:{_PREFIXES})[\w-]{{10,}}|(?:AKIA|ASIA)[A-Z0-9]{{16}}\b|{_JWT})",
    r"""(hooks\.slack\.com/services/|/api/webhooks/|api\.telegram\.org/bot)([^\s"']+)""",
)
# Known by the name that they are given.
NAMED = (
    rf"""(?i)((?:{_NAME}[\w-]{{0,30}}|{_SHORT_NAME}){_IS}){_VALUE}""",
    rf"(?i)(--(?:[\w-]{{0,30}}{_NAME}(?:-key)?|pass){_NEXT_ARGUMENT})(?![\"']?-){_WORD}",
    rf"(?i)(\bset(?:x|env)? +(?:-[\w-]{{1,20}} +){{0,3}}\S{{0,99}}{_NAME}\S{{0,30}} +)(?!-){_WORD}",
    rf"(?m)(^ENV +\w{{0,99}}(?i:{_NAME}) +){_WORD}",
)
# Known by where they stand.
PLACED = (
    rf"""(?i)(\bbearer\s+|\bauthorization["']?: *["']?(?:{_SCHEME} +|(?!{_SCHEME} )))([\w.~+/=-]{{6,}})""",
    r"""(?i)(\bcookie["']?:[ \t]*["']?)([\w.-]{1,99}=(?:[^\n"'\\]|(?<==)"[^"\s]*")*)""",
    r"(://[^\s/:@]{0,200}:)([^\s/]{1,500})(?=@)",
    r"""(\s(?:-u|--user|--proxy-user)[ =]?["']?[^\s:]{1,200}:)([^\s"']+)""",
    rf"(\b(?:{_AFTER_OPTION}|{_AFTER_WORDS})){_WORD}",
    rf"(\b(?:echo|printf)(?: -n| '?%s'?)? +){_WORD}(?= *\|{_ARGUMENTS}{_READS_ONE})",
    rf"""(?i)({_NAME}["']?,?\s{{1,99}}["']?value{_IS}){_VALUE}""",  # A pair of a name and a value.
    rf"(?i)(<[\w.:-]{{0,30}}{_NAME}>\s{{0,99}})([^<\s]+)(?=\s*</)",
    r"(?i)(\b(?:identified by|password) +)('[^'\n]+')",
)
