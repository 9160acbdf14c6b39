"""Takes keystrokes and toasts to the session: through the plugin's mod where that can, else through tmux."""

from __future__ import annotations

import time
from collections.abc import Callable

from hookkit.errors import HookkitError
from hookkit.hosts.claude import keyboard, keystrokes, own_prompts, process, terminal
from hookkit.hosts.claude.mod import sender
from hookkit.hosts.claude.mod.mailbox import Mailbox
from hookkit.hosts.claude.wiring import layout
from hookkit.model.context import Context
from hookkit.model.host import BeforeSubmit
from hookkit.model.jobs import Keystroke
from hookkit.system import files, json, paths, processes

_POLL = 0.05
_START = 10.0  # Seconds. The mod starts beside the SessionStart hooks.


def unavailable(steps: list[Keystroke], context: Context) -> str | None:
    """Why this session cannot be given these steps, or None if it can."""
    if not _needs_screen(steps) and (_mailbox(context).is_attended() or _may_be_starting(context)):
        return None
    # The host is waiting, and tmux is slow to ask. Before any key is sent it is asked all the same.
    return None if process.is_plainly_in_its_pane() else keystrokes.unavailable()


def deliver(
    steps: list[Keystroke], context: Context, wanted: Callable[[], bool], before: BeforeSubmit
) -> bool:
    """False if they are no longer `wanted`, or the host is gone. Raises HookkitError if they fail."""
    left = list(steps)

    def is_wanted() -> bool:
        return len(left) < len(steps) or wanted()  # After its first step, a list runs to its end.

    if _goes_by_mod(steps, context):
        try:
            return _through_mod(left, context, is_wanted, before)
        except sender.Declined:
            if keystrokes.unavailable():
                raise
    return keystrokes.deliver(left, context.request.payload, is_wanted, before)


def toast(text: str, context: Context) -> bool:
    if not _is_attended_soon(context):
        return False
    try:
        return sender.Sender(_mailbox(context), context.request.event).send("notify", text) == "done"
    except HookkitError:
        return False


def _mailbox(context: Context) -> Mailbox:
    return Mailbox(context.own_folder())


def _needs_screen(steps: list[Keystroke]) -> bool:
    """The mod has no keys, and would send a shell command to the model."""
    return any(kind == "keys" or (kind == "type" and text.startswith("!")) for kind, text in steps)


def _goes_by_mod(steps: list[Keystroke], context: Context) -> bool:
    if _needs_screen(steps):
        return False
    # The host attaches the file of an @mention only if it was typed.
    mentions = any(word.startswith("@") for kind, text in steps if kind == "type" for word in text.split())
    if (mentions or not _mailbox(context).is_attended()) and not keystrokes.unavailable():
        return False
    return _is_attended_soon(context)


def _may_be_starting(context: Context) -> bool:
    request, folder = context.request, paths.parent(context.rules_file)
    if request.event != "SessionStart" or request.payload.get("source") in ("clear", "compact"):
        return False
    if process.has_no_ui() or not process.pid():
        return False
    above = (folder, paths.parent(folder))
    return any(files.exists(f"{root}/{layout.mod_script(paths.name(folder))}") for root in above)


def _is_attended_soon(context: Context) -> bool:
    mailbox = _mailbox(context)
    deadline = time.monotonic() + _START * _may_be_starting(context)
    while not mailbox.is_attended():
        if time.monotonic() >= deadline or process.is_gone():
            return False
        time.sleep(_POLL)
    return True


def _through_mod(
    left: list[Keystroke], context: Context, wanted: Callable[[], bool], before: BeforeSubmit
) -> bool:
    """Takes each step off `left` once it is done."""
    mailbox = _mailbox(context)
    mod = sender.Sender(mailbox, context.request.event)

    def announce() -> None:
        kind, text = left[0]
        before(kind == "exit" or text == "/exit", json.text(mailbox.figures().get("session_id")))
        if kind == "type":
            own_prompts.remember(text)

    with keyboard.Keyboard(goes_last=all(kind == "exit" for kind, _ in left)) as turn:
        while left:
            kind, text = left[0]
            result = mod.send(kind, text if kind == "type" else "", wanted, turn.take, announce)
            if result == "cancelled":
                return False
            if kind == "exit":
                _see_out(has_dialog=result == "asked")
                break
            del left[0]
    return True


def _see_out(has_dialog: bool) -> None:
    """The mod cannot answer the exit's own dialog. A signal has the same effect as its first choice."""
    host = process.pid()
    if has_dialog and not keystrokes.unavailable():
        keystrokes.answer_exit_dialogs(terminal.Session().pane)
    elif has_dialog and host:
        processes.ask_to_end(host)
    process.wait_for_exit()
