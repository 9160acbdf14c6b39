import os
import subprocess


def git(folder, *arguments):
    env = {"PATH": os.environ["PATH"], "HOME": str(folder), "GIT_CONFIG_NOSYSTEM": "1"}
    settings = ["-c", "user.name=a", "-c", "user.email=a@example.com", "-c", "protocol.file.allow=always"]
    subprocess.run(
        ["git", *settings, *map(str, arguments)], cwd=folder, env=env, check=True, capture_output=True
    )


def repository(folder, branch="main"):
    folder.mkdir(exist_ok=True)
    git(folder, "init", "-b", branch)
    git(folder, "commit", "--allow-empty", "-m", "first")
    return folder
