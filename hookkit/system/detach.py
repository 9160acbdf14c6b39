"""Goes on with some work in a process that nobody waits for."""

import sys

if sys.platform == "win32":
    from hookkit.system.windows.detach import after_exit, carry_on_alone, detach
else:
    from hookkit.system.unix.detach import after_exit, carry_on_alone, detach

__all__ = ["after_exit", "carry_on_alone", "detach"]
