"""Whole chains as a task for Inspect: `inspect eval past_env/past_bench --model ...`."""

from statistics import fmean
from typing import Any

from inspect_ai import Task, task
from inspect_ai.dataset import Sample
from inspect_ai.model import ChatMessageSystem, ChatMessageTool, ChatMessageUser, get_model
from inspect_ai.scorer import Score, mean, scorer, stderr
from inspect_ai.solver import solver
from inspect_ai.tool import ToolInfo

from past_env.agents.llm.loop import SYSTEM
from past_env.agents.protocol import offered
from past_env.engine.calls import call
from past_env.envs.base import Observation, Result
from past_env.envs.chain import SessionChain, make_chain
from past_env.envs.handles import tools
from past_env.evaluation.execution.workers import require_some
from past_env.storage.run_records import ARMS
from past_env.tasks.specs import PROBES


@task  # type: ignore[untyped-decorator]
def past_bench(seeds: int = 5, split: str = "test", **keywords: Any) -> Any:
    """A sample is one family and seed, played with persistence on and off. Other keywords go to the environment."""
    keywords["split"] = split
    samples = [
        Sample(input=f"{name}, seed {seed}", id=f"{name}-{seed}", metadata={"family": name, "seed": seed})
        for name in make_chain(**keywords)._families
        for seed in range(require_some("seeds", seeds))
    ]
    return Task(dataset=samples, solver=both_arms(keywords), scorer=gain())


@solver  # type: ignore[untyped-decorator]
def both_arms(keywords: dict[str, Any]) -> Any:
    async def solve(state: Any, generate: Any) -> Any:
        for arm in ARMS:
            env, last, verdicts = make_chain(persistence=arm == "on", **keywords), False, []
            observation, _ = env.reset(seed=state.metadata["seed"], options={"family": state.metadata["family"]})
            while not last:
                messages: list[Any] = [ChatMessageSystem(content=SYSTEM), ChatMessageUser(content=observation["text"])]
                observation, _, last, _, info = await _session(env, observation, messages)
                verdicts.append(info["verdict"])
                state.messages += messages
            state.metadata[arm] = verdicts
        return state

    return solve


async def _session(env: SessionChain, observation: Observation, messages: list[Any]) -> Result:
    """Inspect's own loop would refuse a bad call itself, and the mistake would cost no step."""
    while True:
        schemas = offered(tools(env), observation["tool_mask"])
        reply = (await get_model().generate(messages, [ToolInfo(**tool["function"]) for tool in schemas])).message
        messages.append(reply)
        for made in sorted(reply.tool_calls or (), key=lambda made: made.function == "finish") or [None]:
            if made is None:
                result = env.step(call("finish", reply=reply.text))
            else:
                result = env.step({"name": made.function, "arguments": "{" if made.parse_error else made.arguments})
            if "verdict" in result[4]:
                return result
            observation, text = result[0], result[0]["text"]
            messages.append(
                ChatMessageTool(content=text, tool_call_id=made.id, function=made.function)
                if made
                else ChatMessageUser(content=text)
            )


@scorer(metrics={"*": [mean(), stderr()]})  # type: ignore[untyped-decorator]
def gain() -> Any:
    async def score(state: Any, target: Any) -> Any:
        probes = {arm: [verdict for verdict in state.metadata[arm] if verdict["role"] in PROBES] for arm in ARMS}
        scores: dict[str, float] = {arm: fmean(probe["score"] for probe in probes[arm]) for arm in ARMS}
        passes = {f"pass_{arm}": fmean(probe["passed"] for probe in probes[arm]) for arm in ARMS}
        return Score(value={"delta": scores["on"] - scores["off"], **scores, **passes})

    return score
