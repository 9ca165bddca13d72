"""A run folder on disk: a header, and a log with a line for each finished chain."""

import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import count
from os import PathLike
from pathlib import Path

from past_env.core.errors import UsageError
from past_env.core.system.atomic import explained, replacing, write_json
from past_env.storage import folders
from past_env.storage.folders import REPORT, SUMMARY
from past_env.storage.log import Log, as_line
from past_env.storage.run_records import ARMS, FORMAT, ChainKey, RunHeader, StoredCeiling, StoredChain

HEADER = "run.json"
CHAINS = "chains.jsonl"
CEILING = "ceiling.jsonl"
SUMMARY_TABLE = "summary.csv"
SESSION_TABLE = "sessions.csv"


class RunFolder:
    """The chains that a folder holds. Transcripts stay on disk until they are asked for."""

    def __init__(self, folder: str | PathLike[str]) -> None:
        self.folder = folders.usable_path(folder)
        if not folders.holds(self.folder, HEADER):
            raise UsageError(f"{self.folder} holds no run. Make one with: past-env bench --out DIR")
        self.header = folders.read_header(RunHeader, self.folder / HEADER, FORMAT)
        self._log = Log(self.folder / CHAINS, "Delete that line, and bench will play its chain again.")
        self._ceiling = Log(self.folder / CEILING, "Delete that line, and bench --ceiling will play its chain again.")
        self._offsets: dict[ChainKey, int] | None = None

    def scan(self) -> Iterator[StoredChain]:
        """Read and check the whole log, and give each chain in the order that it was written. A repeat is skipped."""
        offsets: dict[ChainKey, int] = {}
        for line in self._log.lines():
            chain = line.parsed(StoredChain)
            if not (self.header.has_chain(chain.key) and chain.probes):
                raise UsageError(f"{line.where} is not a chain of this run. Move it out of the file.")
            if chain.key not in offsets:
                offsets[chain.key] = line.offset
                yield chain
        self._offsets = offsets

    def __len__(self) -> int:
        return len(self._index())

    def chain(self, key: ChainKey) -> StoredChain:
        return StoredChain.model_validate(self._log.read_at(self._index()[key]))

    def chains(self) -> Iterator[StoredChain]:
        """Each chain by family, seed, trial and arm, in whatever order they were played."""
        place = {name: number for number, name in enumerate(self.header.families)}
        keys = sorted(self._index(), key=lambda key: (place[key.family], key.seed, key.trial, ARMS.index(key.arm)))
        return map(self.chain, keys)

    def append(self, key: ChainKey, line: bytes) -> None:
        self._index().setdefault(key, self._log.append(line))

    def ceiling(self) -> dict[tuple[str, int], tuple[float, ...]]:
        """`reference`'s curves by family and seed, without those that another version has played."""
        stored = (line.parsed(StoredCeiling) for line in self._ceiling.lines())
        return {(one.family, one.seed): one.curve for one in stored if one.versions == self.header.versions}

    def append_ceiling(self, played: StoredCeiling) -> None:
        self._ceiling.append(as_line(played))

    def set_header(self, header: RunHeader) -> None:
        write_json(self.folder / HEADER, header.model_dump())
        self.header = header

    def replace_chains(self, chains: Iterable[StoredChain]) -> None:
        """Put these in the place of all the chains. The run as it was is kept in a folder `before-regrading-N`."""
        with replacing(self.folder / CHAINS) as file:
            file.writelines(as_line(chain).decode() for chain in chains)
            names = (f"before-regrading-{number}" for number in count(1))
            backup = self.folder / next(name for name in names if not folders.holds(self.folder, name))
            backup.mkdir()
            for name in (HEADER, CHAINS):
                shutil.copyfile(self.folder / name, backup / name)
        self._offsets = None

    def _index(self) -> dict[ChainKey, int]:
        """Where each chain's line starts."""
        if self._offsets is None:
            for _ in self.scan():
                pass
        assert self._offsets is not None
        return self._offsets


def stored_edition(folder: Path | None) -> int | None:
    """The edition of the run in this folder, if it holds one."""
    return RunFolder(folder).header.config.keywords["edition"] if folder and folders.holds(folder, HEADER) else None


@contextmanager
def writing(folder: Path, header: RunHeader) -> Iterator[RunFolder]:
    """Lock the folder, and start a run in it or open the one that it holds, which must have this configuration."""
    with folders.locked(folder):
        is_new = not folders.holds(folder, HEADER)
        if is_new:
            folders.require_vacant(
                folder, HEADER, (CHAINS, CEILING, SUMMARY, REPORT, SUMMARY_TABLE, SESSION_TABLE, "study.json")
            )
            write_json(folder / HEADER, header.model_dump())
            with explained(folder, "write to"):
                (folder / CHAINS).touch()
        run = RunFolder(folder)
        if change := folders.first_difference(run.header.config.settings(), header.config.settings()):
            raise UsageError(f"{folder} holds a run with a different configuration: {change}. Use another folder.")
        try:
            yield run
        except UsageError:
            if is_new and len(run) == 0:  # A mistyped model, say. The mended command must not be refused.
                for name in (HEADER, CHAINS):
                    (folder / name).unlink()
            raise
