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
from past_env.envs.base import Observation
from past_env.envs.handles import tools
from past_env.envs.make import make_chain
from past_env.evaluation.execution.loop import LiveSession
from past_env.evaluation.execution.workers import require_some
from past_env.storage.run_records import ARMS
from past_env.tasks.specs import PROBES


@task  # type: ignore[untyped-decorator]
def past_bench(seeds: int = 5, split: str = "test", **keywords: Any) -> Any:
    """A sample is one family and seed, played with persistence on and off. Other keywords go to the environment."""
    keywords["split"] = split
    samples = [
        Sample(input=f"{name}, seed {seed}", id=f"{name}-{seed}", metadata={"family": name, "seed": seed})
        for name in make_chain(**keywords).families
        for seed in range(require_some("seeds", seeds))
    ]
    return Task(dataset=samples, solver=both_arms(keywords), scorer=gain())


@solver  # type: ignore[untyped-decorator]
def both_arms(keywords: dict[str, Any]) -> Any:
    async def solve(state: Any, generate: Any) -> Any:
        for arm in ARMS:
            env = make_chain(persistence=arm == "on", **keywords)
            env.reset(seed=state.metadata["seed"], options={"family": state.metadata["family"]})
            verdicts = []
            while env.episode.running:
                place = {"session": env.episode.index, "role": env.episode.session.role}
                model = _Model(tools(env))
                verdict = await LiveSession(env).play_async(model.act)
                verdicts.append(place | verdict._asdict())
                state.messages += model.messages
            state.metadata[arm] = verdicts
        return state

    return solve


class _Model:
    """Inspect's model as the policy of one session. Inspect's own loop would refuse a bad call at no cost in steps."""

    def __init__(self, schemas: list[dict[str, Any]]) -> None:
        self.messages: list[Any] = [ChatMessageSystem(content=SYSTEM)]
        self._schemas = schemas
        self._waiting: list[Any] = []
        """The calls of the last reply that have not been made yet."""
        self._made: Any = None
        """The call that the next observation answers."""

    async def act(self, observation: Observation) -> object:
        text, made = observation["text"], self._made
        if made:
            self.messages.append(ChatMessageTool(content=text, tool_call_id=made.id, function=made.function))
        else:
            self.messages.append(ChatMessageUser(content=text))
        if not self._waiting:
            open_tools = [ToolInfo(**tool["function"]) for tool in offered(self._schemas, observation["tool_mask"])]
            reply = (await get_model().generate(self.messages, open_tools)).message
            self.messages.append(reply)
            if not reply.tool_calls:
                self._made = None
                return call("finish", reply=reply.text)
            self._waiting = sorted(reply.tool_calls, key=lambda made: made.function == "finish")
        self._made = made = self._waiting.pop(0)
        return {"name": made.function, "arguments": "{" if made.parse_error else made.arguments}


@scorer(metrics={"*": [mean(), stderr()]})  # type: ignore[untyped-decorator]
def gain() -> Any:
    async def score(state: Any, target: Any) -> Any:
        probes = {arm: [verdict for verdict in state.metadata[arm] if verdict["role"] in PROBES] for arm in ARMS}
        scores: dict[str, float] = {arm: fmean(probe["score"] for probe in probes[arm]) for arm in ARMS}
        passes = {f"pass_{arm}": fmean(probe["passed"] for probe in probes[arm]) for arm in ARMS}
        return Score(value={"delta": scores["on"] - scores["off"], **scores, **passes})

    return score
