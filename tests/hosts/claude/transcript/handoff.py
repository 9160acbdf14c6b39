"""The handoff example, set up in a scratch folder as a user would set it up."""

import shutil
import subprocess

from tests.harness.plugin import ROOT

NOTES = "# Handoff: fix-login\n\nNext: add the expiry test.\n"


def install(folder, bundle, env, wait="50m"):
    shutil.copytree(ROOT / "examples" / "handoff", folder, dirs_exist_ok=True)
    rules = folder / "rules.toml"
    rules.write_text(rules.read_text().replace('"50m"', f'"{wait}"'))
    subprocess.run([bundle, "init", folder], env=env, check=True, capture_output=True)
    return folder


def git(folder, *arguments):
    return subprocess.check_output(["git", "-C", folder, *arguments], text=True, stderr=subprocess.DEVNULL)
