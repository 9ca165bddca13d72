"""Snapshots of a learner's home: copying them, and forgetting the modules that were imported from an old copy."""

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
    """A temporary copy of a snapshot, or an empty folder. Its path is new, so no cache can give another version."""
    with TemporaryDirectory(prefix=_PREFIX, ignore_cleanup_errors=True) as scratch:
        (home := Path(scratch).resolve() / "home").mkdir()
        if snapshot:
            copy(snapshot, home)
        yield home


def copy(source: Path, target: Path) -> None:
    """Copy a home. A link within it stays within the copy, and folders become writable so that they can be replaced."""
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
    """Unload the modules of other homes. A learner that imports its own code would otherwise get an old version."""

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
