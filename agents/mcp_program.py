"""The smallest outside program: it takes one session over MCP, and lets a scripted baseline choose the calls.

    past-env bench --agent command --command "python agents/mcp_program.py {mcp_url}" --family preference --seeds 1

Put your own agent in the baseline's place. It needs the `mcp` extra.
"""

import sys
from types import SimpleNamespace
from typing import Any

import anyio
import gymnasium as gym
from mcp import Client

import past_env

EVERY_TOOL = [tool["function"]["name"] for tool in past_env.tools(gym.make("PastWorkspace-v0"))]


async def play(server: Any) -> list[str]:
    """Gives all that the server said."""
    agent = past_env.load_agent("reference")(SimpleNamespace(seed=0))
    async with Client(server) as client:
        offered = [tool.name for tool in (await client.list_tools()).tools]
        action, texts = {"name": "get_request", "arguments": {}}, []
        while True:
            texts.append((await client.call_tool(action["name"], action["arguments"])).content[0].text)
            if texts[-1].startswith("The session is over"):
                return texts
            action = agent.act({"text": texts[-1], "tool_mask": [name in offered for name in EVERY_TOOL]})


if __name__ == "__main__":
    anyio.run(play, sys.argv[1])
