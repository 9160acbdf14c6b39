"""Starts hookkit on Windows, where the launchers only find a Python and give it the bundle."""

from __future__ import annotations

import gc
import os
import sys

from hookkit.boot import loader


def start(bundle: str, build: str) -> None:
    gc.set_threshold(1_000_000)
    for stream in filter(None, (sys.stdout, sys.stderr)):
        stream.reconfigure(encoding="utf-8", errors="replace", newline="\n")  # type: ignore[union-attr]
    sys.executable = getattr(sys, "_base_executable", sys.executable)  # A virtual environment may go.
    base = os.environ.get("XDG_CACHE_HOME", "")
    root = (base if base[1:2] == ":" else os.path.expanduser("~/.cache")).replace("\\", "/") + "/hookkit"
    cache = f"{root}/{build}-{sys.hexversion:x}"
    sys.argv[:1] = ["", cache, "", bundle, ""]  # As the POSIX launcher gives them.
    try:
        with open(root + "/python", encoding="utf-8") as record:
            is_known = record.readline() == sys.executable + "\n"
        image = loader.Image(cache + "/image", bundle) if is_known else None
    except Exception:
        image = None
    if image:
        image.install()
        loader.run(cached=True)
    from hookkit.boot import cold

    cold.start()
