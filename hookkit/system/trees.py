"""Removes a folder with all that is in it."""

import shutil


def remove(folder: str) -> None:
    shutil.rmtree(folder, ignore_errors=True)
