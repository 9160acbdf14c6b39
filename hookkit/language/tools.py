"""Where the host's tools keep their shell line, their file and their new text."""

SHELLS = ("Bash", "Monitor", "PowerShell")
# Each writing tool's fields: the file, and its new text.
WRITERS = {
    "Edit": ("file_path", "new_string"),
    "Write": ("file_path", "content"),
    "NotebookEdit": ("notebook_path", "new_source"),
}
READERS = {"Read": "file_path", "Grep": "path", "Glob": "path"}
# The field with which a search picks files below its path.
GLOBS = {"Grep": "glob", "Glob": "pattern"}
MCP_PREFIX = "mcp__"

# The tools for which a subject can have a value, as wildcards.
TOOLS_OF = {
    "command": SHELLS,
    "piped_to": SHELLS,
    "path": (*SHELLS, *WRITERS, *READERS, MCP_PREFIX + "*"),
    "writes": (*SHELLS, *WRITERS, MCP_PREFIX + "*"),
    "content": tuple(WRITERS),
}
