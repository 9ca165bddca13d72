"""Count each protocol's tokens, and check that the scripted stand-in, which is no model, passes with each.

python benchmarks/prompt_tokens.py > benchmarks/results/prompt-tokens.json

It needs the `tokenizers` package. Schemas and native calls are counted as JSON, as most chat templates write them.
"""

import asyncio
import json
from statistics import fmean

import gymnasium as gym
import typer
from stand_in import completion
from tokenizers import Tokenizer

import past_env


async def stand_in(messages: list[dict], tools: list[dict] | None) -> dict:
    return completion({"model": "stand-in", "messages": messages, "tools": tools})["choices"][0]["message"]


def count(tokenizer: Tokenizer, messages: list[dict], tools: list[dict] | None) -> int:
    calls = [call["function"] for message in messages for call in message.get("tool_calls", ())]
    written = [{"name": call["name"], "arguments": json.loads(call["arguments"])} for call in calls]
    texts = [*(message["content"] for message in messages), *map(json.dumps, [*(tools or ()), *written])]
    return len(tokenizer.encode("\n".join(texts)).ids)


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
        figures[protocol] = {
            "sessions": len(sessions),
            "first_request": round(fmean(count(pieces, x.messages[:2], x.tools) for x in sessions)),
            "whole_session": round(fmean(count(pieces, x.messages, x.tools) for x in sessions)),
            "passed": len([session for session in sessions if session.verdict.passed]),
        }
    print(json.dumps({"seeds": seeds, "tokenizer": tokenizer, "protocols": figures}, indent=1))


if __name__ == "__main__":
    typer.run(main)
