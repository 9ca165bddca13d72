"""A study folder on disk: a header, the snapshots, and three logs that only grow."""

import json
import os
import shutil
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import Any, Generic

from past_env.core.atomic import explained, write_json
from past_env.core.errors import UsageError, quoted
from past_env.evaluation.studies import snapshots
from past_env.storage import folders
from past_env.storage.folders import Model
from past_env.storage.run_folder import REPORT, SUMMARY
from past_env.storage.study_records import FORMAT, Attempt, Query, Result, StudyHeader, Task

HEADER, SNAPSHOTS, TASKS, UPDATES, QUERIES = "study.json", "snapshots", "tasks.jsonl", "updates.jsonl", "queries.jsonl"


class Log(Generic[Model]):
    """Whatever stops a study can tear only the last line, which is dropped when the next is written."""

    def __init__(self, path: Path, model: type[Model]) -> None:
        with explained(path.parent, "read"):
            data = path.read_bytes() if path.exists() else b""
        self._path, self._length = path, data.rfind(b"\n") + 1
        self.entries: list[Model] = []
        for number, line in enumerate(data.split(b"\n"), 1):
            try:
                self.entries.append(folders.validated(model, json.loads(line), f"{path}, line {number}"))
            except folders.NOT_JSON:
                if line.strip() and number <= data.count(b"\n"):
                    raise UsageError(f"{path}, line {number} is not JSON. Delete that line.") from None
                self._unended = b""
            else:
                self._unended = line  # If it is the last, an editor has taken its end away.

    def append(self, entry: Model) -> None:
        lines = b"".join([line + b"\n" for line in (self._unended, json.dumps(entry.model_dump()).encode()) if line])
        with explained(self._path.parent, "write to"), self._path.open("ab") as file:
            file.truncate(self._length)
            file.write(lines)
            file.flush()
            os.fsync(file.fileno())
        self._length, self._unended = self._length + len(lines), b""
        self.entries.append(entry)


class Study:
    """What a folder holds now."""

    def __init__(self, folder: Path) -> None:
        self.folder, self.header = folder, folders.read_header(StudyHeader, folder / HEADER, FORMAT)
        self.tasks, self.updates = Log(folder / TASKS, Result), Log(folder / UPDATES, Attempt)
        self.queries = Log(folder / QUERIES, Query)
        self.results: dict[Task, Result] = {result.task: result for result in self.tasks.entries if not result.lost}

    def add(self, result: Result) -> None:
        self.tasks.append(result)
        self.results |= {} if result.lost else {result.task: result}

    @property
    def attempts(self) -> list[Attempt]:
        return [*{(attempt.round, attempt.number): attempt for attempt in self.updates.entries}.values()]

    @property
    def kept(self) -> dict[int, Attempt]:
        """For each round that is over, the attempt that made its snapshot."""
        return {attempt.round: attempt for attempt in self.attempts if attempt.finished}

    @property
    def spent_queries(self) -> int:
        """What an attempt learned went with it if it broke off, so its queries are given back."""
        kept = {(attempt.round, attempt.number) for attempt in self.kept.values()}
        return sum((query.round, query.attempt) in kept and not query.refused for query in self.queries.entries)

    def snapshot(self, version: int) -> Path:
        return self.folder / SNAPSHOTS / str(version)

    def home(self, version: int) -> AbstractContextManager[Path]:
        if not self.snapshot(version).is_dir():
            raise UsageError(f"{self.snapshot(version)} is missing, and the study cannot go on without it.")
        return snapshots.working_copy(self.snapshot(version))

    def keep(self, home: Path, version: int) -> None:
        """A snapshot counts once the log says so. One that it does not name may be half written, and is replaced."""
        with explained(self.folder, "write to"):
            shutil.rmtree(self.snapshot(version), ignore_errors=True)
            snapshots.copy(home, self.snapshot(version))

    def unseal(self, seed: int) -> None:
        self.header = self.header.model_copy(update={"sealed_seed": seed})
        write_json(self.folder / HEADER, self.header.model_dump())


@contextmanager
def studying(folder: Path, header: StudyHeader) -> Iterator[Study]:
    """Start a study in the folder, or go on with the one that it holds."""
    with folders.locked(folder):
        if not (folder / HEADER).exists():
            folders.require_vacant(folder, HEADER, (SNAPSHOTS, TASKS, UPDATES, QUERIES, SUMMARY, REPORT, "run.json"))
            write_json(folder / HEADER, header.model_dump())
        study = Study(folder)
        if changes := _changes(study.header, header):
            if any(study.kept):  # Round 0 only makes the learner. Until round 1 is over, a mended command starts anew.
                raise UsageError(
                    f"{folder} holds a study with a different configuration: {changes}. Use another folder."
                )
            for name in (TASKS, UPDATES, QUERIES):
                (folder / name).unlink(missing_ok=True)
            write_json(folder / HEADER, header.model_dump())
            study = Study(folder)
        yield study


def _changes(old: StudyHeader, new: StudyHeader) -> str:
    def flat(header: StudyHeader) -> dict[str, Any]:
        args = {f"learner argument {name}": value for name, value in header.config.learner_args.items()}
        return header.config.model_dump(exclude={"keywords", "learner_args"}) | header.config.keywords | args

    for name, (there, here) in folders.unshared(flat(old), flat(new)).items():
        edited = "the learner has been edited since, or holds other values"
        return edited if name == "learner_source" else f"{name} is {quoted(there)} there and {quoted(here)} here"
    same = all(facts.content == new.families[name].content for name, facts in old.families.items())
    return "" if same else f"past-env {old.version} made it, and this version has other content"
