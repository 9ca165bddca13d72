"""Count each protocol's tokens, and check that the scripted stand-in, which is no model, passes with each.

python benchmarks/prompt_tokens.py > benchmarks/results/prompt-tokens.json

It needs the `tokenizers` package. Schemas and native calls are counted as JSON, as most chat templates write them.
"""

import asyncio
import json
from statistics import fmean
from typing import Any

import gymnasium as gym
import typer
from stand_in import completion
from tokenizers import Tokenizer

import past_env
from past_env.engine.calls import as_data


async def stand_in(messages: list[dict], tools: list[dict] | None) -> dict:
    return completion({"model": "stand-in", "messages": messages, "tools": tools})["choices"][0]["message"]


def tokens(tokenizer: Tokenizer, session: Any) -> tuple[int, int, int]:
    """The tokens of a session's first request, of all its requests together, and of its context at the end."""

    def count(texts: list[str]) -> int:
        return len(tokenizer.encode("\n".join(texts)).ids)

    context, requests = count([json.dumps(tool) for tool in session.tools or ()]), []
    for message in session.messages:
        if message["role"] == "assistant":
            requests.append(context)
        calls = [as_data(call).json() for call in message.get("tool_calls", ())]
        context += count([message["content"], *calls])
    return requests[0], sum(requests), context


def main(seeds: int = 3, tokenizer: str = "HuggingFaceTB/SmolLM2-135M-Instruct") -> None:
    pieces, env = Tokenizer.from_pretrained(tokenizer), gym.make("PastBench-v0", split="test")
    figures = {}
    for protocol in ("native", "text", "compact"):
        chains = [
            asyncio.run(past_env.rollout(env, stand_in, seed, options={"family": family}, protocol=protocol))
            for family in past_env.list_families()
            for seed in range(seeds)
        ]
        sessions = [session for chain in chains for session in chain.sessions]
        first, requests, end = (round(fmean(x)) for x in zip(*[tokens(pieces, x) for x in sessions], strict=True))
        figures[protocol] = {
            "sessions": len(sessions),
            "first_request": first,
            "all_requests": requests,
            "final_context": end,
            "passed": len([session for session in sessions if session.verdict.passed]),
        }
    print(json.dumps({"seeds": seeds, "tokenizer": tokenizer, "protocols": figures}, indent=1))


if __name__ == "__main__":
    typer.run(main)
