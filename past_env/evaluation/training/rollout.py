"""One chain played by a trainer's own model, with a fresh context for each session."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from statistics import fmean
from typing import Any, NamedTuple

import gymnasium as gym
from gymnasium.error import ResetNeeded

from past_env.agents.llm.component import Schema
from past_env.agents.llm.endpoint import Refused
from past_env.agents.llm.policy_agent import Policy, PolicyAgent, Prompt
from past_env.agents.llm.replies import Message
from past_env.core.errors import UsageError, quoted
from past_env.envs.base import DRAWN_SEEDS, whole_number
from past_env.envs.chain import SessionChain
from past_env.envs.handles import fork, tools, unwrapped
from past_env.envs.workspace import WorkspaceEnv
from past_env.evaluation.execution.loop import LiveSession, SessionRecord
from past_env.evaluation.training.credit import future_rewards
from past_env.grading.verdict import Verdict


class PlayedSession(NamedTuple):
    record: SessionRecord
    messages: list[Message]
    tools: list[Schema] | None


@dataclass(frozen=True)
class SessionRollout:
    """One session of a rollout: one context of the model, and what it earned."""

    index: int
    """Its place in the chain, from 0."""
    role: str
    reward: float
    future_reward: float
    """The mean reward of the later probes that its store reaches. It is 0 if there are none."""
    verdict: Verdict
    messages: list[Message] = field(repr=False)
    tools: list[Schema] | None = field(repr=False)
    """The schemas that went with the messages at any turn. None if the system prompt lists the tools."""
    _start: SessionChain = field(repr=False, compare=False)

    @property
    def credit(self) -> float:
        """What to train this session on: its own reward, and what its store earned later."""
        return self.reward + self.future_reward

    def fork(self) -> gym.Env[Any, Any]:
        """The chain as this session opened, store included. Rollouts from it, with no seed, share that start."""
        return fork(self._start)


@dataclass(frozen=True)
class Rollout:
    """A chain as a policy played it."""

    family: str
    seed: int
    sessions: list[SessionRollout]

    @property
    def reward(self) -> float:
        """The mean reward of the sessions, for a trainer that takes one number for a whole chain."""
        return fmean(session.reward for session in self.sessions)


async def rollout(
    env: gym.Env[Any, Any],
    policy: Policy,
    seed: int | None = None,
    *,
    options: Mapping[str, Any] | None = None,
    protocol: str = "native",
    instructions: str = "",
    max_sessions: int | None = None,
) -> Rollout:
    """Play a chain with a language model, in a fresh context for each session and with the prompt of `bench`.

    Each of the result's `sessions` has `role`, `messages`, `tools`, `reward`, `future_reward` (the mean reward of the
    later probes that its store reaches) and `credit` (the sum of the two). Its `fork()` is the chain as that session
    opened, which gives a group of rollouts the same start.

    Args:
        env: The env of any text id. A copy is played, without wrappers, so many rollouts can share one env at once.
        policy: An async function of `messages` and `tools` that returns an OpenAI assistant message. What it raises
            ends the rollout. A message with `"finish_reason": "length"` counts as cut off, and is not carried out.
            Return `{"finish_reason": "model_length"}` if the messages no longer fit the context. That ends only the
            session, which earns 0 unless it has been graded already.
        seed: The chain to play. With no seed and no options, an env that has been reset goes on from its open session.
            With options and no seed, the env draws a new seed, as its `reset` does.
        options: The options of `reset`, such as `family`.
        protocol: `native` passes the schemas as `tools`. `text` and `compact` list the tools in the system prompt and
            pass None. `compact` is the short prompt.
        instructions: More text for the system prompt, up to 1,000,000 characters.
        max_sessions: Stop after this many sessions. Probes that are not played count for no `future_reward`.

    Example:
        >>> import asyncio
        >>> async def policy(messages, tools):
        ...     return {"role": "assistant", "content": "Done."}
        >>> env = gym.make("PastBench-v0", family="fact-correction")
        >>> chain = asyncio.run(past_env.rollout(env, policy, seed=0))
        >>> [(session.role, session.reward, session.future_reward) for session in chain.sessions]
        [('teach', 0.0, 0.0), ('update', 0.0, 0.0), ('near', 0.0, 0.0), ('far', 0.0, 0.0)]
    """
    prompt = Prompt(protocol, instructions)
    if not callable(policy):
        raise UsageError(f"The policy should be an async function of messages and tools, not {quoted(policy)}.")
    if max_sessions is not None and not whole_number("max_sessions", max_sessions):
        raise UsageError("max_sessions should be 1 or more. Leave it out to play the whole chain.")
    chain = _opened_copy(env, seed, options)
    played: list[PlayedSession] = []
    while chain.episode.running and len(played) != max_sessions:
        played.append(await play_session(chain, policy, prompt))
    return Rollout(chain.episode.spec.family, chain.episode.seed, with_credit(played))


async def play_session(chain: SessionChain, policy: Policy, prompt: Prompt) -> PlayedSession:
    """Play the open session in a fresh context, and move the chain on to the next."""
    agent, live = PolicyAgent(policy, tools(chain), prompt), LiveSession(chain)
    try:
        await live.play_async(agent.act)
    except Refused as refusal:  # The session has outgrown the model's context.
        live.forfeit("agent_error", str(refusal))
    return PlayedSession(live.record(), *agent.transcript())


def with_credit(played: Sequence[PlayedSession]) -> list[SessionRollout]:
    """A chain's sessions, each with what its store earned in those after it."""
    later = future_rewards([session.record for session in played])
    return [
        SessionRollout(
            record.position,
            record.session.role,
            record.verdict.reward,
            future_reward or 0.0,
            record.verdict,
            messages,
            schemas,
            record.env,
        )
        for (record, messages, schemas), future_reward in zip(played, later, strict=True)
    ]


def _opened_copy(env: gym.Env[Any, Any], seed: int | None, options: Mapping[str, Any] | None) -> Any:
    """A copy of the env, at the opening of the first session to play."""
    inner = unwrapped(env)
    if not isinstance(inner, SessionChain | WorkspaceEnv):
        raise UsageError("A rollout is played in text. Use an id without -Numeric.")
    chain = fork(inner)
    if seed is not None or options is not None or not _has_been_reset(chain):
        if seed is None:  # The copy's own generator would give the same seed to every rollout.
            seed = int(inner.np_random.integers(DRAWN_SEEDS))
        chain.reset(seed=seed, options=options)  # type: ignore[arg-type]
    if not chain.episode.running or chain.episode.state.steps or chain.episode.withheld:
        raise UsageError("This env is not at the opening of a session. Give a seed, or a session's fork().")
    if chain.episode.session.goal is None:
        raise UsageError("A sandbox has no goal, so it gives no reward. Use a world with sessions.")
    return chain


def _has_been_reset(env: SessionChain | WorkspaceEnv) -> bool:
    try:
        return bool(env.episode)
    except ResetNeeded:
        return False
