"""A run folder on disk. Each finished chain is one line, so whatever stops a run can tear only the last."""

import json
import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np

from past_env.core.atomic import explained, write_json
from past_env.core.errors import UsageError, quoted
from past_env.evaluation.metrics.ledger import ChainFigures, Ledger
from past_env.storage.folders import NOT_JSON, locked, read_header, require_vacant, unshared, validated
from past_env.storage.run_records import ARMS, FORMAT, Job, RunHeader, StoredChain

HEADER, CHAINS, SUMMARY, REPORT = "run.json", "chains.jsonl", "summary.json", "report.html"
SUMMARY_TABLE, SESSION_TABLE = "summary.csv", "sessions.csv"


class RunFolder:
    """What a folder holds now. Transcripts stay on disk until they are asked for."""

    def __init__(self, folder: str | os.PathLike[str]) -> None:
        self.folder = Path(folder)
        if not (self.folder / HEADER).is_file():
            raise UsageError(f"{self.folder} holds no run. Make one with: past-env bench --out DIR")
        self.header = read_header(RunHeader, self.folder / HEADER, FORMAT)
        self.ledger, config = Ledger(self.header), self.header.config
        self._places = {name: np.full((config.seeds, config.trials, len(ARMS)), -1) for name in self.header.families}
        self.length = 0
        """Of the whole lines."""
        if (self.folder / CHAINS).exists():
            with explained(self.folder, "read"), (self.folder / CHAINS).open("rb") as file:
                self._scan(file)

    def chain(self, job: Job) -> StoredChain:
        with (self.folder / CHAINS).open("rb") as file:
            file.seek(self._places[job.family][_index(job)])
            return StoredChain.model_validate(json.loads(file.readline()))

    def chains(self) -> Iterator[StoredChain]:
        """By family, seed, trial and arm, in whatever order they were played."""
        for family, places in self._places.items():
            for seed, trial, arm in np.argwhere(places >= 0).tolist():
                yield self.chain(Job(family, seed, trial, ARMS[arm]))

    def place(self, job: Job, length: int) -> None:
        """Note that the next line is this chain's."""
        if self._places[job.family][_index(job)] < 0:
            self._places[job.family][_index(job)] = self.length
        self.length += length

    def _scan(self, file: BinaryIO) -> None:
        config = self.header.config
        for number, line in enumerate(file, 1):
            where = f"{self.folder / CHAINS}, line {number}"
            if not line.strip():
                self.length += len(line)
                continue
            try:
                chain = validated(StoredChain, json.loads(line), where)
            except NOT_JSON:
                if line.endswith(b"\n") and file.read(4096).strip():
                    raise UsageError(
                        f"{where} is not JSON. Delete that line, and bench will play its chain again."
                    ) from None
                return
            known = chain.family in self._places and chain.seed in range(config.seeds)
            if not (known and chain.trial in range(config.trials) and chain.probes):
                raise UsageError(f"{where} is not a chain of this run. Move it out of the file.")
            self.place(chain.job, len(line))
            self.ledger.add(chain.job, ChainFigures.of(chain))


class Writer:
    def __init__(self, run: RunFolder, file: BinaryIO) -> None:
        self.run, self._file = run, file
        file.truncate(run.length)
        file.seek(max(0, run.length - 1))
        if file.read(1) not in (b"", b"\n"):  # An editor has taken the last line's end away.
            run.length += file.write(b"\n")

    def append(self, job: Job, line: bytes) -> None:
        with explained(self.run.folder, "write to"):
            try:
                rest = memoryview(line)
                while rest:
                    rest = rest[self._file.write(rest) :]
                os.fsync(self._file.fileno())
            except OSError:
                with suppress(OSError):
                    self._file.truncate(self.run.length)
                raise
        self.run.place(job, len(line))


def as_line(chain: StoredChain) -> bytes:
    return json.dumps(chain.model_dump()).encode() + b"\n"


@contextmanager
def writing(folder: Path, header: RunHeader) -> Iterator[Writer]:
    """Start a run in the folder, or go on with the one that it holds."""
    with locked(folder), ExitStack() as stack:
        with explained(folder, "write to"):
            if fresh := not (folder / HEADER).exists():
                require_vacant(folder, HEADER, (CHAINS, SUMMARY, REPORT, SUMMARY_TABLE, SESSION_TABLE, "study.json"))
                write_json(folder / HEADER, header.model_dump())
            _require_same(read_header(RunHeader, folder / HEADER, FORMAT), header, folder)
            run = RunFolder(folder)
            writer = Writer(run, stack.enter_context((folder / CHAINS).open("ab+", buffering=0)))
        try:
            yield writer
        except UsageError:
            if fresh and not run.length:  # A mistyped model, say. The mended command must not be refused.
                for name in (HEADER, CHAINS):
                    (folder / name).unlink()
            raise


def differences(one: RunHeader, other: RunHeader) -> dict[str, tuple[Any, Any]]:
    """The settings that two runs do not share, with the value in each."""

    def flat(header: RunHeader) -> dict[str, Any]:
        args = {f"agent argument {name}": value for name, value in header.config.agent_args.items()}
        return header.config.model_dump(exclude={"keywords", "agent_args"}) | header.config.keywords | args

    return unshared(flat(one), flat(other))


def _require_same(old: RunHeader, new: RunHeader, folder: Path) -> None:
    for name, (there, here) in differences(old, new).items():
        change = f"{name} is {quoted(there)} there and {quoted(here)} here"
        change = "the agent has been edited since, or holds other values" if name == "agent_source" else change
        raise UsageError(f"{folder} holds a run with a different configuration: {change}. Use another folder.")
    if old.mech != new.mech or any(facts.content != new.families[name].content for name, facts in old.families.items()):
        raise UsageError(
            f"{folder} cannot be resumed: past-env {old.version} made it, and this version has other content or Mech. "
            "It can still be read with report and compare. Use another folder."
        )


def _index(job: Job) -> tuple[int, int, int]:
    return job.seed, job.trial, ARMS.index(job.arm)
