"""An agent's own folder, kept, emptied and restored as the store is."""

import shutil
from pathlib import Path
from tempfile import TemporaryDirectory


class Homes:
    """The running session's home, and named copies of earlier ones. None is on disk until it is asked for."""

    def __init__(self) -> None:
        self._root: TemporaryDirectory[str] | None = None

    def open(self, source: str | None) -> Path:
        """This session's home. The path is the same in every session, since agents store paths."""
        self._root = self._root or TemporaryDirectory(prefix="past-env-", ignore_cleanup_errors=True)
        home = self._path("home")
        if source and self._path(source).exists():
            shutil.copytree(self._path(source), home, symlinks=True)
        else:
            home.mkdir()
        return home

    def end_session(self, keep_as: str | None = None) -> None:
        if self._root is None:
            return
        if keep_as and self._path("home").exists():
            self._discard(keep_as)
            self._path("home").rename(self._path(keep_as))
        self._discard("home")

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
        if (folder := self._path(name)).exists():
            with TemporaryDirectory(dir=folder.parent, ignore_cleanup_errors=True) as bin:
                folder.rename(Path(bin, "gone"))
