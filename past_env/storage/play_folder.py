"""A play folder on disk: one log, with a header and then each action with what came back. No state is stored."""

from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, Field

from past_env.core.errors import UsageError
from past_env.storage import folders
from past_env.storage.log import Log, as_line
from past_env.storage.run_records import StoredKeywords

FORMAT = 1
RECORD = "play.jsonl"
_SECONDS_TO_WAIT = 60


class PlayHeader(BaseModel):
    """Which chain is played."""

    format: Literal[1] = 1
    content: str = ""
    """A digest of the world file, if there is one. Any other chain is checked by the observations in the log."""
    grader: int = 1
    """The version of the grader that the chain was started with."""
    family: str
    seed: int
    split: str
    persistence: bool
    controls: bool
    text: str
    """The first observation."""
    world: str | None = None
    keywords: StoredKeywords = Field({}, validate_default=True)
    """Further keywords of the environment."""

    def env_keywords(self) -> dict[str, Any]:
        """All the keywords that make this chain's environment."""
        return self.keywords | self.model_dump(include={"family", "split", "persistence", "controls", "world"})


class PlayStep(BaseModel):
    """One action, and the text that came back."""

    action: str
    text: str
    verdict: dict[str, Any] | None = None
    """The verdict, if the action ended a session. The text is then the next session's opening."""
    last: bool = False
    """Whether the action ended the chain."""


class PlayLog:
    """The header and the steps that a play folder held when it was read."""

    def __init__(self, folder: Path) -> None:
        self.path = folder / RECORD
        self._log = Log(self.path)
        lines = list(self._log.lines())
        if not lines:
            raise UsageError(f"{folder} holds no chain. Start one with --family NAME --seed N.")
        folders.require_format(lines[0].data, self.path, FORMAT)
        self.header = lines[0].parsed(PlayHeader)
        self.steps = [line.parsed(PlayStep) for line in lines[1:]]

    def append(self, step: PlayStep) -> None:
        self._log.append(as_line(step))
        self.steps.append(step)


def holds_chain(folder: Path) -> bool:
    return folders.holds(folders.usable_path(folder), RECORD)


def require_no_chain(folder: Path) -> None:
    if holds_chain(folder):
        raise UsageError(f"{folder} already holds a chain. Go on with it, or start in another folder.")


def create(folder: Path, header: PlayHeader) -> None:
    with locked(folder):
        require_no_chain(folder)
        Log(folder / RECORD).append(as_line(header))


def locked(folder: Path) -> AbstractContextManager[None]:
    """Agents send commands in parallel, and each must see the steps before it. So a command waits for its turn."""
    return folders.locked(folder, "play.lock", _SECONDS_TO_WAIT)
