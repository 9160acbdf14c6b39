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
