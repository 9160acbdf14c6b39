"""Starts the bundle that pip installed. On Windows, pip makes `hookkit.exe` of this."""

import runpy
from importlib import metadata


def main() -> None:
    bundle = next(file for file in metadata.files("hookkit") or () if file.name == "hookkit")
    runpy.run_path(str(bundle.locate()), run_name="__main__")
