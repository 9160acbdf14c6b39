"""The archive's `__main__`, for `python3 hookkit ...`. Any Python must be able to parse it."""

import os
import sys

if sys.version_info < (3, 9):  # noqa: UP036
    sys.exit("hookkit: needs Python 3.9 or later, and this is " + sys.version.split()[0])

environment = os.environ
bundle = os.path.abspath(sys.argv[0])


def proceed():  # type: ignore[no-untyped-def]
    os.environ = environment  # noqa: B003
    from hookkit.boot import cold

    cold.load(bundle)
    from hookkit.main import main

    os._exit(main(None))


if __name__ == "__main__" and sys.platform == "win32":
    sys.path.insert(0, bundle + "/site-packages")
    from hookkit.boot import windows

    windows.start(bundle, "@BUILD@")
elif __name__ == "__main__":
    import _bootstrap

    # shiv would take another entry point or module path from these variables.
    os.environ = {  # type: ignore[assignment]  # noqa: B003
        name: value for name, value in environment.items() if not name.startswith("SHIV_")
    }
    try:
        _bootstrap.bootstrap()
    except OSError:  # shiv has nowhere to unpack.
        sys.path.insert(0, bundle + "/site-packages")
        proceed()  # type: ignore[no-untyped-call]
