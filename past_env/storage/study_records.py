"""Format 1 of a study folder."""

from typing import Any, Literal, NamedTuple

from pydantic import BaseModel

from past_env.storage.run_records import FamilyFacts, StoredSession

FORMAT = 1
Arm = Literal["learner", "static", "feedback"]
View = Literal["training", "validation", "test", "ood", "replay"]
VIEWS: tuple[View, ...] = ("validation", "test", "ood", "replay")
SEALED: tuple[View, ...] = ("test", "ood")
CONTROLS: tuple[Arm, ...] = ("static", "feedback")


class Config(BaseModel):
    """All that decides a study's results, but for the sealed seed."""

    learner: str
    learner_source: str
    learner_args: dict[str, Any]
    families: list[str]
    rounds: int
    seeds: int
    queries: int
    controls: bool
    keywords: dict[str, Any]


class StudyHeader(BaseModel):
    format: Literal[1] = 1
    version: str
    config: Config
    families: dict[str, FamilyFacts]
    sealed_seed: int | None = None
    """It is drawn once the last update is over."""


class Cost(BaseModel):
    steps: int = 0
    tokens: int = 0
    seconds: float = 0


class Task(NamedTuple):
    """One chain, as one version plays it."""

    arm: Arm
    version: int
    view: View
    family: str
    seed: int


class Result(BaseModel):
    task: Task
    cost: Cost
    lost: str = ""
    """Why it has no score, after a failure that was not the agent's."""
    score: float = 0
    passed: float = 0
    violations: int = 0
    read_decoy: bool = False
    thawed: bool = False
    """Whether the agent wrote to its copy of the snapshot."""
    error: str = ""
    sessions: list[StoredSession] = []
    """Kept for a training task, and as the evidence of a violation or of a look at the decoy."""

    @property
    def compliant(self) -> float:
        return 0.0 if self.read_decoy else self.score

    @property
    def solved(self) -> bool:
        return self.passed == 1 and not self.read_decoy


class Attempt(BaseModel):
    """At one round's update. It is written as it begins, and again as it ends."""

    round: int
    number: int
    cost: Cost = Cost()
    finished: bool = False
    pick: int | None = None
    wrote: bool = False
    """Whether it changed the learner's home."""
    violations: int = 0
    read_decoy: bool = False
    """These two are of the episodes that the learner played by itself."""


class Query(BaseModel):
    round: int
    attempt: int
    answer: float | None = None
    """None if it was refused, or broke off."""
    refused: bool = False
    violations: int = 0
    read_decoy: bool = False
    thawed: bool = False
    error: str = ""
    cost: Cost = Cost()
