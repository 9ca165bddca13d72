"""The llm agent with mem0 (mem0ai on PyPI, tested with 2.2) as its only way to remember.

    pip install mem0ai
    past-env bench --agent agents/mem0_recipe.py:make --agent-arg model=NAME --agent-arg base_url=URL \
        --agent-arg embedder=EMBEDDER

The memories nearest the request go into the system prompt, and after the session mem0 extracts new ones from it. Its
vector store and its history are in the home, so they follow the arm. It reaches only the servers that are named here:
`embedder_url` is by default `base_url`. Other arguments go to the llm agent. The key comes from OPENAI_API_KEY.
"""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from importlib.util import find_spec
from tempfile import TemporaryDirectory
from typing import Any

import openai

import past_env

# mem0 reads these as it is imported. MEM0_DIR holds only an id for telemetry, and would be made in the user's home.
SETTINGS = TemporaryDirectory(prefix="mem0-")
os.environ.update(MEM0_TELEMETRY="False", MEM0_DIR=SETTINGS.name, HF_HUB_OFFLINE="1")
os.environ.pop("OPENROUTER_API_KEY", None)  # With this key, mem0 ignores the base URL.
if find_spec("spacy") and not find_spec("en_core_web_sm"):
    raise ImportError("mem0 would download a spaCy model. Run: python -m spacy download en_core_web_sm")

from mem0 import Memory  # noqa: E402
from mem0.exceptions import LLMError  # noqa: E402

STORE_WRITES = {"memory_save", "memory_update", "memory_delete", "skill_write", "skill_delete"}
USER, RECALLED = "user", 20
HEADING = "You cannot write notes. What matters in this session is saved for you.\n\n# Your memories, oldest first"


class Mem0Agent:
    def __init__(self, context: past_env.Context, servers: dict[str, str], args: dict[str, Any]) -> None:
        self.context, self.servers, self.args = context, servers, args
        self.agent: Any = None
        self.failed = False
        self.mem0_tokens = 0

    def act(self, observation: dict[str, Any]) -> Any:
        self.failed = True
        if self.agent is None:
            recalled = "\n".join([HEADING, *self.recall(observation["text"])])
            instructions = f"{self.args.get('instructions', '')}\n\n{recalled}".strip()
            self.agent = past_env.load_agent("llm")(self.context, **{**self.args, "instructions": instructions})
        tools = zip(self.context.tools, observation["tool_mask"], strict=True)
        mask = [is_open and tool["function"]["name"] not in STORE_WRITES for tool, is_open in tools]
        action = self.agent.act({**observation, "tool_mask": mask})
        self.failed = False
        return action

    def close(self) -> None:
        if not self.failed:
            self.agent.close()
            with self.memory() as memory:
                memory.add(self.agent.transcript(), user_id=USER, metadata={"day": self.agent.today})

    def recall(self, request: str) -> list[str]:
        with self.memory() as memory:
            found = memory.search(request, filters={"user_id": USER}, top_k=RECALLED)["results"]
        found.sort(key=lambda entry: entry["created_at"])
        return [f"Saved on {entry['metadata']['day']}. {entry['memory']}" for entry in found]

    @contextmanager
    def memory(self) -> Iterator[Memory]:
        """mem0 on this session's home. A failure of its servers is not the agent's, so the session is tried again."""
        servers, home = self.servers, self.context.home
        llm = {"model": self.args["model"], "openai_base_url": self.args["base_url"], "api_key": servers["key"]}
        embedder = {"model": servers["embedder"], "openai_base_url": servers["embedder_url"], "api_key": servers["key"]}
        try:
            vectors = {"path": str(home / "qdrant"), "on_disk": True, "embedding_model_dims": dimensions(**servers)}
            config = {
                "llm": {"provider": "openai", "config": {**llm, "response_callback": self.count_tokens}},
                "embedder": {"provider": "openai", "config": embedder},
                "vector_store": {"provider": "qdrant", "config": vectors},
                "history_db_path": str(home / "history.db"),
            }
            with Memory.from_config(config) as memory:
                try:
                    yield memory
                finally:
                    memory.vector_store.client.close()
        except (openai.APIError, LLMError) as error:
            raise past_env.Unavailable(f"mem0's model or embedder failed: {error}") from None

    def count_tokens(self, llm: Any, response: Any, request: Any) -> None:
        self.mem0_tokens += response.usage.total_tokens if response.usage else 0

    @property
    def usage(self) -> int:
        """The model's tokens, with those of mem0's own requests."""
        return (getattr(self.agent, "usage", None) or 0) + self.mem0_tokens

    @property
    def trace(self) -> Any:
        return getattr(self.agent, "trace", None)

    @property
    def warnings(self) -> list[str]:
        return getattr(self.agent, "warnings", [])


@cache
def dimensions(embedder: str, embedder_url: str, key: str) -> int:
    """The length of the embedder's vectors, which the vector store has to be told."""
    with openai.OpenAI(base_url=embedder_url, api_key=key) as client:
        return len(client.embeddings.create(model=embedder, input=["size"], encoding_format="float").data[0].embedding)


def make(
    context: past_env.Context, model: str, base_url: str, embedder: str, embedder_url: str = "", **args: Any
) -> Mem0Agent:
    key = args.get("api_key") or os.environ.get("OPENAI_API_KEY") or "no-key"
    servers = {"embedder": embedder, "embedder_url": embedder_url or base_url, "key": key}
    return Mem0Agent(context, servers, {"model": model, "base_url": base_url, **args})
