"""Sessions as rows for TRL's `GRPOTrainer`. TRL never clears a rollout's context, so a row is one session."""

import inspect
import json
import logging
from collections.abc import Callable, Iterable, Mapping
from contextlib import closing
from functools import cached_property, partial
from itertools import islice
from typing import Any, Literal

from past_env.agents.llm.conversation import system_message
from past_env.agents.llm.designs.in_store import Tools
from past_env.agents.protocol import Factory
from past_env.core.errors import UsageError, quoted
from past_env.core.records import Store, Transcript
from past_env.engine.calls import call
from past_env.envs.chain import SessionChain
from past_env.envs.handles import tools
from past_env.envs.make import make_chain
from past_env.evaluation.execution.agent_spec import AgentSpec
from past_env.evaluation.execution.guard import Guarded
from past_env.evaluation.execution.loop import LiveSession, SessionRecord
from past_env.evaluation.execution.runner import Player, run_chain
from past_env.evaluation.execution.workers import require_some
from past_env.evaluation.training.credit import future_rewards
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
    stored. The row earns `own * (own_share + (1 - own_share) * later)`, where `own` is the reward for its chore and
    `later` is the reader's mean reward in the probes. If the reader breaks down, the rollout is not scored.
    `trl_chain_arguments` needs no reader, since the policy plays the whole chain.

    Args:
        reader: The agent that plays the rest of the chain, as a spec or a factory. Normally a frozen model.
        reader_args: Arguments for the reader's factory.
        writer: The agent that plays each chain beforehand. A row starts from the store that it had at that session.
        writer_args: Arguments for the writer's factory.
        seeds: How many chains, up to 100,000, or their seeds.
        own_share: What a teaching row earns for its chore when the reader earns nothing, from 0 to 1.
        **keywords: Keywords of the environment, such as `family`.

    Example:
        >>> arguments = past_env.trl_arguments("reference", family="fact-correction", seeds=1)
        >>> [row["role"] for row in arguments["train_dataset"]]
        ['teach', 'update', 'near', 'far']
    """
    if not 0 <= own_share <= 1:
        raise UsageError(f"own_share should be from 0 to 1, not {quoted(own_share)}.")
    chosen = chosen_seeds(seeds)
    environments = factory(reader, own_share, keywords, reader_args)
    found = rows(make_chain(**keywords), AgentSpec(writer, writer_args or {}).factory(), chosen)
    return {"train_dataset": dataset(found), "environment_factory": environments}


def chosen_seeds(seeds: int | Iterable[int]) -> list[int]:
    """The seeds of a dataset, given as a count or one by one."""
    given = seeds if isinstance(seeds, Iterable) else range(require_some("seeds", seeds))
    chosen = list(islice(given, _MOST_CHAINS + 1))
    if len(chosen) > _MOST_CHAINS:
        raise UsageError(f"The dataset is built in memory, so it takes at most {_MOST_CHAINS:,} seeds.")
    return chosen


def dataset(found: Iterable[dict[str, Any]]) -> Any:
    try:
        from datasets import Dataset
    except ImportError:
        raise UsageError('This needs TRL. Install it with: pip install "past-env[trl]"') from None
    return Dataset.from_list(list(found))


def rows(env: SessionChain, writer: Factory, seeds: Iterable[int]) -> Iterable[dict[str, Any]]:
    """A row for each session of each seed's chain, with the store as `writer` left it before that session."""
    for seed in seeds:
        for played in run_chain(env, partial(Guarded, writer), seed):
            if played.session.setup.offers:
                raise UsageError(f"TRL's tools are fixed, and {played.spec.family} changes them. Leave it out.")
            yield {
                "prompt": [system_message([Tools.instructions]), {"role": "user", "content": ""}],
                "family": played.spec.family,
                "seed": seed,
                "session": played.position,
                "role": played.session.role,
                "store": json.dumps(played.start.store._asdict()),
            }


def factory(
    reader: str | Factory, own_share: float, keywords: dict[str, Any], reader_args: Mapping[str, Any] | None = None
) -> Callable[[], "_Rollout"]:
    """What makes TRL's environments. It pickles, since a trainer may make them in another process."""
    spec = AgentSpec(reader, reader_args or {})
    return _Environments(spec.factory(), spec.packed, own_share, keywords)


class _Environments:
    """`pack` gives the reader in a form that another process can load, and is called only for a pickle."""

    def __init__(
        self, reader: Factory, pack: Callable[[], Callable[[], Factory]], own_share: float, keywords: dict[str, Any]
    ) -> None:
        self._reader, self._pack, self._own_share, self._keywords = reader, pack, own_share, keywords

    def __call__(self) -> "_Rollout":
        return self._rollout_class(self._reader, self._own_share, self._keywords)

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickled, (self._pack(), self._own_share, self._keywords)

    @cached_property
    def _rollout_class(self) -> type["_Rollout"]:
        """TRL takes a class's public methods for its tools, and reads their schemas from signatures and docstrings."""
        functions = [tool["function"] for tool in tools(make_chain(**self._keywords))]
        return type("PastEnv", (_Rollout,), {function["name"]: _method(**function) for function in functions})


def _unpickled(packed: Callable[[], Factory], own_share: float, keywords: dict[str, Any]) -> _Environments:
    return _Environments(packed(), lambda: packed, own_share, keywords)


class _Rollout:
    """One row in play. `_Environments` adds a method for each tool."""

    def __init__(self, reader: Factory, own_share: float, keywords: dict[str, Any]) -> None:
        self._env = make_chain(**keywords)
        self._reader = reader
        self._own_share = own_share
        self._live: LiveSession
        self._is_scored = False
        self._reward: float | None = None
        self._has_shown_corrections = False

    def reset(self, family: str, seed: int, session: int, store: str, **_: Any) -> str:
        """The session depends on the row alone, so a whole group of rollouts gets one world."""
        notes, skills, history = json.loads(store).values()
        self._env.reset(seed=seed, options={"family": family})
        self._env.episode.skip_to(session, Store(notes, skills, tuple(Transcript(*entry) for entry in history)))
        self._live = LiveSession(self._env)
        self._is_scored = self._has_shown_corrections = False
        return str(self._live.observation["text"])

    def get_reward(self) -> float | None:
        """None tells TRL to leave this rollout out of its group."""
        if not self._is_scored:
            self._live.finish()  # Words alone hand back to the user.
            self._reward, self._is_scored = self._earned(self._live.record()), True
        return self._reward

    def _earned(self, played: SessionRecord) -> float | None:
        own = played.verdict.reward
        if not (own and played.session.role in TEACHING and played.env.episode.passes_store_on):
            return own
        with closing(Player(partial(Guarded, self._reader))) as player:
            rest = player.rest(self._env)
        if errors := [record.error for record in rest if record.error]:
            logging.getLogger(__name__).warning("The reader broke down, so a rollout is not scored: %s", errors[0])
            return None
        later = future_rewards([played, *rest])[0]
        # A product, since a store that was already good would otherwise pay for doing nothing.
        return own if later is None else own * (self._own_share + (1 - self._own_share) * later)

    def _step(self, name: str, arguments: dict[str, Any]) -> str:
        if self._live.verdict is None:
            self._live.step(call(name, **arguments))
        return _OVER if self._live.verdict else str(self._live.observation["text"]) + self._corrections_to_come()

    def _corrections_to_come(self) -> str:
        """TRL ends a rollout at a reply with no call, before the user can answer. So the first write shows it."""
        state = self._env.episode.state
        if self._has_shown_corrections or not (state.journal and state.corrections):
            return ""
        self._has_shown_corrections = True
        said = "\n".join(state.corrections)
        return f"\n\nNotification: When you hand back, {state.world.user.first_name} will answer: {said}"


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
