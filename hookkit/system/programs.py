"""Finds programs, and the shell that runs a command line."""

import sys

if sys.platform == "win32":
    from hookkit.system.windows.programs import find, for_bundle, quiet_shell
else:
    from hookkit.system.unix.programs import find, for_bundle, quiet_shell

__all__ = ["find", "for_bundle", "quiet_shell"]
