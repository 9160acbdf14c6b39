"""A machine with the real claude-mem worker, whose model is scripted. Runs only where loopback is all."""

import http.client
import json
import re
import socket
import subprocess
import time
from pathlib import Path

from tests.harness.host import wait_until
from tests.harness.isolate import loopback_only
from tests.mem_sync.machine import Machine

PACKAGES = Path(__file__).with_name("node_modules")
SCRIPT = PACKAGES / "claude-mem" / "plugin" / "scripts" / "worker-service.cjs"
FEATURES_OFF = ["CHROMA", "TRANSCRIPTS", "TELEGRAM", "GROK_BOT_AWARENESS", "GROK_BOT_INJECT", "CCS_ALIGN"]


def bun():
    """The plain build, where npm installed variants beside it."""
    return min(PACKAGES.glob("@oven/bun-*/bin/bun"), key=lambda path: len(str(path)), default=None)


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def scripted_model(path, body):
    """Makes a memory of a marker in the last message: `[observation tea]`, or `[summary tea SECONDS]`."""
    marker = re.search(r"\[(observation|summary) (\w+) ?(\d*)\]", json.dumps(body["messages"][-1]))
    kind, text, seconds = marker.groups() if marker else ("", "", "")
    time.sleep(int(seconds or 0))
    content = {
        "observation": f"<observation><type>discovery</type><title>{text}</title>"
        f"<narrative>All about {text}.</narrative></observation>",
        "summary": f"<summary><request>{text}</request><learned>Much of {text}.</learned></summary>",
    }.get(kind, "Ready.")
    return 200, {"choices": [{"message": {"role": "assistant", "content": content}, "finish_reason": "stop"}]}


class RealMachine(Machine):
    def __init__(self, home, folder, model_port):
        super().__init__(home, folder, free_port())
        self._process = None
        self._worker_env = {
            "PATH": "/usr/bin:/bin",
            "HOME": str(home),
            "TMPDIR": str(home),
            # Shared, so that bun translates the worker once.
            "BUN_RUNTIME_TRANSPILER_CACHE_PATH": str(PACKAGES / ".cache"),
            "DO_NOT_TRACK": "1",
            "CLAUDE_MEM_TELEMETRY": "0",
            "CLAUDE_MEM_WORKER_HOST": "127.0.0.1",
            "CLAUDE_MEM_WORKER_PORT": str(self.port),
            "CLAUDE_MEM_PROVIDER": "openrouter",
            "CLAUDE_MEM_OPENROUTER_API_KEY": "dummy",
            "CLAUDE_MEM_OPENROUTER_BASE_URL": f"http://127.0.0.1:{model_port}/v1",
            **{f"CLAUDE_MEM_{feature}_ENABLED": "false" for feature in FEATURES_OFF},
        }

    def start(self):
        assert loopback_only()
        output = self.home / "worker.out"
        with output.open("w") as file:
            command = [bun(), "--no-install", SCRIPT, "--daemon"]
            self._process = subprocess.Popen(
                command, env=self._worker_env, cwd=self.home, stdout=file, stderr=file
            )
        assert wait_until(self._is_ready, 90), output.read_text()

    def stop(self):
        if self._process:
            self._process.kill()
            self._process.wait()

    def _is_ready(self):
        try:
            return self.call("/api/readiness")[0] == 200
        except OSError:
            return False

    def call(self, route, body=None):
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=60)
        try:
            headers = {"Content-Type": "application/json"}
            connection.request("POST" if body else "GET", route, body and json.dumps(body), headers)
            response = connection.getresponse()
            return response.status, response.read().decode()
        finally:
            connection.close()

    def work(self, session_id, title):
        """A prompt and a tool call, told to the worker as claude-mem's hooks tell them."""
        self._tell("init", session_id, project="shop", prompt="Get to work")
        tool = {
            "tool_name": "Bash",
            "tool_input": {"command": f"[observation {title}]"},
            "tool_response": "ok",
        }
        self._tell("observations", session_id, cwd=str(self.home / "shop"), **tool)
        assert wait_until(lambda: title in self.titles(), 60)

    def end_turn(self, session_id, request, seconds=0):
        """The model takes `seconds` over the summary. This returns at once."""
        self._tell("summarize", session_id, last_assistant_message=f"[summary {request} {seconds}]")

    def turn(self, session_id, topic):
        self.work(session_id, topic)
        self.end_turn(session_id, topic)
        assert wait_until(lambda: topic in self.summaries(), 60)

    def summaries(self):
        return self.column("session_summaries", "request")

    def _tell(self, route, session_id, **fields):
        status, answer = self.call(f"/api/sessions/{route}", {"contentSessionId": session_id, **fields})
        assert status == 200, answer
