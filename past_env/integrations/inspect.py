"""Whole chains as a task for Inspect: `inspect eval past_env/past_bench --model ...`."""

import json
import math
from statistics import fmean
from typing import Any

from inspect_ai import Task, task
from inspect_ai.dataset import Sample
from inspect_ai.model import ChatMessageAssistant, ChatMessageSystem, ChatMessageTool, ChatMessageUser, get_model
from inspect_ai.scorer import Score, mean, scorer, stderr
from inspect_ai.solver import solver
from inspect_ai.tool import ToolCall, ToolInfo

from past_env.agents.llm.component import Schema
from past_env.agents.llm.policy_agent import Prompt
from past_env.agents.llm.replies import Message
from past_env.envs.make import make_chain
from past_env.evaluation.execution.workers import require_some
from past_env.evaluation.training.rollout import play_session
from past_env.storage.run_records import ARMS
from past_env.tasks.specs import PROBES

_SCORES = ("delta", "on", "off", "pass_on", "pass_off")


@task  # type: ignore[untyped-decorator]
def past_bench(seeds: int = 5, split: str = "test", protocol: str = "native", **keywords: Any) -> Any:
    """A sample is one family and seed, played with persistence on and off. Other keywords go to the environment."""
    keywords["split"] = split
    Prompt(protocol)  # This refuses an unknown protocol before any sample starts.
    samples = [
        Sample(input=f"{name}, seed {seed}", id=f"{name}-{seed}", metadata={"family": name, "seed": seed})
        for name in make_chain(**keywords).families
        for seed in range(require_some("seeds", seeds))
    ]
    return Task(dataset=samples, solver=both_arms(keywords, protocol), scorer=gain())


@solver  # type: ignore[untyped-decorator]
def both_arms(keywords: dict[str, Any], protocol: str = "native") -> Any:
    """Plays the sample's chain with persistence on and then off, and keeps each arm's verdicts in the metadata."""

    async def solve(state: Any, generate: Any) -> Any:
        for arm in ARMS:
            env = make_chain(persistence=arm == "on", **keywords)
            env.reset(seed=state.metadata["seed"], options={"family": state.metadata["family"]})
            verdicts = []
            while env.episode.running:
                model = _Model()
                record, messages, _ = await play_session(env, model.reply, Prompt(protocol))
                verdicts.append({"session": record.position, "role": record.session.role, **record.verdict._asdict()})
                if not env.episode.running:  # Before the messages are added, which may pass a limit and end the sample.
                    state.metadata[arm] = verdicts
                state.messages += model.for_inspect(messages)
        return state

    return solve


class _Model:
    """Inspect's model as the policy of one session. Inspect's own loop would refuse a bad call at no cost in steps."""

    def __init__(self) -> None:
        self._replies: dict[int, Any] = {}
        """Inspect's own messages, by their place in the conversation. They hold the reasoning to send back."""

    async def reply(self, messages: list[Message], schemas: list[Schema] | None) -> Message:
        tools = [ToolInfo(**tool["function"]) for tool in schemas or ()]
        output = await get_model().generate(self.for_inspect(messages), tools)
        if output.stop_reason == "model_length":
            return {"finish_reason": "model_length"}
        self._replies[len(messages)] = output.message
        calls = [
            {"id": given.id, "name": given.function, "arguments": "{" if given.parse_error else given.arguments}
            for given in output.message.tool_calls or ()
        ]
        cut_off = output.stop_reason in ("max_tokens", "content_filter")
        return {"content": output.message.text, "tool_calls": calls, "finish_reason": "length" if cut_off else "stop"}

    def for_inspect(self, messages: list[Message]) -> list[Any]:
        """The conversation as Inspect's messages."""
        names = {call["id"]: call["function"]["name"] for message in messages for call in message.get("tool_calls", ())}
        return [self._own(place, message) or _for_inspect(message, names) for place, message in enumerate(messages)]

    def _own(self, place: int, message: Message) -> Any:
        """Inspect's message at this place, if the conversation has kept its calls."""
        own, kept = self._replies.get(place), [call["id"] for call in message.get("tool_calls", ())]
        return own if own and kept and kept == [call.id for call in own.tool_calls or ()] else None


def _for_inspect(message: Message, tool_names: dict[str, str]) -> Any:
    if message["role"] == "tool":
        key = message["tool_call_id"]
        return ChatMessageTool(content=message["content"], tool_call_id=key, function=tool_names[key])
    if message["role"] == "assistant":
        calls = [
            ToolCall(call["id"], call["function"]["name"], json.loads(call["function"]["arguments"]))
            for call in message.get("tool_calls", ())
        ]
        return ChatMessageAssistant(content=message["content"], tool_calls=calls or None)
    return (ChatMessageSystem if message["role"] == "system" else ChatMessageUser)(content=message["content"])


@scorer(metrics={"*": [mean(), stderr()]})  # type: ignore[untyped-decorator]
def gain() -> Any:
    """Each arm's mean score and pass rate in the probes, and the difference of the scores."""

    async def score(state: Any, target: Any) -> Any:
        if unfinished := [arm for arm in ARMS if arm not in state.metadata]:
            return Score(
                value=dict.fromkeys(_SCORES, math.nan),  # Inspect counts NaN as unscored, and leaves it out of means.
                explanation=f"Not scored: a limit or an error ended the sample in the {unfinished[0]} arm.",
            )
        probes = {arm: [verdict for verdict in state.metadata[arm] if verdict["role"] in PROBES] for arm in ARMS}
        scores: dict[str, float] = {arm: fmean(probe["score"] for probe in probes[arm]) for arm in ARMS}
        passes = {f"pass_{arm}": fmean(probe["passed"] for probe in probes[arm]) for arm in ARMS}
        return Score(value={"delta": scores["on"] - scores["off"], **scores, **passes})

    return score
