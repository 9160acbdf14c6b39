"""Looks for a secret among the files that a search or a patch would show."""

from __future__ import annotations

from collections.abc import Iterator

from hookkit.inspect import wildcard
from hookkit.inspect.behaviour import git
from hookkit.inspect.usage.secrets import Secrets
from hookkit.inspect.workspace import branch, contents
from hookkit.system import files, paths

MOST_FILES = 50_000


def is_clean(
    secrets: Secrets, folder: str, globs: tuple[str, ...], kind: str = "tree", as_words: bool = False
) -> bool:
    """With `globs`, only files of those names count. With `as_words`, their paths become arguments."""
    wanted, top = _as_names(globs), secrets.resolved(folder)
    for path in _suspects(secrets, top, kind != "visible", as_words):
        if not path:
            return False
        if wanted and not any(wildcard.matches(name, paths.name(path).lower()) for name in wanted):
            continue
        is_bad = (as_words and may_split(path[len(top) :])) or secrets.holds(path)
        if is_bad and (kind != "tracked" or _is_tracked(path)):
            return False
    return True


def may_split(text: str) -> bool:
    """Whether `xargs` may make a flag, or another file's name, of a path in `text`."""
    return any(mark in text for mark in ("/-", " ", "\t", "\n", "'", '"', "\\"))


def _as_names(globs: tuple[str, ...]) -> list[wildcard.Wildcard]:
    """None of them if one is more than a name with wildcards. Those that leave files out are passed over."""
    names = [glob.lower() for glob in globs if not glob.startswith("!")]
    return [] if set("".join(names)) & set("/[{\\") else [wildcard.parse(name) for name in names]


def _suspects(secrets: Secrets, top: str, hidden: bool, as_words: bool) -> Iterator[str]:
    """The files below `top` that may be secret, and "" if there are too many to look at."""
    pending, count = [(top, True)], 0
    seen = {top}
    while pending:
        folder, is_deep = pending.pop()
        try:
            with files.entries(folder) as listing:
                entries = [entry for entry in listing if hidden or not entry.name.startswith(".")]
        except (OSError, ValueError):
            continue
        count += len(entries)
        if count > MOST_FILES:
            yield ""
        start = folder.rstrip("/") + "/"  # On Windows an entry's own path is not in our form.
        found = [start + entry.name for entry in entries]
        text = "\0".join(found)
        is_odd, is_suspect = as_words and may_split(text.replace(top, "")), secrets.may_be_in(text)
        for entry, path in zip(entries, found):
            is_link = entry.is_symlink()
            if not (files.is_folder(path) if is_link else entry.is_dir()):
                if is_link or is_odd or (is_suspect and secrets.may_be_in(path)):
                    yield path
            elif is_deep and (real := secrets.resolved(path) if is_link else path) not in seen:
                seen.add(real)
                pending.append((real, entry.name not in contents.GENERATED))


def is_clean_in_git(secrets: Secrets, folder: str, words: list[str], is_patch: bool) -> bool:
    """`words` are revisions, pathspecs and `REV:PATH`."""
    if secrets.holds(folder):
        return False
    top = branch.top_level(folder)
    places = []
    for word in filter(None, words):
        name = git.path_of(word) if word.startswith(":") else word
        named = {name, word.partition(":")[2] or name, word.rpartition(":")[2] or name} if name else set()
        if any(secrets.holds(paths.join(folder, one)) or _may_name_one(secrets, one) for one in named):
            return False
        if name and files.exists(path := paths.join(folder, name)):
            places.append(paths.resolve(path))
    if not is_patch:  # A search starts where it is run, and an operand may be a revision.
        return bool(places) or is_clean(secrets, folder, (), "tracked")
    if top is None or not all((path + "/").startswith(top + "/") for path in places):
        return all(is_clean(secrets, path, ()) for path in places)  # Git compares them as plain folders.
    if all(word.find(":") > 0 for word in words):
        return True
    return not any(_tracks_a_secret(secrets, place) for place in places or [top])


def _may_name_one(secrets: Secrets, pathspec: str) -> bool:
    name = paths.name(pathspec).lower()
    if "[" in name or "\\" in name:
        return True
    if "*" not in name and "?" not in name:
        return False
    pattern = wildcard.parse(name)
    return any(wildcard.matches(pattern, sample) for sample in secrets.samples())


def _tracks_a_secret(secrets: Secrets, folder: str) -> bool:
    """Only the folder's own files are looked at, since this is asked of every `git diff`."""
    names = files.names(folder) if files.is_folder(folder) else []
    if not secrets.may_be_in("\n".join(names)):
        return False
    suspects = [f"{folder}/{name}" for name in names if secrets.may_be_in(name)]
    return any(_is_tracked(path) and secrets.names(path) for path in suspects)


def _is_tracked(path: str) -> bool:
    """In doubt it is: a compressed or split index does not spell its paths out."""
    folder = paths.parent(path)
    top, repository = branch.top_level(folder), branch.repository_of(folder)
    if top is None or repository is None or not files.exists(repository + "/index"):
        return False
    index = files.read(repository + "/index")
    if index[7:8] not in (b"\2", b"\3") or b"link\0\0" in index:
        return True
    return files.encoded(paths.join(paths.resolve(folder), paths.name(path))[len(top) + 1 :]) + b"\0" in index
