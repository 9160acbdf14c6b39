"""Starts the bundle that pip installed. On Windows, pip makes `hookkit.exe` of this."""

import runpy
import sys
from importlib import metadata


def main() -> None:
    bundle = next(file for file in metadata.files("hookkit") or () if file.name == "hookkit")
    sys.argv[0] = str(bundle.locate())
    runpy.run_path(sys.argv[0], run_name="__main__")
