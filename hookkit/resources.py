"""Data files that ship inside the package."""

import pkgutil


def read(name: str) -> str:
    """The text of `hookkit/NAME`, wherever the package was loaded from."""
    return (pkgutil.get_data("hookkit", name) or b"").decode()
