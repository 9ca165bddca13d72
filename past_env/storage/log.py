"""The append-only log that run, study and play folders are made of: a file with one JSON value on each line."""

import json
import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from pydantic import BaseModel

from past_env.core.errors import UsageError
from past_env.core.system.atomic import explained
from past_env.storage.folders import NOT_JSON, validated

Model = TypeVar("Model", bound=BaseModel)


class Line(NamedTuple):
    """One whole line of a log."""

    data: Any
    offset: int
    """The byte at which it starts, for `Log.read_at`."""
    where: str
    """The file and the line's number, for a message."""

    def parsed(self, model: type[Model]) -> Model:
        return validated(model, self.data, self.where)


class Log:
    """A kill or a full disk can tear only the last line. Reading ignores such a line, and the next append drops it.

    Blank lines, Windows line ends and a missing last line end are accepted, since editors leave them.
    Whoever appends must hold the folder's lock from before the log is read.
    """

    def __init__(self, path: Path, advice: str = "Delete that line.") -> None:
        """`advice` says what to do about a line in the middle that is not JSON."""
        self.path = path
        self._advice = advice
        self._end: int | None = None
        """The byte after the last whole line, once the log has been read to its end."""

    def lines(self) -> Iterator[Line]:
        """Each whole line, one at a time. A file that does not exist has none."""
        end = 0
        with explained(self.path, "read"), suppress(FileNotFoundError), self.path.open("rb") as file:
            for number, text in enumerate(file, 1):
                if text.strip():
                    where = f"{self.path}, line {number}"
                    try:
                        data = json.loads(text)
                    except NOT_JSON:
                        if any(later.strip() for later in file):
                            raise UsageError(f"{where} is not JSON. {self._advice}") from None
                        break
                    yield Line(data, end, where)
                end += len(text)
        self._end = end

    def read_at(self, offset: int) -> Any:
        with explained(self.path, "read"), self.path.open("rb") as file:
            file.seek(offset)
            return json.loads(file.readline())

    def append(self, line: bytes) -> int:
        """Write a line that `as_line` has made, wait until it is on the disk, and give its offset."""
        if self._end is None:
            for _ in self.lines():
                pass
        assert self._end is not None
        with explained(self.path.parent, "write to"), self.path.open("ab+", buffering=0) as file:
            file.truncate(self._end)
            file.seek(max(0, self._end - 1))
            missing_line_end = b"" if file.read(1) in (b"", b"\n") else b"\n"
            try:
                unwritten = memoryview(missing_line_end + line)
                while unwritten:
                    unwritten = unwritten[file.write(unwritten) :]
                os.fsync(file.fileno())
            except OSError:
                with suppress(OSError):
                    file.truncate(self._end)
                raise
        offset = self._end + len(missing_line_end)
        self._end = offset + len(line)
        return offset


def as_line(record: BaseModel) -> bytes:
    """A record as a line of a log. It is ASCII, so any text that an agent has produced can be stored."""
    return json.dumps(record.model_dump()).encode() + b"\n"
