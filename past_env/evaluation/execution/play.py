"""A chain that is played one call at a time, with its record kept in a folder.

The record is JSON lines: a header, and then each action with what came back. The state is never stored. It is
rebuilt by replaying the actions.
"""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Literal, Self

from filelock import FileLock, Timeout
from pydantic import BaseModel, ValidationError

from past_env.core.errors import UsageError
from past_env.core.signature import explain
from past_env.core.tool import Tool
from past_env.envs.base import Observation
from past_env.envs.chain import SessionChain
from past_env.envs.make import make_chain
from past_env.evaluation.execution.content import content_digest, family_digest
from past_env.worlds.loading import load_world

RECORD = "play.jsonl"


class PlayHeader(BaseModel):
    format: Literal[1] = 1
    content: str
    family: str
    seed: int
    split: str
    persistence: bool
    controls: bool
    text: str
    """The first observation."""
    world: str | None = None

    def env(self) -> SessionChain:
        return make_chain(**self.model_dump(include={"family", "split", "persistence", "controls", "world"}))

    def current_content(self) -> str:
        if self.world:
            return family_digest(self.family, self.split, {"world": self.world})
        return content_digest(self.family, self.split, self.seed)


class Entry(BaseModel):
    action: str
    text: str
    verdict: dict[str, Any] | None = None
    last: bool = False


class PlayFolder:
    def __init__(self, folder: Path, header: PlayHeader, entries: list[Entry]) -> None:
        self.header, self.entries = header, entries
        self._path = folder / RECORD

    @classmethod
    def start(
        cls,
        folder: Path,
        family: str | None,
        seed: int,
        split: str,
        persistence: bool,
        controls: bool,
        world: Path | None = None,
    ) -> Self:
        env = make_chain(family=family, split=split, controls=controls, persistence=persistence, world=world)
        observation, info = env.reset(seed=seed)
        setup = {"family": info["family"], "seed": seed, "split": split, "persistence": persistence}
        setup |= {"controls": controls, "text": observation["text"], "world": world and load_world(world).path}
        game = cls(folder, PlayHeader(content="", **setup), [])
        game.header.content = game.header.current_content()
        with _locked(folder, create=True):
            if game._path.exists():
                raise UsageError(f"{folder} already holds a chain. Go on with it, or start in another folder.")
            game._append(game.header)
        return game

    @classmethod
    def open(cls, folder: Path) -> Self:
        """Reading a record needs nothing of the version that wrote it."""
        path = folder / RECORD
        if not path.is_file():
            raise UsageError(f"{folder} holds no chain. Start one with --family NAME --seed N.")
        first, *rest = _whole_lines(path.read_bytes()) or [b""]
        return cls(folder, _read(PlayHeader, first, path, 1), [_read(Entry, x, path, n) for n, x in enumerate(rest, 2)])

    @property
    def over(self) -> bool:
        return bool(self.entries) and self.entries[-1].last

    @property
    def verdicts(self) -> list[dict[str, Any]]:
        return [entry.verdict for entry in self.entries if entry.verdict]

    @property
    def opening(self) -> str:
        """The first text of the current session."""
        return next((entry.text for entry in reversed(self.entries) if entry.verdict), self.header.text)

    def tools(self) -> list[Tool]:
        """Those that are on offer now."""
        env, observation = self._replayed()
        every = env.episode.tools.values()
        return [tool for tool, offered in zip(every, observation["tool_mask"], strict=True) if offered]

    def has_new_tools(self) -> bool:
        """Whether the session that has just opened has other tools than the last one opened with."""
        opened = max([0, *(place for place, entry in enumerate(self.entries[:-1], 1) if entry.verdict)])
        earlier = PlayFolder(self._path.parent, self.header, self.entries[:opened])
        return [tool.schema() for tool in earlier.tools()] != [tool.schema() for tool in self.tools()]

    def step(self, action: str, session: int | None = None) -> Entry:
        """If a session is given, the action is meant for that one alone."""
        with _locked(self._path.parent):
            self.entries = self.open(self._path.parent).entries  # Another command may have moved it on.
            if self.over:
                raise UsageError("This chain is over. See its results with --show, or start in another folder.")
            if session not in (None, len(self.verdicts)):
                raise UsageError("Another command has ended this session.")
            observation, _, last, _, info = self._replayed()[0].step(action)
            action = action.encode(errors="backslashreplace").decode()
            entry = Entry(action=action, text=observation["text"], verdict=info.get("verdict"), last=last)
            self._append(entry)
        self.entries.append(entry)
        return entry

    def _replayed(self) -> tuple[Any, Observation]:
        header = self.header
        env = header.env()
        observation, _ = env.reset(seed=header.seed)
        same = header.content == header.current_content()
        for entry in self.entries:
            if same := same and not entry.last:
                observation = env.step(entry.action)[0]
                same = observation["text"] == entry.text
        if not same:
            raise UsageError(
                f"{self._path} cannot be continued: it was edited, or made by a version that generates other content. "
                "Its transcript can still be read. Start again in another folder."
            )
        return env, observation

    def _append(self, line: BaseModel) -> None:
        with self._path.open("ab+") as file:
            file.seek(0)
            kept = file.read()
            if not kept.endswith(b"\n") and kept:
                file.truncate(0 if not (lines := _whole_lines(kept)) else kept.rindex(lines[-1]) + len(lines[-1]))
                file.write(b"\n")
            file.write(json.dumps(line.model_dump(), ensure_ascii=False).encode() + b"\n")
            file.flush()
            os.fsync(file.fileno())


def _whole_lines(data: bytes) -> list[bytes]:
    """A command that was killed may have left half a line. Its step was never shown, so it never happened."""
    *lines, tail = data.removeprefix(b"\xef\xbb\xbf").split(b"\n")
    try:
        json.loads(tail)
    except ValueError:
        tail = b""
    return [line for line in (*lines, tail) if line.strip()]


def _read(model: Any, line: bytes, path: Path, number: int) -> Any:
    try:
        return model.model_validate_json(line)
    except ValidationError as error:
        if any(problem["loc"] == ("format",) for problem in error.errors()):
            raise UsageError(f"{path} is in a newer format. Upgrade past-env to open it.") from None
        broken = error.errors()[0]["type"] == "json_invalid"
        raise UsageError(f"{path}, line {number}: {'not JSON.' if broken else explain(error, ())}") from None


@contextmanager
def _locked(folder: Path, create: bool = False) -> Iterator[None]:
    """Agents send commands in parallel, and each must see the steps before it."""
    try:
        if create:
            folder.mkdir(parents=True, exist_ok=True)
        with FileLock(folder / "play.lock", timeout=60):
            yield
    except Timeout:
        raise UsageError(f"Another command has been using {folder} for a minute. Try again when it ends.") from None
    except OSError as error:
        raise UsageError(f"Cannot write to {folder}: {error.strerror}.") from None
