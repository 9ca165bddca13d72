"""A study folder on disk: a header, the snapshots of the learner's home, and logs of tasks, updates and queries."""

import shutil
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import Generic

from past_env.core.errors import UsageError
from past_env.core.system.atomic import explained, write_json
from past_env.storage import folders, snapshots
from past_env.storage.folders import REPORT, SUMMARY, Model
from past_env.storage.log import Log, as_line
from past_env.storage.study_records import FORMAT, Query, StudyHeader, TaskKey, TaskResult, UpdateAttempt

HEADER = "study.json"
SNAPSHOTS = "snapshots"
TASKS = "tasks.jsonl"
UPDATES = "updates.jsonl"
QUERIES = "queries.jsonl"


class Records(Generic[Model]):
    """A log of one kind of record, all of which are also kept in memory."""

    def __init__(self, path: Path, model: type[Model]) -> None:
        self._log = Log(path)
        self.entries = [line.parsed(model) for line in self._log.lines()]

    def append(self, entry: Model) -> None:
        self._log.append(as_line(entry))
        self.entries.append(entry)


class StudyFolder:
    """The tasks, updates and queries that a study folder holds."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.header = folders.read_header(StudyHeader, folder / HEADER, FORMAT)
        self.tasks = Records(folder / TASKS, TaskResult)
        self.updates = Records(folder / UPDATES, UpdateAttempt)
        self.queries = Records(folder / QUERIES, Query)
        self.results = self._results_that_count()
        self._require_all_updates()

    def add(self, result: TaskResult) -> None:
        self.tasks.append(result)
        if not result.lost:
            self.results[result.task] = result

    def set_header(self, header: StudyHeader) -> None:
        write_json(self.folder / HEADER, header.model_dump())
        self.header = header
        self.results = self._results_that_count()

    @property
    def is_over(self) -> bool:
        if self.header.sealed_seed is None:
            return False
        return all(task in self.results for tasks in self.header.final_tasks() for task in tasks)

    @property
    def attempts(self) -> list[UpdateAttempt]:
        """Each attempt at an update, as it was last written."""
        return [*{(attempt.round, attempt.number): attempt for attempt in self.updates.entries}.values()]

    @property
    def finished_updates(self) -> dict[int, UpdateAttempt]:
        """For each round that is over, the attempt that made its snapshot. Round 0 only makes the learner."""
        return {attempt.round: attempt for attempt in self.attempts if attempt.finished}

    @property
    def counted_queries(self) -> list[Query]:
        """The queries of finished updates. What another attempt learned is gone, so its queries are given back."""
        finished = {(attempt.round, attempt.number) for attempt in self.finished_updates.values()}
        return [query for query in self.queries.entries if (query.round, query.attempt) in finished]

    @property
    def spent_queries(self) -> int:
        return sum(not query.refused for query in self.counted_queries)

    def home(self, version: int) -> AbstractContextManager[Path]:
        """A temporary copy of this version's snapshot."""
        if not self._snapshot(version).is_dir():
            raise UsageError(f"{self._snapshot(version)} is missing, and the study cannot go on without it.")
        return snapshots.working_copy(self._snapshot(version))

    def save_snapshot(self, home: Path, version: int) -> None:
        """A snapshot counts only once its update is logged as finished. Until then it can be replaced."""
        with explained(self.folder, "write to"):
            shutil.rmtree(self._snapshot(version), ignore_errors=True)
            snapshots.copy(home, self._snapshot(version))

    def _snapshot(self, version: int) -> Path:
        return self.folder / SNAPSHOTS / str(version)

    def _results_that_count(self) -> dict[TaskKey, TaskResult]:
        """The summary's scores are all by the header's grader. A training task stands as the learner was shown it."""
        return {
            result.task: result
            for result in self.tasks.entries
            if not result.lost and (result.grader == self.header.grader or result.task.view == "training")
        }

    def _require_all_updates(self) -> None:
        """A version that has played a task was made by a finished update. If the log lacks it, the log is damaged."""
        played = {result.task.version for result in self.tasks.entries}
        if self.header.sealed_seed is not None:
            played.add(self.header.config.rounds)
        if missing := played - self.finished_updates.keys():
            raise UsageError(
                f"{self.folder / UPDATES} is cut short: it lacks the end of round {min(missing)}, which was played. "
                "Restore the file, or use another folder."
            )


def holds_study(folder: Path) -> bool:
    return folders.holds(folder, HEADER)


def stored_edition(folder: Path) -> int | None:
    """The edition of the study in this folder, if it holds one."""
    if not holds_study(folder):
        return None
    return int(folders.read_header(StudyHeader, folder / HEADER, FORMAT).config.keywords["edition"])


@contextmanager
def studying(folder: Path, header: StudyHeader) -> Iterator[StudyFolder]:
    """Lock the folder, and start a study in it or open the one that it holds.

    Until its first round is over, a study with another configuration is started anew. After that it is refused.
    """
    with folders.locked(folder):
        if not holds_study(folder):
            folders.require_vacant(folder, HEADER, (SNAPSHOTS, TASKS, UPDATES, QUERIES, SUMMARY, REPORT, "run.json"))
            write_json(folder / HEADER, header.model_dump())
        study = StudyFolder(folder)
        if change := _first_change(study.header, header):
            if 1 in study.finished_updates:
                raise UsageError(
                    f"{folder} holds a study with a different configuration: {change}. Use another folder."
                )
            with explained(folder, "write to"):
                for name in (TASKS, QUERIES, UPDATES):
                    (folder / name).unlink(missing_ok=True)
            write_json(folder / HEADER, header.model_dump())
            study = StudyFolder(folder)
        yield study


def _first_change(old: StudyHeader, new: StudyHeader) -> str:
    if change := folders.first_difference(old.config.settings(), new.config.settings()):
        return change
    digests_compare = (old.version, old.grader) == (new.version, new.grader)
    if digests_compare and any(facts.content != new.families[name].content for name, facts in old.families.items()):
        return "its tasks have other content now"
    return ""
