"""Data files that ship inside the package."""


def read(name: str) -> str:
    """The text of `hookkit/NAME`, from a checkout, the zip or the code cache alike."""
    data: bytes = __spec__.loader.get_data(__file__[: -len("system/resources.py")] + name)  # type: ignore[union-attr]
    return data.decode()
