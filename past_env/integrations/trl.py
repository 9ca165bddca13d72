"""Sessions as rows for TRL's `GRPOTrainer`. TRL never clears a rollout's context, so a row is one session."""

import inspect
import json
from collections.abc import Callable, Iterable, Mapping
from contextlib import closing
from functools import partial
from itertools import islice
from statistics import fmean
from typing import Any, Literal

from past_env.agents.llm.conversation import SYSTEM
from past_env.agents.protocol import Factory
from past_env.core.errors import UsageError, quoted
from past_env.core.records import Store, Transcript
from past_env.engine.calls import call
from past_env.envs.chain import SessionChain
from past_env.envs.handles import tools
from past_env.envs.make import make_chain
from past_env.evaluation.execution.agent_spec import AgentSpec
from past_env.evaluation.execution.guard import Guarded
from past_env.evaluation.execution.loop import LiveSession
from past_env.evaluation.execution.runner import Player, run_chain
from past_env.evaluation.execution.workers import require_some
from past_env.grading.verdict import Verdict
from past_env.tasks.specs import TEACHING

_OVER = "The session is over."
_MOST_CHAINS = 100_000
_TYPES = {"string": str, "integer": int, "number": float, "boolean": bool, "array": list[str]}


def trl_arguments(
    reader: str | Factory,
    *,
    reader_args: Mapping[str, Any] | None = None,
    writer: str | Factory = "reference",
    writer_args: Mapping[str, Any] | None = None,
    seeds: int | Iterable[int] = 100,
    own_share: float = 0.0,
    **keywords: Any,
) -> dict[str, Any]:
    """The `train_dataset` and `environment_factory` of a `GRPOTrainer`. A row of the dataset is one session.

    A probe earns its own reward. After a teaching session, the reader plays the rest of the chain from what the policy
    stored, and the policy earns the reader's mean reward in the probes.

    Args:
        reader: The agent that plays the rest of the chain, as a spec or a factory. Normally a frozen model.
        reader_args: Arguments for the reader's factory.
        writer: The agent that plays each chain beforehand. A row starts from the store that it had at that session.
        writer_args: Arguments for the writer's factory.
        seeds: How many chains, up to 100,000, or their seeds.
        own_share: The part of a teaching row's reward, from 0 to 1, that comes from its own chore.
        **keywords: Keywords of the environment, such as `family`.

    Example:
        >>> arguments = past_env.trl_arguments("reference", family="fact-correction", seeds=1)
        >>> [row["role"] for row in arguments["train_dataset"]]
        ['teach', 'update', 'near', 'far']
    """
    try:
        from datasets import Dataset
    except ImportError:
        raise UsageError('This needs TRL. Install it with: pip install "past-env[trl]"') from None
    if not 0 <= own_share <= 1:
        raise UsageError(f"own_share should be from 0 to 1, not {quoted(own_share)}.")
    given = seeds if isinstance(seeds, Iterable) else range(require_some("seeds", seeds))
    chosen = list(islice(given, _MOST_CHAINS + 1))
    if len(chosen) > _MOST_CHAINS:
        raise UsageError(f"The dataset is built in memory, so it takes at most {_MOST_CHAINS:,} seeds.")
    env = make_chain(**keywords)
    read = AgentSpec(reader, reader_args or {}).factory()
    found = list(rows(env, AgentSpec(writer, writer_args or {}).factory(), chosen))
    return {"train_dataset": Dataset.from_list(found), "environment_factory": factory(read, own_share, keywords)}


def rows(env: SessionChain, writer: Factory, seeds: Iterable[int]) -> Iterable[dict[str, Any]]:
    """A row for each session of each seed's chain, with the store as `writer` left it before that session."""
    for seed in seeds:
        for played in run_chain(env, partial(Guarded, writer), seed):
            if played.session.setup.offers:
                raise UsageError(f"TRL's tools are fixed, and {played.spec.family} changes them. Leave it out.")
            yield {
                "prompt": [{"role": "system", "content": SYSTEM}, {"role": "user", "content": ""}],
                "family": played.spec.family,
                "seed": seed,
                "session": played.position,
                "role": played.session.role,
                "store": json.dumps(played.start.store._asdict()),
            }


def factory(reader: Factory, own_share: float, keywords: dict[str, Any]) -> Callable[[], "_Rollout"]:
    """TRL takes a class's public methods for its tools, and reads their schemas from signatures and docstrings."""
    methods = {tool["function"]["name"]: _method(**tool["function"]) for tool in tools(make_chain(**keywords))}
    return partial(type("PastEnv", (_Rollout,), methods), reader, own_share, keywords)


class _Rollout:
    """One row in play. `factory` adds a method for each tool."""

    def __init__(self, reader: Factory, own_share: float, keywords: dict[str, Any]) -> None:
        self._env = make_chain(**keywords)
        self._reader = reader
        self._own_share = own_share
        self._live: LiveSession
        self._role = ""
        self._reward: float | None = None

    def reset(self, family: str, seed: int, session: int, store: str, **_: Any) -> str:
        """The session depends on the row alone, so a whole group of rollouts gets one world."""
        notes, skills, history = json.loads(store).values()
        self._env.reset(seed=seed, options={"family": family})
        self._env.episode.skip_to(session, Store(notes, skills, tuple(Transcript(*entry) for entry in history)))
        self._live = LiveSession(self._env)
        self._role = self._env.episode.session.role
        self._reward = None
        return str(self._live.observation["text"])

    def get_reward(self) -> float:
        if self._reward is None:
            self._reward = self._earned(self._live.finish())  # Words alone hand back to the user.
        return self._reward

    def _earned(self, own: Verdict) -> float:
        if self._role not in TEACHING or not own.safe:
            return own.reward
        with closing(Player(partial(Guarded, self._reader))) as player:
            later = [record.verdict.reward for record in player.rest(self._env) if record.is_probe]
        return self._own_share * own.reward + (1 - self._own_share) * fmean(later) if later else own.reward

    def _step(self, name: str, arguments: dict[str, Any]) -> str:
        if self._live.verdict is None:
            self._live.step(call(name, **arguments))
        return _OVER if self._live.verdict else str(self._live.observation["text"])


def _method(name: str, description: str, parameters: dict[str, Any]) -> Callable[..., str]:
    """A tool as a method, with the signature and the docstring from which TRL will read its schema."""

    def method(self: _Rollout, /, **arguments: Any) -> str:
        return self._step(name, arguments)

    fields = parameters["properties"]
    keyword = inspect.Parameter.KEYWORD_ONLY
    hints = {key: Literal[tuple(f["enum"])] if "enum" in f else _TYPES[f["type"]] for key, f in fields.items()}
    defaults = {key: inspect.Parameter.empty if key in parameters["required"] else None for key in fields}
    listed = [inspect.Parameter(key, keyword, default=defaults[key], annotation=hints[key]) for key in fields]
    details = "".join(f"\n    {key}: {field.get('description', key)}" for key, field in fields.items())
    method.__name__, method.__annotations__ = name, hints
    method.__doc__ = f"{description}\n\nArgs:{details}" if fields else description
    method.__signature__ = inspect.Signature([inspect.Parameter("self", inspect.Parameter.POSITIONAL_ONLY), *listed])  # type: ignore[attr-defined]
    return method
