"""Finds the commands that a PowerShell line runs, by walking its tree as PowerShell would."""

from __future__ import annotations

from collections.abc import Mapping

from hookkit.inspect.bash import flow
from hookkit.inspect.bash import line as bash
from hookkit.inspect.bash.tree import Unreadable, deeper
from hookkit.inspect.behaviour import wrappers
from hookkit.inspect.commands import windows_paths
from hookkit.inspect.commands.command import Command, Line, Pipe
from hookkit.inspect.commands.place import UNKNOWN
from hookkit.inspect.commands.shell import EXPORTS, Shell
from hookkit.inspect.powershell import actions, functions, launchers, values
from hookkit.inspect.powershell.commands import Cmdlet
from hookkit.inspect.powershell.syntax import Parser
from hookkit.inspect.powershell.tokens import Node
from hookkit.inspect.powershell.walker import Files, Span, Walker
from hookkit.inspect.programs.cmdlets import Argument, Signature, as_words, has_row

# A verb of PowerShell's tells a cmdlet from a program such as `docker-compose`.
_VERBS = (
    "add clear compare connect convert convertfrom convertto copy disable disconnect dismount enable enter "
    "export find format get grant group import initialize install invoke measure mount move new out publish "
    "read receive register remove rename repair reset resolve restart restore resume revoke save select send "
    "set show start stop suspend test unblock uninstall unregister update wait write"
)


# With one of these, `curl` and `wget` are Windows PowerShell's aliases and not the programs.
_WEB_PARAMETERS = ("-uri", "-outfile", "-usebasicparsing", "-useb", "-method", "-headers", "-body", "-infile")


def scan(text: str, cwd: str, home: str, project: str, given: Mapping[str, str] | None = None) -> Line:
    """`given` are the variables that the host sets."""
    bash.make_room()
    known = {**(given or {}), "PWD": cwd, "HOME": home}
    shell = PowerShell(Line(text, home, project), {name: [value] for name, value in known.items()})
    shell.read_powershell(text)
    return shell.line


def launch(outer: Shell, command: Command) -> None:
    """Follow `pwsh`, `powershell` or `cmd` from a line of any shell."""
    shell = PowerShell(outer.line, {})
    shell.take_over(outer)
    launchers.follow(shell, command)
    outer.spare = shell.spare


class PowerShell(Walker):
    def read(self, text: str) -> None:
        shell = bash.Bash(self.line, self.place.folder, {}, launch)
        shell.take_over(self)
        shell.read(text)
        flow.call_the_rest(shell)
        self.spare = shell.spare

    def launch(self, command: Command) -> None:
        launch(self, command)

    def start(self, command: Command) -> None:
        self.line.commands.append(command)
        if not isinstance(command, Cmdlet):
            self.depth = deeper(self.depth)
            wrappers.follow(self, command)
            self.depth -= 1

    def read_powershell(self, text: str) -> None:
        script: list[Node] = []
        is_readable = self.spend(len(text) if self.depth else 0)
        self.depth = deeper(self.depth)
        try:
            Parser(text if is_readable else "", self.depth).statements(script)
        except Unreadable:
            is_readable = False
        self.statements(script)
        self.depth -= 1
        if not is_readable:
            self.give_up(text)

    def statements(self, script: list[Node]) -> list[str]:
        output = []
        for pipeline in script:
            mark = len(self.changes)
            output += self.pipeline(pipeline.parts)
            if pipeline.text == "||":
                self.doubt(mark)
        return output

    def group(self, node: Node) -> list[str]:
        outer, self.piped = self.piped, None
        output = self.statements(node.parts)
        self.piped = outer
        return output

    def pipeline(self, stages: list[Node]) -> list[str]:
        commands, outer = self.line.commands, (self.stdin, self.pipe, self.piped)
        feeding, output = None, [UNKNOWN]
        for stage in stages:
            start = len(commands)
            self.pipe = outer[1] if stage is stages[-1] else Pipe(None)
            output = self._command(stage) if stage.kind == "command" else self._other(stage)
            self.piped, self.stdin = output, "\n".join(output)
            if feeding:
                feeding.readers, feeding.onward = commands[start:], self.pipe
            feeding = self.pipe
        self.stdin, self.pipe, self.piped = outer
        return output

    def _other(self, stage: Node) -> list[str]:
        output = self.evaluate(stage)
        is_literal = stage.kind == "expression" and UNKNOWN not in "".join(output)
        if stage.redirections or not (is_literal or (stage.kind, stage.text) == ("control", "if")):
            self.record_opaque(stage.span, self.redirected(stage))
        return output

    def evaluate(self, node: Node) -> list[str]:
        if node.kind == "text":
            return [node.text]
        return values.of(self, node)

    def redirected(self, node: Node) -> Files:
        targets = [word for target in node.redirections for word in self.evaluate(target)]
        return [(self.path(word), True) for word in targets if windows_paths.is_file(word)]

    def _command(self, node: Node) -> list[str]:
        head, *rest = node.parts
        outer, source = self.pipe, Pipe(None)
        self.pipe = source
        # A block that is called at once is all there to see.
        name = "" if head.kind == "block" else " ".join(self.evaluate(head))
        name = self.variables.get("alias " + name.lower(), [name])[0]
        bare = name.rpartition("\\")[2] if name.lower().startswith("microsoft.powershell.") else name
        flags = {part.text.lower() for part in rest if part.kind == "parameter"}
        if bare.lower() in ("curl", "wget") and not flags.isdisjoint(_WEB_PARAMETERS):
            bare = "Invoke-WebRequest"
        verb, dash, noun = bare.lower().partition("-")
        is_cmdlet = has_row(bare) or bool(dash and noun.isalnum() and verb in _VERBS.split())
        arguments = []
        machine = self.machine
        for part in rest:
            if part.kind == "block" and _is_remote(bare, flags):
                self.machine = "remote"
            # A block's output goes on down the pipeline, and it reads what its command is fed.
            self.pipe = outer if part.kind == "block" else source
            arguments += self._arguments(part, is_cmdlet)
            self.machine = machine
        self.pipe = outer
        files = self.redirected(node)
        if called := head if head.kind == "block" else self.definitions.get(name.lower()):
            functions.call(self, called, arguments)
        if is_cmdlet:
            return self.cmdlet(bare, arguments, node.span, files, source)
        words = [word for argument in arguments for word in as_words(*argument)]
        command = self.command([name, *words] if name else [])
        command.sources = (source,)
        self.record(command, node.span, files)
        return [UNKNOWN]

    def _arguments(self, node: Node, is_cmdlet: bool) -> list[Argument]:
        if node.kind == "parameter":
            return [(node.text, self.evaluate(node.parts[0]) if node.parts else None)]
        if node.kind == "splat":
            return values.splatted(self, node.text)
        found = self.evaluate(node)
        return [("", [",".join(found)] if node.kind == "list" and node.text and not is_cmdlet else found)]

    def cmdlet(
        self, name: str, arguments: list[Argument], span: Span, files: Files, source: Pipe
    ) -> list[str]:
        signature = Signature(name)
        bound = signature.bind(arguments)
        actions.settle_paths(self, signature, bound, arguments)
        command = Cmdlet(self.line, signature, bound, self.place)
        command.guess_values(arguments)
        command.pipe, command.sources, command.exports = self.pipe, (source,), self.value(EXPORTS)
        self.record(command, span, files)
        command.redirections += tuple(command.other_files())
        return actions.apply(self, command)


def _is_remote(name: str, flags: set[str]) -> bool:
    """Whether it runs its block on another machine."""
    targets = ("-computername", "-cn", "-session", "-hostname", "-vmname", "-containerid")
    return name.lower() in ("invoke-command", "icm") and not flags.isdisjoint(targets)
