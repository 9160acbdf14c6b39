"""A terminal device that another program draws on."""

import contextlib
import os
import signal
import sys

from hookkit.system import files, store

if sys.platform != "win32":  # No path leads to a terminal there.
    import termios


class Terminal:
    """Raises OSError unless `path` is this process's controlling terminal."""

    def __init__(self, path: str) -> None:
        os.close(os.open("/dev/tty", os.O_RDONLY))
        self._file = open(os.open(path, os.O_RDWR | os.O_NOCTTY), "wb", buffering=0)  # noqa: SIM115
        self.descriptor = self._file.fileno()
        self.is_in_front()
        self._modes = termios.tcgetattr(self.descriptor)

    def is_in_front(self) -> bool:
        return os.tcgetpgrp(self.descriptor) == os.getpgrp()

    def keep_ctrl_c(self) -> None:
        """Have it send a signal, though the program has asked for it as a key."""
        with contextlib.suppress(OSError, termios.error):
            modes = termios.tcgetattr(self.descriptor)
            if not modes[3] & termios.ISIG and self.is_in_front():
                modes[3] |= termios.ISIG
                for key in (termios.VQUIT, termios.VSUSP):
                    modes[6][key] = os.fpathconf(self.descriptor, "PC_VDISABLE")
                termios.tcsetattr(self.descriptor, termios.TCSANOW, modes)

    def restore(self) -> None:
        signal.signal(signal.SIGTTOU, signal.SIG_IGN)
        with contextlib.suppress(termios.error):
            termios.tcsetattr(self.descriptor, termios.TCSANOW, self._modes)


def lock_file(terminal: int) -> int:
    """Opens the file that stands for this terminal among locks."""
    return files.create(f"{store.root()}/terminals/{os.fstat(terminal).st_rdev}")


def ring(path: str) -> bool:
    """A bell alone: anything longer could land inside an escape sequence that the program is writing."""
    try:
        with open(os.open(path, os.O_WRONLY | os.O_NOCTTY | os.O_NONBLOCK), "wb", buffering=0) as stream:
            stream.write(b"\a")
    except OSError:
        return False
    return True
