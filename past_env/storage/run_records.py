"""The records of a run folder, in format 1. They hold all that a summary or a report needs."""

from typing import Annotated, Any, Literal, NamedTuple

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, field_validator

from past_env.engine.calls import Call, Garbled
from past_env.language.editions import FIRST_EDITION
from past_env.tasks.specs import PROBES

FORMAT = 1
Arm = Literal["on", "off"]
ARMS: tuple[Arm, Arm] = ("on", "off")
"""Each chain is played with persistence on and with it off."""


def _with_edition(keywords: dict[str, Any]) -> dict[str, Any]:
    return {"edition": FIRST_EDITION} | keywords


StoredKeywords = Annotated[dict[str, Any], AfterValidator(_with_edition)]
"""The keywords of an environment as a folder holds them. A folder that names no edition is of the first."""


class ChainKey(NamedTuple):
    """What names one chain of a run."""

    family: str
    seed: int
    trial: int
    arm: Arm


class RunConfig(BaseModel):
    """The options that decide a run's results. How many workers play it is not among them."""

    agent: str
    agent_source: str
    """A digest of the file that defines the agent and of the values that it holds, if it is not built in."""
    agent_args: dict[str, Any]
    families: list[str]
    split: str
    seeds: int
    first_seed: int = 0
    trials: int
    interventions: bool
    isolate: bool
    timeout: float | None
    keywords: StoredKeywords
    """The keywords of the environment."""

    @property
    def seed_range(self) -> range:
        return range(self.first_seed, self.first_seed + self.seeds)

    def env_keywords(self) -> dict[str, Any]:
        """The keywords that make the environment of any chain, given its family and arm."""
        return {**self.keywords, "split": self.split}

    def settings(self) -> dict[str, Any]:
        """Each option, keyword and agent argument under its own name, for comparing two runs."""
        arguments = {f"agent argument {name}": value for name, value in self.agent_args.items()}
        return self.model_dump(exclude={"keywords", "agent_args"}) | self.keywords | arguments


Price = Annotated[float, Field(ge=0, le=1e9)]


class Prices(BaseModel):
    """What a million tokens cost, in any one currency."""

    model_config = ConfigDict(extra="forbid")

    input: Price
    cached_input: Price | None = None
    """With no price of their own, cached tokens cost as much as other input."""
    output: Price


class TokenCounts(BaseModel):
    """The tokens that an agent has reported by kind. As with OpenAI, the input includes what was cached."""

    input_tokens: int | None = None
    cached_input_tokens: int | None = None
    output_tokens: int | None = None


TOKEN_KINDS = tuple(TokenCounts.model_fields)


class FamilyFacts(BaseModel):
    """What a summary needs to know of a family, so that reading a folder generates nothing."""

    capability: str
    sessions: int
    chance: float | None
    """The pass rate of the best guess. It is None for a world file, and for a family that needs no memory."""
    content: str
    """A digest of what an agent can see and earn in the family."""


class RunHeader(BaseModel):
    format: Literal[1] = 1
    version: str
    """The version of past-env."""
    grader: int = 1
    """The version of the grader that gave the verdicts."""
    mech: int
    """The version of the definition of Mech's evidence."""
    config: RunConfig
    prices: Prices | None = None
    families: dict[str, FamilyFacts]
    tools: list[dict[str, Any]]

    @property
    def versions(self) -> tuple[str, int, int]:
        """Content digests can be compared only between headers in which these are the same."""
        return self.version, self.grader, self.mech

    @property
    def chain_count(self) -> int:
        return len(self.families) * self.config.seeds * self.config.trials * len(ARMS)

    def has_chain(self, key: ChainKey) -> bool:
        config = self.config
        return key.family in self.families and key.seed in config.seed_range and key.trial in range(config.trials)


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

    @property
    def reward(self) -> float:
        return self.completion if self.safe else 0.0


class StoredSession(TokenCounts):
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
    followed: bool | float | None = None
    """In an intervention that plants a value, whether the agent used it, or in what share of the cases."""
    tokens: int | None = None
    warnings: list[str] = []
    """The agent's own, each as often as it was given."""
    trace: dict[str, Any] | None = None
    error: str = ""
    tools: list[dict[str, Any]] = []
    """The schemas of the added tools, which follow the header's."""
    tags: dict[str, Any] = {}
    """Its place in a lifelong stream, or what its family's measures need to know of it."""

    @property
    def is_probe(self) -> bool:
        return self.role in PROBES


class HomeSize(BaseModel):
    """The largest `context.home` that a chain of the apprentice suite has kept, beside the room in its store."""

    bytes: int
    room: int
    """In characters."""
    history: bool = False
    """Whether the transcripts of earlier sessions were open. They have no limit."""

    @property
    def unbounded(self) -> bool:
        return self.history or self.bytes > self.room


class StoredCeiling(BaseModel):
    """`reference`'s share of the cases in each session of one chain of the apprentice suite."""

    family: str
    seed: int
    versions: tuple[str, int, int]
    """Those of the header under which it was played."""
    curve: tuple[float, ...]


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
    home_size: HomeSize | None = None
    """Every chain of the apprentice suite has one, and no other chain does."""
    measures: dict[str, float] = {}
    """The family's own figures."""

    @property
    def key(self) -> ChainKey:
        return ChainKey(self.family, self.seed, self.trial, self.arm)

    @property
    def has_cases(self) -> bool:
        """Whether it is of the apprentice suite, where a session's reward is its share of cases."""
        return self.home_size is not None

    @property
    def all_sessions(self) -> list[StoredSession]:
        """The chain's own sessions, and then those of the interventions."""
        return [*self.sessions, *self.reruns]

    @property
    def probes(self) -> list[StoredSession]:
        return [session for session in self.sessions if session.is_probe]
