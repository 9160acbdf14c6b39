"""Where rules live outside a plugin."""

# The bundle and its rules share a folder, whose name says which settings file beside it wires them.
SETTINGS_FILES = {"hookkit": "settings.json", "hookkit.local": "settings.local.json"}
