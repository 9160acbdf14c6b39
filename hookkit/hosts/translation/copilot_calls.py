"""What only a few of Copilot's calls need."""

from __future__ import annotations

from hookkit.system import env, files, json, process

_ALLOW_ALL = {"--allow-all-tools", "--allow-all", "--yolo"}
_BUILT_IN_SERVER = "github-mcp-server"


def mcp_name(name: str, project: str) -> str:
    """In `SERVER-TOOL` both can have hyphens. The settings tell; failing that, the tool has none."""
    server, _, tool = name.rpartition("/" if "/" in name else "-")
    if "/" not in name and "-" in server:
        known = [known for known in _servers(project) if name.startswith(known + "-")]
        server = max(known, key=len, default=server)
        tool = name[len(server) + 1 :]
    return f"mcp__{server}__{tool}"


def _servers(project: str) -> list[str]:
    home = env.get("COPILOT_HOME") or env.home() + "/.copilot"
    folders = (project, project + "/.github", env.get("CLAUDE_PLUGIN_ROOT") or project)
    found = [_BUILT_IN_SERVER]
    for path in (
        home + "/mcp-config.json",
        project + "/.github/mcp.json",
        *(f + "/.mcp.json" for f in folders),
    ):
        try:
            settings = json.table(json.from_file(files.read(path)))
        except (OSError, ValueError):
            continue
        found += json.table(settings.get("mcpServers", settings))
    return found


def read_diff(payload: json.JsonObject) -> None:
    """A request for permission to write shows the change as a unified diff."""
    tool_input = json.table(payload.get("tool_input"))
    head, _, body = json.text(tool_input.get("diff")).partition("\n@@")
    added = "\n".join(line[1:] for line in body.split("\n") if line.startswith("+"))
    if "\ncreate file mode" in head:
        payload.update(tool_name="Write", tool_input={**tool_input, "content": added + "\n"})
    elif body:
        payload["tool_input"] = {**tool_input, "new_string": added}


def opens_no_dialogs() -> bool:
    """Copilot asks its hooks for permission even then, and the payload does not say."""
    try:
        arguments = process.arguments(process.parent_id())
    except OSError:
        arguments = []
    return env.get("COPILOT_ALLOW_ALL") == "true" or not _ALLOW_ALL.isdisjoint(arguments)
