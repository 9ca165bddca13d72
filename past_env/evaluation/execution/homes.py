"""An agent's own folder, kept, emptied and restored as the store is."""

import os
import shutil
import stat
from pathlib import Path
from tempfile import TemporaryDirectory


class Homes:
    """The running session's home, and named copies of earlier ones. None is on disk until it is asked for."""

    def __init__(self) -> None:
        self._root: TemporaryDirectory[str] | None = None
        self._is_open = False
        self.most_bytes: int | None = None
        """The size of the largest home that was kept, or None if none has held a file."""

    def open(self, source: str | None) -> Path:
        """This session's home. The path is the same in every session, since agents store paths."""
        self._root = self._root or TemporaryDirectory(prefix="past-env-", ignore_cleanup_errors=True)
        home, self._is_open = self._path("home"), True
        if source and self._path(source).exists():
            shutil.copytree(self._path(source), home, symlinks=True)
        else:
            home.mkdir()
        return home

    def end_session(self, keep_as: str | None = None) -> list[str]:
        """Remove the session's home, or keep it under a name. Gives a warning for each kind of thing that is lost."""
        if not self._is_open:
            return []
        self._is_open, home, warnings = False, self._path("home"), []
        if keep_as:
            self._discard(keep_as)
            if home.is_dir():  # The agent may have removed it.
                warnings = _make_copyable(home)
                if sizes := [path.lstat().st_size for path in home.rglob("*") if not path.is_dir()]:
                    self.most_bytes = max(self.most_bytes or 0, sum(sizes))
                home.rename(self._path(keep_as))
        self._discard("home")
        return warnings

    def holds_files(self, name: str) -> bool:
        return self._root is not None and any(path.is_file() for path in self._path(name).rglob("*"))

    def close(self) -> None:
        if self._root:
            self._root.cleanup()

    def _path(self, name: str) -> Path:
        assert self._root
        return Path(self._root.name, name)

    def _discard(self, name: str) -> None:
        """Unlike `rmtree`, a `TemporaryDirectory` also removes what an agent has made read-only."""
        if os.path.lexists(folder := self._path(name)):
            with TemporaryDirectory(dir=folder.parent, ignore_cleanup_errors=True) as bin:
                folder.rename(Path(bin, "gone"))


def _make_copyable(home: Path) -> list[str]:
    """A copy that failed would fail the next session, which has done nothing wrong."""
    warnings = []
    for parent, folders, files in os.walk(home):
        for path in (Path(parent, name) for name in (*folders, *files)):
            mode = path.lstat().st_mode
            if stat.S_ISDIR(mode):
                path.chmod(mode | stat.S_IRWXU)
            elif stat.S_ISREG(mode):
                path.chmod(mode | stat.S_IRUSR)
            elif not stat.S_ISLNK(mode):
                path.unlink()
                kind = "a socket" if stat.S_ISSOCK(mode) else "a FIFO" if stat.S_ISFIFO(mode) else "a device"
                warnings.append(f"context.home held {kind}, which cannot be copied, so later sessions do not have it.")
    return sorted(set(warnings))
