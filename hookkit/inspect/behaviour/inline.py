"""The commands that inline code runs and the files that it touches, where it spells them out."""

from __future__ import annotations

from hookkit.inspect.behaviour import code_values
from hookkit.inspect.behaviour.code_values import Given, Value
from hookkit.inspect.behaviour.wrapping import Wrapping
from hookkit.inspect.commands import interpreters
from hookkit.inspect.commands.place import UNKNOWN

# What a function does, by the last part of its name.
_KINDS = {
    "line": "system popen getoutput getstatusoutput execSync shell_exec passthru",
    "words": "spawn spawnSync execFile execFileSync capture2 capture3 popen3",
    "subprocess": "run call check_call check_output Popen",
    "exec": "exec execvp execv execl execlp",
    "rm -rf": "rmtree rm_rf rm_r remove_tree remove_dir remove_entry remove_entry_secure rimraf rimrafSync "
    "removeSync emptyDirSync",
    "rm": "unlink unlinkSync rm rmSync rm_f rmdir rmdirSync remove delete",
    "mv": "rename renameSync move mv",
    "cp": "copy copy2 copyfile copyFile copyFileSync cp",
    "open": "open openSync fopen",
    "read": "read_text read_bytes readFile readFileSync createReadStream file_get_contents read readlines",
    "write": "write_text write_bytes writeFile writeFileSync appendFile appendFileSync createWriteStream "
    "file_put_contents write",
    "chdir": "chdir",
    "path": "Path PosixPath join resolve abspath realpath normpath absolute joinpath str expandvars",
    "expand": "expanduser expand_path",
    "home": "home homedir",
    "cwd": "cwd getcwd pwd",
    "getenv": "getenv get fetch",
    "same": "split strip",
    "format": "format",
}
_FUNCTIONS = {name: kind for kind, names in _KINDS.items() for name in names.split()}
# Other things have functions of these names too, so they count only after one of these owners.
_OWNERS = {
    **dict.fromkeys(("remove", "delete", "read", "readlines", "write"), ("os", "File", "IO", "Deno")),
    **dict.fromkeys(("rename", "move", "copy"), ("", "os", "shutil", "fs", "File", "FileUtils")),
    **dict.fromkeys(("get", "fetch"), ("environ", "ENV")),
    "join": ("path", "File", "_"),
}
_OF_VALUES = ("path", "expand", "home", "cwd", "getenv", "same", "format", "chdir")
# Code with none of these has no effect to find.
_SIGNS = ("`", "qx", "%x", "|", *(name for name, kind in _FUNCTIONS.items() if kind not in _OF_VALUES))


def follow(wrapping: Wrapping, code: str) -> None:
    if any(sign in code for sign in _SIGNS):
        language = wrapping.program.listed("language")[0]
        if not interpreters.given_code(wrapping.command):
            wrapping.shell.stdin = None  # The code has used it up.
        bare_calls = _FUNCTIONS if language in ("ruby", "perl") else {}
        code_values.Evaluation(language, _Effects(wrapping, code, language).call, bare_calls).run(code)


class _Effects:
    def __init__(self, wrapping: Wrapping, code: str, language: str) -> None:
        self._wrapping, self._shell, self._language = wrapping, wrapping.shell, language
        self._has_subprocess = "subprocess" in code
        # Python's `exec` runs Python, and a JavaScript regex has one too.
        self._has_exec = "child_process" in code or language not in ("python", "javascript")

    def call(self, name: str, given: Given) -> Value:
        owner, _, function = name.rpartition(".")
        kind = _FUNCTIONS.get(function)
        if not kind or (function in _OWNERS and owner.rpartition(".")[2] not in _OWNERS[function]):
            return UNKNOWN
        if kind in _OF_VALUES:
            return self._value(kind, function, given)
        if kind in ("open", "read", "write"):
            self._touch(kind, given)
        elif kind in ("line", "words", "subprocess", "exec"):
            self._start(kind, function, given)
        else:
            self._change(kind, given)
        return UNKNOWN

    def _value(self, kind: str, function: str, given: Given) -> Value:
        home, first = self._shell.line.home, given.text(0)
        if kind == "path":
            if function == "join" and (len(given.values) < 2 or isinstance(given.values[-1], list)):
                return UNKNOWN  # That of a list.
            path = "/".join(given.words()) or "."
            return path.replace("$HOME", home) if function == "expandvars" else path
        if kind == "expand":
            return home + first[1:] if (first + "/").startswith("~/") else first
        if kind == "format":
            start, *holes = first.split("{")
            return start + "".join(
                given.text(at) + hole.partition("}")[2] for at, hole in enumerate(holes, 1)
            )
        if kind == "chdir":
            self._shell.assign("PWD", [self._shell.place.path(first)])
        if kind == "getenv":
            return " ".join(self._shell.value(first))
        return {"home": home, "cwd": self._shell.place.folder, "same": first}.get(kind, UNKNOWN)

    def _touch(self, kind: str, given: Given) -> None:
        """As a redirection would, with no program that a command pattern could take for one that is run."""
        path, mode = given.text(0), code_values.as_text(given.named.get("mode", given.text(1)))
        if kind == "open" and self._language == "perl":  # `open F, ">path"` or `open F, ">", "path"`
            path = given.text(len(given.values) - 1).lstrip("+<> ")
            mode = "w" if ">" in mode[:2] else ""
        if path.strip(UNKNOWN + "/"):
            access = self._shell.command([])
            writes = kind == "write" or (
                kind == "open" and len(mode) < 4 and not set(mode).isdisjoint("wax+")
            )
            access.redirections, access.plain = ((path, writes),), False
            access.span = self._wrapping.command.span
            self._shell.start(access)

    def _change(self, kind: str, given: Given) -> None:
        words = ["rm", "-rf"] if kind == "rm" and "recursive" in given.named else kind.split()
        if words[0] != "rm":
            operands = [given.text(0), given.text(1)]
        elif self._language == "perl":
            operands = given.words()
        else:
            operands = code_values.Given(given.values[:1]).words()
        if any(operand == "/" or operand.strip(UNKNOWN + "/") for operand in operands):
            self._wrapping.run(words + ["./" + one if one.startswith("-") else one for one in operands])

    def _start(self, kind: str, function: str, given: Given) -> None:
        if (kind == "subprocess" and not self._has_subprocess) or (function == "exec" and not self._has_exec):
            return
        takes_words = kind == "words" or (self._language in ("ruby", "perl") and function != "popen")
        if kind == "exec" and function != "exec":
            words = given.words()[1:]  # The first is the file, and the rest start with its name.
        else:
            words = (given if takes_words else code_values.Given(given.values[:1])).words()
        if not words or words[0].startswith(UNKNOWN):
            return
        mark = len(self._shell.changes)
        for folder in (given.named[key] for key in ("cwd", "chdir") if key in given.named):
            self._shell.assign("PWD", [self._shell.place.path(code_values.as_text(folder))])
        self._wrapping.run_line_or_words(words)
        self._shell.undo(mark)
