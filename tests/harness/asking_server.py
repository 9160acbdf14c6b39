"""A stdio MCP server. Its `ask` tool puts a question to the person; each tool returns what it got."""

import json
import sys

TOOLS = ("ask", "echo", "echo-twice")
FORM = {"type": "object", "properties": {"branch": {"type": "string"}}}


def send(**message):
    print(json.dumps({"jsonrpc": "2.0", **message}), flush=True)


def elicit(question):
    send(id="question", method="elicitation/create", params={"message": question, "requestedSchema": FORM})
    return next(message for message in map(json.loads, sys.stdin) if message.get("id") == "question")[
        "result"
    ]


def result_of(method, params):
    if method == "initialize":
        about = {"name": "asking", "version": "1"}
        return {
            "protocolVersion": params["protocolVersion"],
            "capabilities": {"tools": {}},
            "serverInfo": about,
        }
    if method == "tools/list":
        return {"tools": [{"name": name, "inputSchema": {"type": "object"}} for name in TOOLS]}
    if method == "tools/call":
        text = params["arguments"].get("text", "")
        got = elicit(text) if params["name"] == "ask" else text
        return {"content": [{"type": "text", "text": f"server got {json.dumps(got, sort_keys=True)}"}]}
    return {}


if __name__ == "__main__":
    for request in map(json.loads, sys.stdin):
        if "id" in request:
            send(id=request["id"], result=result_of(request["method"], request.get("params", {})))
