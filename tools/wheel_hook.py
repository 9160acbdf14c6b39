"""Builds the bundle into the wheel, as the `hookkit` script."""

from __future__ import annotations

import runpy
import sys
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class BundleHook(BuildHookInterface):  # type: ignore[type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        self.scratch = tempfile.TemporaryDirectory()
        sys.path.insert(0, self.root)  # build.py imports the package.
        build = runpy.run_path(str(Path(self.root, "build.py")))["build"]
        build_data["shared_scripts"][str(build(Path(self.scratch.name, "hookkit")))] = "hookkit"

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self.scratch.cleanup()
