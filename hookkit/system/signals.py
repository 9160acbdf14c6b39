"""The signals that ask a program to end."""

import contextlib
import signal
from collections.abc import Iterator


@contextlib.contextmanager
def noted() -> Iterator[list[int]]:
    """Note signals instead of dying of them. Those that the caller ignores, as nohup does, stay ignored."""
    numbers: list[int] = []
    before = {
        number: signal.signal(number, lambda arrived, _: numbers.append(arrived))
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
        if signal.getsignal(number) != signal.SIG_IGN
    }
    try:
        yield numbers
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)


def name(number: int) -> str:
    return signal.Signals(number).name
