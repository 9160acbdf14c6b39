"""Wrappers whose command runs on another machine, or in a container."""

from __future__ import annotations

from hookkit.inspect.behaviour.wrapping import Wrapping
from hookkit.inspect.commands.place import Machine
from hookkit.inspect.programs import options

_MOUNTS = ("-v", "--volume", "--volumes-from", "--mount", "--device", "--privileged")


def machine(wrapping: Wrapping) -> Machine:
    """A new container is not throwaway if it is given something that lasts."""
    if wrapping.program.listed("on") == ["remote"]:
        return "remote"
    is_new = wrapping.program.listed("on") == ["throwaway"]
    return "throwaway" if is_new and wrapping.flags.isdisjoint(_MOUNTS) else "container"


def ssh(wrapping: Wrapping) -> None:
    """Options may also follow the host. With no command, a shell there reads the input."""
    words = wrapping.rest
    after_host = options.ParsedArguments("ssh", words)
    if after_host.positions:
        wrapping.read(" ".join(words[after_host.positions[0] :]))
    elif words and wrapping.command.stdin is not None:
        wrapping.run(["sh"])


def container(wrapping: Wrapping) -> None:
    """The words after the image, which go to its entry point."""
    wrapping.run(wrapping.own("--entrypoint")[-1:] + wrapping.rest[1:])


def pod(wrapping: Wrapping) -> None:
    words = wrapping.command.words
    wrapping.run(words[words.index("--") + 1 :] if "--" in words else wrapping.rest[1:])
