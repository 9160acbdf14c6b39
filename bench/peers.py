"""Other tools, set up to do the same job as the hookkit case beside them."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

from bench.timing import Case
from tests.harness.plugin import PYTHON, ROOT

_JQ_HOOK = r"""line=$(jq -r .tool_input.command)
for n in {0..99}; do
  pattern="(^|[^[:alnum:]])tool$n[[:space:]]+(push|drop)"
  if [[ $line =~ $pattern ]]; then
    jq -n --arg why "Not tool$n." '{hookSpecificOutput:
      {hookEventName: "PreToolUse", permissionDecision: "deny", permissionDecisionReason: $why}}'
    break
  fi
done"""


def apply_picket(project, env):
    """Returns its hook's command line, on the real interpreter in place of any shim."""
    patterns = [f"*tool{number} push*" for number in range(100)]
    (project / "picket.toml").write_text(f"version = 1\n[commands]\ndeny = {json.dumps(patterns)}\n")
    picket = Path(sys.executable).with_name("picket")
    subprocess.run([picket, "apply"], cwd=project, env=env, check=True, capture_output=True)
    (project / ".claude" / "settings.local.json").unlink()
    return [PYTHON, str(project / ".picket" / "hooks" / "claude_code_hook.py")]


def _like(case, name, argv):
    return Case(name, argv, case.env, case.cwd, case.stdin, case.expect and "deny")


def picket(case, name):
    return [_like(case, name, apply_picket(case.cwd, case.env))]


def bash_and_jq(case, name):
    return [_like(case, name, [shutil.which("bash"), "-c", _JQ_HOOK])] if _have("jq", name) else []


def safety_net(case, name):
    script = ROOT / "bench/node_modules/cc-safety-net/dist/bin/cc-safety-net.js"
    if not _have("node", name):
        return []
    return [_like(case, name, [shutil.which("node"), script, "hook", "--claude-code"])]


def _have(program, name):
    if not shutil.which(program):
        print(f"Left out for want of {program}: {name}", file=sys.stderr)
    return shutil.which(program)
