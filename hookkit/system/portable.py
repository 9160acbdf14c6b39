"""`os` and `glob` for the rest of the package: on every system they work on paths in hookkit's form."""

import sys

if sys.platform == "win32":
    from hookkit.system.windows.standard import glob, os
else:
    import glob
    import os

__all__ = ["glob", "os"]
