"""Where a plugin's rules, hooks, servers and skills name its own files."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from hookkit.authoring import loading
from hookkit.compiler.rules import Ruleset
from hookkit.hosts.claude.wiring import layout
from hookkit.hosts.site import Site
from hookkit.system import disk, files, json
from hookkit.system.portable import glob, os

_CONFIGS = ("hooks/*.json", layout.MANIFEST, ".mcp.json", ".lsp.json", "monitors/*.json")
_PROSE = ("SKILL.md", "skills/**/SKILL.md", "commands/**/*.md", "agents/**/*.md")
_PLUGIN = r"""(?:\{\{\s*(?:plugin|env\.CLAUDE_PLUGIN_ROOT)\s*\}\}|\$\{?CLAUDE_PLUGIN_ROOT\}?)"?/"""
_AFTER_CD = (
    r"""\bcd +["']?\$\{?CLAUDE_PLUGIN_ROOT\}?/?["']? *(?:&&|;) *"""
    r"(?:[\w.-]+ +(?:-\S+ +)*)?(?=[\w.][\w./-]*\.\w)"
)
_PROJECT = r"""(?:\{\{\s*project\s*\}\}|\$\{?CLAUDE_PROJECT_DIR\}?)"?/"""
_SKILL = r"""(?:\$\{?CLAUDE_SKILL_DIR\}?"?/|\]\((?![\w+.-]+:|[/#~]|(?:\.\./){3}))"""
_SKILL_SCRIPT = r"(?<![\w/.}-])(?:\./)?(?=scripts/)"
_RELATIVE_SCRIPT = r"^(?=[\w.][^\s:=]*/)(?!(?:\./)?(?:node_modules|\.?venv)/)"
_SCRIPT = r"\.(?:(?:ba|z|fi)?sh|py|[cm]?[jt]s|rb|pl|php|lua|awk|jq|ps1|cmd|bat|jar|swift)$"
_BEFORE_PROGRAM = r"""(?:^|[;&|(])\s*["']?$"""
_BEFORE_SCRIPT = r"""(?:\b(?:(?:ba|z)?sh|python[\d.]*|node|bun|ruby|perl|exec)(?: -\w+)* +|!`)["']?$"""
_VARYING = r"[{}$*?<>\[]|\.\.\.|…|path/to/"


class Mention(NamedTuple):
    name: str
    is_program: bool
    file: str
    line: int


class _Text(NamedTuple):
    """`is_command` if its first word is run. What is not `required` counts only if it is there."""

    text: str
    is_command: bool = False
    required: bool = True
    before: str = ""


def find(site: Site, ruleset: Ruleset) -> Iterator[Mention]:
    root = site.top
    starts = {_PLUGIN: os.path.dirname(site.rules) if site.scope else root}
    if site.scope in ("project", "local"):
        starts[_PROJECT] = root
    for rule in ruleset.rules:
        if rule.written.preset:
            continue
        for key, value in rule.table.items():
            for text in _rule_texts(key, value):
                own = {**starts, _RELATIVE_SCRIPT: root} if _PROJECT in starts and text.required else starts
                for name, is_program in _names(text, own, root):
                    at = (rule.location / key).warning("")
                    yield Mention(name, is_program, loading.shown(at.file, ruleset), at.line)
    if not site.scope:
        yield from _in_configs(root)
        yield from _in_prose(root)


def _rule_texts(key: str, value: object) -> Iterator[_Text]:
    if key == "run" and isinstance(value, list):
        for at, word in enumerate(map(str, value)):
            # An argument is one word, whatever spaces it holds. It is a line only after `-c`.
            before = " ".join(map(str, value[:at]))
            is_line = bool(re.search(r"sh -\w*c$", before))
            yield _Text(word, is_line or not at, before="" if is_line else f'{before} "')
    elif isinstance(value, dict) and key not in ("if", "unless", "log"):
        for inner in value.items():
            yield from _rule_texts(*inner)
    elif isinstance(value, str):
        yield _Text(value, required=False)


def _config_texts(key: str, value: object) -> Iterator[_Text]:
    if isinstance(value, dict):
        for inner in value.items():
            yield from _config_texts(*inner)
    elif isinstance(value, list):
        for item in value:
            yield from _config_texts(key, item)
    elif isinstance(value, str):
        yield _Text(value, key == "command", key != "description", before='"' if key == "args" else "")


def _read(root: str, wildcards: tuple[str, ...]) -> Iterator[tuple[str, str]]:
    for wildcard in wildcards:
        for path in sorted(glob.glob(f"{glob.escape(root)}/{wildcard}", recursive=True)):
            if os.path.isfile(path):
                yield path, files.read(path).decode("utf-8-sig", "replace")


def _in_configs(root: str) -> Iterator[Mention]:
    for path, content in _read(root, _CONFIGS):
        try:
            data = json.from_file(content.encode())
        except ValueError:
            continue  # The host cannot run what it cannot read.
        for text in _config_texts("", data):
            for name, is_program in _names(text, {_PLUGIN: root, _AFTER_CD: root}, root):
                line = content.count("\n", 0, max(content.find(name), 0)) + 1
                yield Mention(name, is_program, disk.shown(path), line)


def _in_prose(root: str) -> Iterator[Mention]:
    for path, content in _read(root, _PROSE):
        folder, starts = os.path.dirname(path), {_PLUGIN: root}
        if path.endswith("/SKILL.md"):
            starts[_SKILL] = folder
            if os.path.isdir(folder + "/scripts"):  # Otherwise they are the project's.
                starts[_SKILL_SCRIPT] = folder
        for number, line in enumerate(content.splitlines(), 1):
            for name, _ in _names(_Text(line), starts, root):
                yield Mention(name, False, disk.shown(path), number)


def _names(text: _Text, starts: dict[str, str], root: str) -> Iterator[tuple[str, bool]]:
    """Each file that is there or that must be, and whether it is run as a program."""
    for start, folder in starts.items():
        for found in re.finditer(start + r"""(?=([^"'`\\\n]+))""", text.text):
            before = text.before + text.text[: found.start()]
            is_program = text.is_command and bool(re.search(_BEFORE_PROGRAM, before))
            # A name may hold a space, or have arguments or a full stop after it.
            readings = [found[1][: end.start()] for end in re.finditer(r"[.:,!]*(?:[\s;&|)#]|$)", found[1])]
            name = next((one for one in readings if one and os.path.isfile(f"{folder}/{one}")), "")
            if not name and text.required and not re.search(r""">\s*["']?$""", before):
                is_quoted = before.endswith(('"', "'")) and '"' not in found[0]
                is_run = is_program or bool(re.search(_BEFORE_SCRIPT, before))
                if is_run or start != _SKILL_SCRIPT:  # Prose may speak of anyone's scripts/.
                    name = _needed(readings if is_quoted else readings[:1], is_run)
            if not name and readings[0] and start == _PLUGIN and os.path.isdir(f"{folder}/{readings[0]}"):
                name = readings[0]
            name = name and os.path.relpath(f"{folder}/{name}", root)
            if name and name != "hooks/hookkit":
                yield name, is_program


def _needed(readings: list[str], is_run: bool) -> str:
    """Which reading names a script. Any other missing file may be one that the plugin writes."""
    name = next((one for one in readings if re.search(_SCRIPT, one)), readings[0] if is_run else "")
    return "" if re.search(_VARYING, name) else name
