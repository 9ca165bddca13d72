"""Copying a learner's home, and keeping one version's code from standing in for another's."""

import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

_PREFIX = "past-env-learner-"


@contextmanager
def working_copy(snapshot: Path | None) -> Iterator[Path]:
    """Or an empty folder. Its path is new, so a cache by path cannot give another version."""
    with TemporaryDirectory(prefix=_PREFIX, ignore_cleanup_errors=True) as scratch:
        (home := Path(scratch).resolve() / "home").mkdir()
        if snapshot:
            copy(snapshot, home)
        yield home


def copy(source: Path, target: Path) -> None:
    """A link within the folder stays within it. Folders are made writable, so that they can be replaced."""
    source = source.resolve()
    target.mkdir(parents=True, exist_ok=True)
    for path in _inside(source):
        twin = target / path.relative_to(source)
        if path.is_symlink():
            aim = path.readlink()
            twin.symlink_to(os.path.relpath(aim, path.parent) if aim.is_relative_to(source) else aim)
        elif path.is_dir():
            twin.mkdir()
        elif path.is_file():  # A socket or a pipe holds nothing.
            shutil.copy2(path, twin)


def contents(home: Path | None) -> dict[Path, tuple[int, int]]:
    """Each file's size, and when it was written."""
    found = {}
    for path in _inside(home) if home else ():
        with suppress(OSError):  # Another thread's agent may just have removed it.
            if path.is_symlink() or not path.is_dir():
                found[path] = path.lstat().st_size, path.lstat().st_mtime_ns
    return found


def forget_other_homes(home: Path) -> None:
    """A learner may import code that it has written. Python would go on giving it the first version that it loaded."""

    def is_other(path: object) -> bool:
        return isinstance(path, str) and _PREFIX in path and not path.startswith(str(home))

    if any(map(is_other, sys.path)):
        sys.path[:] = [entry for entry in sys.path if not is_other(entry)]
    for name, module in sys.modules.copy().items():
        if is_other(getattr(module, "__dict__", {}).get("__file__")):
            sys.modules.pop(name, None)


def _inside(folder: Path) -> Iterator[Path]:
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if name != "__pycache__"]
        yield from (Path(parent, name) for name in (*folders, *names))
