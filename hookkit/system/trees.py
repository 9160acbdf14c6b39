"""Removes a folder with all that is in it."""

import shutil

from hookkit.system import paths


def remove(folder: str) -> None:
    shutil.rmtree(paths.native(folder), ignore_errors=True)
