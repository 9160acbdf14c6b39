"""Imports the bundle's code from the image, one cached file of checksummed blocks.

The first block is this module, which the launcher runs as `__main__`. The second says which Python
the image is for, and is an index of the rest: for each of the bundle's files, a cell and then its source.
The first call that needs a file appends its bytecode to the image, and fills the cell to point there.
"""

from __future__ import annotations

import _imp
import gc
import marshal
import sys
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

if sys.platform == "win32":
    from hookkit.boot import whole_file as posix
else:
    import posix

HEADER = 11  # Eight bytes of checksum, three of length.
CELL = HEADER + 4  # And where the data is.
_IS_WINDOWS = b" ".join([b"sys.platform", b"==", b'"win32"'])  # In pieces, or it would replace itself.
_NATIVE = ("_json", "_sre", "select")  # The standard modules, all in C, that a warm call may need.
_machinery: Any = sys.modules.get("_frozen_importlib")


def block(data: bytes) -> bytes:
    return _imp.source_hash(sys.hexversion, data) + len(data).to_bytes(3, "big") + data


def read_block(descriptor: int, offset: int) -> bytes:
    return _checked(descriptor, posix.pread(descriptor, HEADER, offset), offset + HEADER)


def _checked(descriptor: int, header: bytes, offset: int) -> bytes:
    data = posix.pread(descriptor, int.from_bytes(header[8:HEADER], "big"), offset)
    if header[:8] != _imp.source_hash(sys.hexversion, data):
        raise EOFError("the code cache is damaged")
    return data


def prepare(member: str, source: bytes) -> bytes:
    """A module's bytecode, or a data file as it is."""
    if not member.endswith(".py"):
        return source
    if member.startswith("hookkit/"):  # What is for the other system is then left out.
        source = source.replace(_IS_WINDOWS, b"%a" % (sys.platform == "win32"))
    return marshal.dumps(compile(source, member, "exec", dont_inherit=True))


class Image:
    """A finder and loader. It holds its file open, so delayed work outlives the plugin and the cache."""

    offsets: dict[str, int]
    python: str
    # The private parts of that Python which failed their tests.
    failing: tuple[str, ...]

    def __init__(self, path: str, bundle: str) -> None:
        self.path = path
        self.bundle = bundle
        self.prefix = bundle + "/site-packages/"
        self.descriptor = posix.open(path, posix.O_RDONLY)
        if sys.platform != "win32":
            found = posix.fstat(self.descriptor)
            if found.st_uid != posix.geteuid() or found.st_mode & 0o022:
                raise PermissionError("the code cache is not private")
        index_at = HEADER + len(read_block(self.descriptor, 0))
        index = read_block(self.descriptor, index_at)
        self.base = index_at + HEADER + len(index)
        self.offsets, self.python, self.failing = marshal.loads(index)

    def join_finders(self) -> None:
        """The way in that leans on nothing private."""
        self._new_spec: Any = type(sys.__spec__)
        if self not in sys.meta_path:
            sys.meta_path.insert(0, self)

    def install(self) -> None:
        self.join_finders()
        if "imports" not in self.failing:
            self._import_as_usual = _machinery._find_and_load
            self._shared_spec = self._new_spec("hookkit", self)
            vars(self._shared_spec)["_initializing"] = False
            _machinery._find_and_load = self._import
        if self.failing:
            from hookkit.boot import standard

            standard.use(self.failing)

    def _import(self, name: str, *rest: Any) -> Any:
        """A short cut past importlib's locks and searches, which cost a tenth of a call.

        It only saves time: a Python that does not come this way still finds each module by `find_spec`.
        """
        if name in _NATIVE and name not in sys.modules:
            try:
                return self._import_native(name)
            except Exception:  # It is elsewhere, or this Python has another way.
                pass
        package, _, child = name.rpartition(".")
        if not name.startswith("hookkit") or name in sys.modules:
            return self._import_as_usual(name, *rest)
        if package and package not in sys.modules:
            self._import(package, *rest)
        try:
            return self._add(package, child)
        except AttributeError:
            return self._import_as_usual(name, *rest)

    def _import_native(self, name: str) -> ModuleType:
        """From where Python keeps them, so that no folder has to be listed."""
        spec = self._new_spec(name, None)
        if name in sys.builtin_module_names:
            _imp.exec_builtin(module := _imp.create_builtin(spec))
        elif sys.path[-1].endswith("/lib-dynload"):
            spec.origin = f"{sys.path[-1]}/{name}{_imp.extension_suffixes()[0]}"
            _imp.exec_dynamic(module := _imp.create_dynamic(spec))
        else:
            raise ImportError(name)
        sys.modules[name] = module
        return module

    def _add(self, package: str, child: str) -> ModuleType:
        """A package calls this for a name that it lacks, so `from package import module` is quick."""
        name = f"{package}.{child}" if package else child
        stem = name.replace(".", "/")
        module = type(sys)(name)
        names = vars(module)
        if stem + ".py" in self.offsets:
            names["__getattr__"] = lambda wanted: self._run_for(wanted, module)
        elif stem + "/__init__.py" in self.offsets:  # It holds only a description, but for the topmost.
            names["__getattr__"], names["__path__"] = lambda wanted: self._add(name, wanted), []
            if not package:
                exec(marshal.loads(self.get_data(f"{self.prefix}{stem}/__init__.py")), names)
        else:
            raise AttributeError(name)
        names["__spec__"], sys.modules[name] = self._shared_spec, module
        if package:
            setattr(sys.modules[package], child, module)
        return module

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        stem = name.replace(".", "/")
        member = stem + ".py"
        is_package = member not in self.offsets
        if is_package and (member := stem + "/__init__.py") not in self.offsets:
            return None
        spec: ModuleSpec = self._new_spec(name, self, origin=self.prefix + member, is_package=is_package)
        return spec

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        names = vars(module)
        names["__file__"] = origin = names["__spec__"].origin
        if module.__name__.startswith("hookkit.") and "__path__" not in names:
            names["__getattr__"] = lambda wanted: self._run_for(wanted, module)
        else:
            exec(marshal.loads(self.get_data(origin)), names)

    def _run_for(self, name: str, module: ModuleType) -> object:
        """One of our own modules runs only when a name in it is first used, so its import costs nothing."""
        names = vars(module)
        before = names.copy()
        try:
            del names["__getattr__"]
            names["__file__"] = f"{self.prefix}{module.__name__.replace('.', '/')}.py"
            exec(marshal.loads(self.get_data(names["__file__"])), names)
        except BaseException:  # Such as a deadline. The next use starts afresh.
            names.clear()
            names.update(before)
            raise
        return getattr(module, name)

    def get_data(self, path: str) -> bytes:
        member = path[len(self.prefix) :]
        at = self.base + self.offsets[member]
        try:
            cell = posix.pread(self.descriptor, CELL, at)
            return _checked(self.descriptor, cell, int.from_bytes(cell[HEADER:], "big"))
        except (EOFError, OSError):
            pass
        try:
            data = prepare(member, read_block(self.descriptor, at + CELL))
        except (EOFError, OSError):
            return prepare(member, self._from_bundle(member))
        self.keep(member, data)
        return data

    def keep(self, member: str, data: bytes) -> None:
        """It takes no lock: what two calls write over each other fails its checksum, and is made again."""
        at = self.base + self.offsets[member]
        try:
            with open(self.path, "r+b", buffering=0) as file:
                file.seek(at + CELL)
                if file.read(HEADER) == posix.pread(
                    self.descriptor, HEADER, at + CELL
                ):  # Not another's by now.
                    end = file.seek(0, 2)
                    file.write(data)
                    file.seek(at)
                    file.write(block(data)[:HEADER] + end.to_bytes(CELL - HEADER, "big"))
        except OSError:
            pass

    def _from_bundle(self, member: str) -> bytes:
        """Answer this call from the bundle, and have the next one rebuild the image."""
        try:
            posix.unlink(self.path)
        except OSError:
            pass
        import zipimport

        # Not imported, for the image's copy of that module may be damaged too.
        packed: dict[str, Any] = {}
        exec(zipimport.zipimporter(self.bundle).get_data("site-packages/hookkit/boot/packed.py"), packed)
        data: bytes = packed["unpack"](self.bundle)[member]
        return data


def run(cached: bool) -> None:
    """Turn the launcher's arguments back into the user's, and run hookkit."""
    _, cache, locale, executable, _, *arguments = sys.argv
    sys.argv = [executable, *arguments]
    if locale:
        posix.environ[b"LC_CTYPE"] = locale[1:].encode("utf-8", "surrogateescape")
        posix.putenv("LC_CTYPE", locale[1:])
    elif posix.environ.pop(b"LC_CTYPE", None):
        posix.unsetenv("LC_CTYPE")
    from hookkit.main import main

    posix._exit(main(cache if cached else None))  # Tearing the interpreter down would cost a tenth of a call.


if __name__ == "__main__":
    gc.set_threshold(1_000_000)  # A call is over before it makes garbage worth looking for.
    try:
        image = Image(sys.argv[1] + "/image", sys.argv[3])
    except (EOFError, OSError):
        exec(sys.argv[4])
    image.install()
    run(cached=True)
