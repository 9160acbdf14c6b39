"""Stand-ins for `os`, `json` and `re`, each of which takes longer to import than a call may take."""
