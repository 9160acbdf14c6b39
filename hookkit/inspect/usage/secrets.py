"""Tells the files that a rule calls secret. Letter case never counts, so no disk has to be asked about it."""

from __future__ import annotations

from hookkit.inspect.workspace import patterns
from hookkit.system import paths


def compiled(texts: list[str]) -> tuple[str, str]:
    """The patterns' needles and the patterns, a line each. Few are ever parsed. Raises ValueError."""
    needles = []
    for text in texts:
        text = text.removeprefix("!").lower()
        literal = patterns.parse(text)[2]
        is_anchored = text.startswith(("/", "~/")) and ".." not in text
        start = text.replace("?", "*").replace("[", "*").partition("*")[0].rstrip("/")
        needles.append(start if is_anchored and len(start) >= len(literal) else literal)
    return "\n".join(needles), "\n".join(texts).lower()


class Secrets:
    def __init__(self, secret: tuple[str, str], home: str, project: str) -> None:
        self._home, self._real_home, self._project = home, paths.resolve(home), project
        needles = ("\n" + secret[0]).replace("\n~", "\n" + home.rstrip("/").lower())[1:]
        self._listed = dict(zip(secret[1].split("\n"), needles.split("\n"))) if secret[1] else {}
        self._needles = {needle for text, needle in self._listed.items() if not text.startswith("!")}
        self._parsed: dict[str, patterns.PathPattern] = {}

    def may_be_in(self, text: str) -> bool:
        """A quick look at many paths at once."""
        return any(map(text.lower().__contains__, self._needles))

    def holds(self, path: str) -> bool:
        """Whether the file is secret, as it is written or where its links lead."""
        return any(map(self.names, {paths.normalize(path), self.resolved(path)}))

    def resolved(self, path: str) -> str:
        """Where its links lead. The home folder keeps its name, though it may be a link itself."""
        resolved = paths.resolve(path)
        if self._real_home != self._home and (resolved + "/").startswith(self._real_home + "/"):
            return self._home + resolved[len(self._real_home) :]
        return resolved

    def names(self, path: str) -> bool:
        if not self.may_be_in(path):
            return False
        path, project = path.lower(), self._project.lower()
        is_inside = (path + "/").startswith(project + "/")
        is_secret = False
        for text in [text for text, needle in self._listed.items() if needle in path]:
            if text.startswith("!"):  # A harmless name excuses that file, and not a folder's contents.
                if self._matches(text[1:], path if "/" in text else "/" + paths.name(path)):
                    return False
            elif self._matches(text, path):  # What covers the whole project does not count in it.
                is_secret = is_secret or not (is_inside and "/" in text and self._matches(text, project))
        return is_secret

    def samples(self) -> list[str]:
        """A name that each pattern for a name matches."""
        return [text.replace("*", "") for text in self._listed if "/" not in text and text[0] != "!"]

    def _matches(self, text: str, path: str) -> bool:
        if text not in self._parsed:
            self._parsed[text] = patterns.parse(text)
        return patterns.matches(self._parsed[text], path, self._project.lower(), self._home.lower())
