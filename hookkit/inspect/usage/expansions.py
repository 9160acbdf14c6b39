"""Tells a line whose variables, loops and substitutions are all there to see, and change nothing else.

The scanner takes every branch and follows what it can, which suits a refusal. An approval needs more: that
each variable is sure to hold what the scanner thinks, and that no expansion runs code or shows a secret.
"""

from __future__ import annotations

from hookkit.inspect.bash.line import STREAMS
from hookkit.inspect.bash.syntax import BashParser
from hookkit.inspect.bash.tree import Node, Script, Unreadable, Word
from hookkit.inspect.commands.command import Line
from hookkit.system import env

# These may be used without being set. The scanner knows the values of the first.
_KNOWN = ("HOME", "PWD", "CLAUDE_PROJECT_DIR")
_PUBLIC = (
    "? $ # OLDPWD PATH SHELL USER LOGNAME HOSTNAME LANG TERM TMPDIR EDITOR OSTYPE RANDOM VIRTUAL_ENV GOPATH"
)
# What bash or zsh makes of these changes how commands run, exported or not.
_SPECIAL = (
    "path cdpath fpath manpath mailpath module_path fignore psvar watch argv status prompt histchars "
    "options commands functions aliases galiases saliases builtins parameters modules nameddirs userdirs "
    "dirstack signals pipestatus reswords history termcap terminfo widgets keymaps jobstates jobtexts "
    "jobdirs PATH CDPATH FPATH IFS ENV HOME PWD OLDPWD SHELL USER USERNAME UID EUID GID EGID LANG TERM "
    "TMPDIR TMPPREFIX GLOBIGNORE GLOBSORT EXECIGNORE FIGNORE NULLCMD READNULLCMD RANDOM SRANDOM SECONDS "
    "LINENO OPTIND OPTARG COLUMNS LINES SHLVL TMOUT FUNCNEST ARGV0 STTY TIMEFMT PAGER EDITOR VISUAL "
    "KUBECONFIG POSIXLY_CORRECT PPID"
)
_SPECIAL_STARTS = ("_", "BASH", "ZSH", "zsh_", "dis_", "PS", "PROMPT", "HIST", "MAIL", "LC_", "LD_", "GIT_")
# These may be set for one command.
_STYLES = ("LANG", "LC_ALL", "LC_COLLATE", "LC_CTYPE", "TZ", "NO_COLOR", "FORCE_COLOR", "CLICOLOR", "COLUMNS")
_PAGERS = ("PAGER", "GIT_PAGER", "GH_PAGER", "AWS_PAGER", "SYSTEMD_PAGER")
# Each prints one name or none, whatever names follow. A name is no flag, and has no space or wildcard.
_NAMERS = (
    "git merge-base",
    "git rev-parse",
    "git rev-parse --short",
    "git rev-parse --abbrev-ref",
    "git branch --show-current",
    "git describe --tags --abbrev=0",
    "whoami",
    "nproc",
)
_IN_NAMES = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789/._-^~"
_ZSH_EXPANSIONS = ("$=", "$~", "$^", "$+")


def survey(line: Line) -> Survey:
    return line.once("survey", Survey, line)


class _Unclear(Exception):
    pass


def _require(holds: object) -> None:
    if not holds:
        raise _Unclear


class Survey:
    is_clear = True
    # Whether all that is known only at run time comes from `_NAMERS`.
    yields_only_names = True

    def __init__(self, line: Line) -> None:
        self._text = ""
        self._has_input = "<" in line.text
        try:
            # A script that is given to a shell sees none of the line's variables.
            for text in {line.text, *(command.span[0] for command in line.commands)}:
                self._text = text
                _require(not any(mark in self._text for mark in _ZSH_EXPANSIONS))
                _require(all(_is_name(after.partition("}")[0]) for after in self._text.split("${")[1:]))
                self._script(BashParser(self._text, 0).whole([]), set())
        except (_Unclear, Unreadable):
            self.is_clear = self.yields_only_names = False

    def _script(self, script: Script, outer: set[str]) -> set[str]:
        """`outer` are the variables that are sure to be set. Returns those that are if all goes well."""
        sure, chained, end = set(outer), set(outer), 0
        taken = set(outer)
        for stages, after_or in script:
            is_chained = bool(end) and stages[0].span[0][end : end + 2] == "&&"
            if not is_chained:
                chained = set(sure)
            assigned = [self._node(stage, chained) for stage in stages]
            if len(stages) == 1:
                _require(taken.isdisjoint(assigned[0]) and not (after_or and assigned[0]))
                taken |= assigned[0]
                chained |= assigned[0]
                sure |= set() if is_chained else assigned[0]
            end = stages[-1].span[2]
        return chained

    def _node(self, node: Node, known: set[str]) -> set[str]:
        """Returns the variables that it sets."""
        _require(node.kind in ("", "(", "{", "if", "while", "for", "case"))
        for word in [*node.words, *(redirection.word for redirection in node.redirections)]:
            self._word(word, known)
        for target in (one.word for one in node.redirections if ">" in one.operator):
            _require(isinstance(target, str) and not (self._has_input and target in STREAMS))
        if node.kind == "for":
            self.yields_only_names = False
            known = known | {self._new(node.words[0], known)}
        for number, body in enumerate(node.bodies):
            inner = self._script(body, known)
            if node.kind == "while" and not number:
                known = inner
        return set() if node.kind else self._simple(node, known)

    def _simple(self, node: Node, known: set[str]) -> set[str]:
        if not node.words:
            assigned: set[str] = set()
            for word in node.assignments:
                self._word(word, known | assigned)
                assigned.add(self._new(_start(word).partition("=")[0], known | assigned))
            return assigned
        program = node.words[0]
        _require(isinstance(program, str) or [(part.kind, part.text) for part in program] == [("text", "[")])
        for word in node.assignments:
            name, _, value = str(word).partition("=")
            is_style = name in _STYLES and not value.strip(_IN_NAMES) and ".." not in value
            _require(
                is_style or (name in _PAGERS and value in ("", "cat")) or (name, program) == ("IFS", "read")
            )
        if program != "read":
            return set()
        self.yields_only_names = False
        return {self._new(word, known) for word in node.words[1:] if word != "-r"}

    def _new(self, name: Word, known: set[str]) -> str:
        """A variable may be set once, if nothing but the line itself will look at it."""
        if not isinstance(name, str) or not _is_name(name) or name in known:
            raise _Unclear
        _require(name not in (*_SPECIAL.split(), *_KNOWN) and not name.startswith(_SPECIAL_STARTS))
        _require(env.get(name) is None and not name.lower().endswith("_proxy"))
        _require(name.islower() or f"${name}" in self._text or f"${{{name}" in self._text)
        return name

    def _word(self, word: Word, known: set[str]) -> None:
        if isinstance(word, str):
            return
        previous = ""
        for part in word:
            kind, text = part.kind, part.text
            if kind == "variable":
                _require(
                    not part.has_inner() and (text in known or text in _KNOWN or text in _PUBLIC.split())
                )
                self.yields_only_names &= text in known or text in _KNOWN
            elif kind in ("output", "<"):
                self._script(part.script or [], known)
                self._substitution(part.script or [], kind)
            else:
                _require(kind == "text" and not (previous == "variable" and text.startswith("[")))
                self.yields_only_names &= part.quoted or not ("~" in text[:1] or "=~" in text or "{" in text)
            previous = kind if kind != "text" or text else previous

    def _substitution(self, script: Script, kind: str) -> None:
        if kind != "output":
            return
        alone = script[0][0][0] if len(script) == 1 and len(script[0][0]) == 1 else Node("(", [], [])
        words = [word for word in alone.words if isinstance(word, str) and not alone.kind]
        is_literal = len(words) == len(alone.words)
        self.yields_only_names &= is_literal and _prints_a_name(words)
        if words[:1] == ["echo"]:  # Of these few the scanner tells the output, which must be exact.
            _require(
                is_literal
                and not alone.redirections
                and not any(word[:1] == "-" or "\\" in word for word in words)
            )
        elif words[:1] == ["pwd"]:
            _require(len(alone.words) == 1 and not alone.redirections)
        else:
            _require(
                words[:1] not in (["printf"], ["print"], ["tee"]) and words not in (["cat"], ["cat", "-"])
            )


def _start(word: Word) -> str:
    return word if isinstance(word, str) else word[0].text


def _is_name(text: str) -> bool:
    return text.isascii() and text.isidentifier()


def _prints_a_name(words: list[str]) -> bool:
    if words[:1] == ["date"]:
        return len(words) == 2 and words[1].startswith("+%") and not words[1][1:].strip("%YmdHMSFTs-_:")
    while words and " ".join(words) not in _NAMERS:
        if words[-1].startswith("-") or words[-1].strip(_IN_NAMES):
            return False
        words = words[:-1]
    return bool(words)
