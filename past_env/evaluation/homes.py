"""An agent's own folder, kept, emptied and restored as the store is."""

import shutil
from pathlib import Path
from tempfile import TemporaryDirectory


class Homes:
    """The homes of one chain. Nothing touches the disk until an agent asks for its home."""

    def __init__(self) -> None:
        self._root: TemporaryDirectory[str] | None = None

    def open(self, inherits: bool) -> Path:
        """This session's home. The path is the same in every session, since agents store paths."""
        self._root = self._root or TemporaryDirectory(prefix="past-env-", ignore_cleanup_errors=True)
        home, kept = self._paths(self._root)
        if inherits and kept.exists():
            shutil.copytree(kept, home, symlinks=True)
        else:
            home.mkdir()
        return home

    def end_session(self, keep: bool) -> None:
        if self._root is None:
            return
        home, kept = self._paths(self._root)
        if keep and home.exists():
            self._discard(kept, self._root)
            home.rename(kept)
        self._discard(home, self._root)

    def close(self) -> None:
        if self._root:
            self._root.cleanup()

    @staticmethod
    def _paths(root: TemporaryDirectory[str]) -> tuple[Path, Path]:
        return Path(root.name, "home"), Path(root.name, "kept")

    @staticmethod
    def _discard(folder: Path, root: TemporaryDirectory[str]) -> None:
        """Unlike `rmtree`, a `TemporaryDirectory` also removes what an agent has made read-only."""
        if folder.exists():
            with TemporaryDirectory(dir=root.name, ignore_cleanup_errors=True) as bin:
                folder.rename(Path(bin, "gone"))
