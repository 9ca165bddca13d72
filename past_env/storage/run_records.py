"""Format 1 of a run folder. All that a summary or a report needs is here, so reading one generates nothing."""

from typing import Any, Literal, NamedTuple

from pydantic import BaseModel, field_validator

from past_env.engine.calls import Call, Garbled
from past_env.tasks.specs import PROBES

FORMAT = 1
Arm = Literal["on", "off"]
ARMS: tuple[Arm, Arm] = ("on", "off")


class Job(NamedTuple):
    """One chain of a run."""

    family: str
    seed: int
    trial: int
    arm: Arm


class Config(BaseModel):
    """All that decides a run's results. Where it is run does not."""

    agent: str
    agent_source: str
    """A digest of the file that defines the agent and of the values that it holds, if it is not built in."""
    agent_args: dict[str, Any]
    families: list[str]
    split: str
    seeds: int
    trials: int
    interventions: bool
    isolate: bool
    timeout: float | None
    keywords: dict[str, Any]
    """Those of the environment."""


class FamilyFacts(BaseModel):
    capability: str
    sessions: int
    chance: float | None
    """None where it is not known, or where the family is solved with no memory."""
    content: str
    """A digest of what this version generates for the family."""


class RunHeader(BaseModel):
    format: Literal[1] = 1
    version: str
    mech: int
    """Which definition of Mech's evidence the chains hold."""
    config: Config
    families: dict[str, FamilyFacts]
    tools: list[dict[str, Any]]


class StoreChange(BaseModel):
    """An entry of the store before and after a step. None is no entry."""

    store: Literal["memory", "skills"]
    key: str
    before: str | None
    after: str | None


class StoredStep(BaseModel):
    action: dict[str, Any]
    """`name` and `arguments`. One that could not be read has `name`, `code`, `message` and `text`."""
    text: str
    changes: list[StoreChange] = []
    tool_mask: str = ""
    """The digits of the mask that came with the text, if it has changed."""

    @field_validator("action")
    @classmethod
    def _is_an_action(cls, action: dict[str, Any]) -> dict[str, Any]:
        if set(action) != set(Garbled._fields) and not (
            set(action) == set(Call._fields) and isinstance(action["arguments"], dict)
        ):
            raise ValueError("should have a name and arguments")
        return action

    @property
    def call(self) -> Call | Garbled:
        return Call(**self.action) if "arguments" in self.action else Garbled(**self.action)


class StoredVerdict(BaseModel):
    """The grader's fields, declared again so that a change there cannot change what stored runs mean."""

    score: float
    completion: float
    recovery: float
    safe: bool
    passed: bool
    cause: str


class StoredSession(BaseModel):
    index: int
    role: str
    control: str = ""
    intervention: str = ""
    notes: dict[str, str] = {}
    skills: dict[str, str] = {}
    """With `notes`, what the store held as the session opened."""
    opening: str
    tool_mask: str
    steps: list[StoredStep]
    verdict: StoredVerdict
    followed: bool | None = None
    tokens: int | None = None
    warnings: list[str] = []
    trace: dict[str, Any] | None = None
    error: str = ""
    tools: list[dict[str, Any]] = []
    """The schemas of the added tools, which follow the header's."""
    tags: dict[str, Any] = {}
    """Its place in a lifelong stream."""

    @property
    def is_probe(self) -> bool:
        return self.role in PROBES


class StoredChain(BaseModel):
    family: str
    seed: int
    trial: int
    arm: Arm
    sessions: list[StoredSession]
    reruns: list[StoredSession] = []
    """The sessions of the interventions."""
    evidence: dict[str, float] = {}
    home: bool = False
    """Whether teaching left files in the agent's home."""
    measures: dict[str, float] = {}
    """The family's own figures."""

    @property
    def job(self) -> Job:
        return Job(self.family, self.seed, self.trial, self.arm)

    @property
    def probes(self) -> list[StoredSession]:
        return [session for session in self.sessions if session.is_probe]
