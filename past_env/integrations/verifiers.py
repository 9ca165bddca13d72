"""Whole chains as an environment for verifiers: an episode is a chain, with a trace for each session."""

from collections.abc import Iterator
from contextvars import ContextVar
from dataclasses import dataclass
from functools import partial
from typing import Any

import openai
import verifiers.v1 as vf
from pydantic import Field

from past_env.agents.llm.component import Schema
from past_env.agents.llm.endpoint import Refused
from past_env.agents.llm.faults import Cause, cause_of
from past_env.agents.llm.policy_agent import Prompt
from past_env.agents.llm.replies import Message
from past_env.envs.chain import SessionChain
from past_env.envs.handles import fork
from past_env.envs.make import make_chain
from past_env.evaluation.training.rollout import PlayedSession, play_session, with_credit

_THE_MODELS_FAULT = (Cause.TOO_LONG, Cause.FLAGGED, Cause.MALFORMED_CALL)


class ChainsConfig(vf.TasksetConfig):  # type: ignore[misc]
    seeds: int = Field(100, ge=1, le=100_000)
    """How many chains of each family."""
    protocol: str = "native"
    """`native`, `text` or `compact`."""
    keywords: dict[str, Any] = Field(default_factory=dict)
    """Keywords of the environment, such as `family` and `split`."""


class ChainData(vf.TaskData):  # type: ignore[misc]
    family: str
    seed: int
    session: int | None = None
    role: str | None = None


class ChainTask(vf.Task[ChainData]):  # type: ignore[misc]
    """One chain. The task of a trace also names its session."""


class Chains(vf.Taskset[ChainTask, ChainsConfig]):  # type: ignore[misc]
    def load(self) -> Iterator[ChainTask]:
        Prompt(self.config.protocol)  # This refuses an unknown protocol before any episode starts.
        families = make_chain(**self.config.keywords).families
        for seed in range(self.config.seeds):
            for family in families:
                yield ChainTask(ChainData(name=f"{family}-{seed}", family=family, seed=seed), self.config.task)


@dataclass
class _OpenSession:
    """What the environment gives the harness, and gets back. A task's own data is stored, so it cannot hold this."""

    start: SessionChain
    prompt: Prompt
    result: tuple[SessionChain, PlayedSession] | None = None


_OPEN: ContextVar[_OpenSession] = ContextVar("session")


class SessionHarness(vf.Harness[vf.HarnessConfig]):  # type: ignore[misc]
    """Plays one session in this process. The model is asked through verifiers' endpoint, which records the trace."""

    APPENDS_SYSTEM_PROMPT = True
    EXECUTES_CODE = False
    NEEDS_CONTAINER = False

    async def launch(self, ctx: Any, trace: Any, runtime: Any, endpoint: str, secret: str, *_: Any, **__: Any) -> Any:
        session = _OPEN.get()
        chain = fork(session.start)  # verifiers may launch a session again after a failure.
        async with openai.AsyncOpenAI(base_url=endpoint, api_key=secret, timeout=None) as client:
            played = await play_session(chain, partial(_reply, client, ctx.model, trace), session.prompt)
        session.result = chain, played
        return vf.ProgramResult(exit_code=0, stdout="", stderr="")


async def _reply(client: Any, model: str, trace: Any, messages: list[Message], tools: list[Schema] | None) -> Message:
    try:
        answer = await client.chat.completions.create(model=model, messages=messages, tools=tools or openai.omit)
    except openai.APIStatusError as error:
        if trace.stop_condition or cause_of(error.status_code, error.response.text) in _THE_MODELS_FAULT:
            raise Refused(str(error)) from None
        raise
    choice = answer.choices[0]
    return {**choice.message.model_dump(exclude_none=True), "finish_reason": choice.finish_reason}


class ChainEnvConfig(vf.EnvConfig):  # type: ignore[misc]
    agent: vf.AgentConfig = vf.AgentConfig(runtime=vf.SubprocessConfig())
    """The policy. It runs no code, so it needs none of the remote sandboxes that verifiers uses by default."""


class ChainEnv(vf.Env[ChainEnvConfig]):  # type: ignore[misc]
    """A trace's reward is its session's credit: `reward` plus `future_reward`."""

    async def run(self, task: ChainTask, agents: Any) -> None:
        config = self.taskset.config
        chain, prompt = make_chain(**config.keywords), Prompt(config.protocol, task.data.system_prompt or "")
        chain.reset(seed=task.data.seed, options={"family": task.data.family})
        traces, played = [], []
        while chain.episode.running:
            episode, session = chain.episode, _OpenSession(chain, prompt)
            _OPEN.set(session)
            opening = {"prompt": episode.outcome.text, "session": episode.index, "role": episode.session.role}
            traces.append(await agents.agent.run(task.with_data(**opening)))
            if session.result is None:
                raise RuntimeError(f"Session {episode.index} was not played to its end, so the chain is not scored.")
            chain, result = session.result
            played.append(result)
        for trace, credited in zip(traces, with_credit(played), strict=True):
            trace.record_reward("reward", credited.reward)
            trace.record_reward("future_reward", credited.future_reward)
            trace.record_metric("passed", credited.verdict.passed)
