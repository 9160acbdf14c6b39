"""Which of a command's flags write a file, run a program, or point at other configuration or a server."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Optional

from hookkit.inspect import wildcard
from hookkit.inspect.programs import options, table
from hookkit.inspect.programs.options import ParsedArguments
from hookkit.inspect.programs.program import Program

# A flag's name, its value if it may have one, and the word that it is in.
Given = tuple[str, Optional[str], str]

_NOWHERE = ("-", "/dev/null", "/dev/stdout", "/dev/stderr")


# A flag is risky if its name has one of these anywhere, as `--kubeconfig` and `--toolexec` do,
_STEMS = (
    "output outfile outdir outpath logfile write save export dump report junit inplace overwrite snapshot "
    "exec eval command program script plugin extension loader require import preload hook editor pager "
    "browser shell helper wrapper runner launcher interpreter compiler linker entrypoint uploadpack "
    "receivepack config settings profile manifest rcfile makefile justfile defaults credential certificate "
    "kubeconfig userconfig globalconfig directory chdir workdir rootdir server host endpoint registry proxy "
    "remote cluster context socket address mirror gateway backend destination javaagent agentlib classpath"
)
# or is made with one of these, as `--log-file` and `--baseUrl` are. Either may be cut short at the end.
_WORDS = (
    "out dest file dir path folder cwd root home prefix cache log into fix update edit emit cmd cmds "
    "tool bin driver rsh ssh load setup conf cfg rc ini env project url uri addr port api index "
    "token user username password cert cacert insecure tls connect dsn database db "
    "install generate upload publish"
)
# Endings that a one-word name may have: `--modfile`, `--vettool`.
_ENDINGS = ("file", "files", "dir", "dirs", "path", "paths", "url", "cmd", "tool", "rc", "conf")
# A name that starts or ends with one of these only chooses how, or whether, something is done.
_HARMLESS_FIRST = ("no", "skip", "disable", "without", "show", "list", "exclude", "ignore")
_HARMLESS_LAST = ("format", "level", "style", "timeout", "version", "width", "pattern", "patterns")
_HARMLESS_NAMES = "global outputonfailure description files"
# Words in their own right, and not one of the above cut short.
_WHOLE_WORDS = "run help link page wrap back end use add default work make over just to compile ext"
# A value that ends so is code to load, as in `--format ./a.js`.
_CODE = (".js", ".cjs", ".mjs", ".ts", ".py", ".rb", ".php", ".sh", ".jar", ".so", ".dylib", ".dll")
# For a program with no row: the letters that are risky by custom, and those that are so with a value.
_LETTERS = "oOwi"
_LETTERS_WITH_VALUE = "cCefH"
# These are one flag, and not a run of letters.
_SPELT_OUT = ("-verbose", "-version", "-help", "-quiet", "-json", "-check")


def rated(arguments: ParsedArguments) -> Program:
    """The rows of the program and its subcommands as one. Only those that say what is risky count."""
    path = [arguments.key.partition(" ")[0], *arguments.operands[:2]]
    programs = [table.program(" ".join(path[: end + 1])) for end in range(len(path))]
    rows = [one.row for one in programs if one.has("risky", "vetted", "data", "overrides") or "!-" in one.row]
    return Program(" ".join(rows))


def risky_flags(arguments: ParsedArguments, words: list[str], end: int) -> Iterator[Given]:
    """The risky flags among `words[:end]`, with those that the program hands on to another."""
    row = rated(arguments)
    own_end = _handed_on_from(arguments, row, end)
    for name, value, kind, at in arguments.flags:
        is_own = at < own_end and name != "--"
        if not is_own or _is_misreading(name, words[at], arguments, row):
            continue
        if _is_risky(name, value, kind, arguments, row):
            yield name, value, words[at]
    if rest := [word for word in words[own_end:end] if word != "--"]:
        rest.insert(0, "")
        yield from risky_flags(options.ParsedArguments("", rest), rest, len(rest))


def _handed_on_from(arguments: ParsedArguments, row: Program, end: int) -> int:
    """Where the words of a script or an inner program start, as in `npm test -- --config x`."""
    starts = [end]
    if not row.has("data", "vetted"):
        starts += (at for name, _, _, at in arguments.flags if name == "--")
    if arguments.program.has("first"):
        starts += [at for at in arguments.positions[arguments.levels :] if at not in arguments.doubtful][:1]
    return min(starts)


def _is_misreading(name: str, word: str, arguments: ParsedArguments, row: Program) -> bool:
    """`-abc` is read both as one flag and as three. This rules out the reading that is plainly wrong."""
    if word.startswith("--") or arguments.program.has("long"):
        return False
    if len(name) > 2:
        return bool(arguments.program.flags.get(word[:2])) or len(set(name[1:])) == 1
    return word in _SPELT_OUT and not row.row


def _is_risky(name: str, value: str | None, kind: str, arguments: ParsedArguments, row: Program) -> bool:
    if name in ("-R", "--repo") and kind and _is_on_another_host(value or ""):
        return True
    if (harmless := row.settings.get("!" + name)) is not None:
        choices = map(wildcard.parse, harmless)
        return bool(harmless) and not any(wildcard.matches(choice, value or "") for choice in choices)
    if kind == ">" and value in _NOWHERE:
        return False
    if any(_is_spelling(name, flag) for flag in _listed(arguments, row)):
        return True
    if row.has("vetted"):
        return False
    is_known = bool(arguments.program.flags.get(name))
    if value and not is_known and _is_server(value):
        return True
    if len(name) != 2:
        is_its_value = bool(kind) or name.endswith(("format", "formatter"))
        return _sounds_risky(name) or (is_its_value and not is_known and _loads_code(name, value or ""))
    if row.row:
        return False
    has_value = value is not None and not value.startswith("-")
    return name[1] in _LETTERS or (has_value and name[1] in _LETTERS_WITH_VALUE)


def _is_server(value: str) -> bool:
    scheme, is_url, _ = value.partition("://")
    return bool(is_url) and scheme.isalnum() and scheme not in ("s3", "gs")  # These two name files.


def _is_on_another_host(repository: str) -> bool:
    """`HOST/OWNER/NAME`, or an address."""
    return ":" in repository or (repository.count("/") > 1 and not repository.startswith("github.com/"))


def _loads_code(name: str, value: str) -> bool:
    chooses_files = not {*_HARMLESS_FIRST, "include", "only"}.isdisjoint(_parts(name)[:1]) or "*" in value
    return not chooses_files and value.endswith(_CODE)


def _listed(arguments: ParsedArguments, row: Program) -> Iterator[str]:
    """The flags that are risky by what the rows say of them."""
    program = arguments.program
    yield from row.listed("risky")
    yield from (flag for flag, kind in program.flags.items() if kind in (">", "@"))
    yield from set(program.listed("code")) - {"-m"}  # A module is judged as a command of its own.
    yield from arguments.file_row().listed("write")


def _is_spelling(name: str, flag: str) -> bool:
    """Whether `name` is `flag`, or a long one cut short or given with the other number of dashes."""
    if len(name) == 2 or len(flag) == 2:  # A capital takes a setting: `-Dname=value`.
        return name == flag or (flag[1:].isupper() and name.startswith(flag))
    given, full = name.lstrip("-"), flag.lstrip("-")
    return full.startswith(given) if name.startswith("--") else full == given


def _sounds_risky(name: str) -> bool:
    parts = _parts(name)
    whole = "".join(parts)
    if not parts or whole in _HARMLESS_NAMES.split():
        return False
    if len(parts) > 1 and (parts[0] in _HARMLESS_FIRST or parts[-1] in _HARMLESS_LAST):
        return False
    stems, words = _STEMS.split(), _WORDS.split()
    if any(stem in whole for stem in stems) or not set(words).isdisjoint(parts):
        return True
    if whole.endswith(_ENDINGS):
        return True
    if parts[-1] in _WHOLE_WORDS.split():
        return False
    may_be_shortened = name.startswith("--") or len(whole) > 2
    return may_be_shortened and any(word.startswith((whole, parts[-1])) for word in stems + words)


def _parts(name: str) -> list[str]:
    """The words of `--log-file`, `--log_file`, `--log.file` or `--logFile`."""
    spaced = []
    for last, this in zip(" " + name, name):
        if this.isupper() and last.islower():
            spaced.append(" ")
        spaced.append(this if this.isalnum() else " ")
    return "".join(spaced).lower().split()
