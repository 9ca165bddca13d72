"""A learner whose language model revises a playbook from its failures. The playbook goes into the llm agent's prompt.

    past-env evolve --learner agents/playbook.py:Playbook --learner-arg model=NAME --learner-arg base_url=URL \
        --capability memory --out studies/playbook

Other arguments go to the llm agent. The key comes from OPENAI_API_KEY.
"""

import os
import random
from functools import partial
from pathlib import Path
from typing import Any

import openai

import past_env

TASK = """You keep the playbook of a personal assistant. It starts every session with an empty context, and only its \
memory tools carry anything over. Below are the playbook and some runs in which the assistant failed. Work out what it \
should have done, and rewrite the playbook. Later tasks have other people and other rules, so write down ways of \
working and never a name or a value. Keep what still holds. Reply with the new playbook alone, in at most 20 lines."""
FAILURES_SHOWN, LONGEST_RUN, LONGEST_PLAYBOOK = 4, 12_000, 4000


class Playbook:
    def __init__(
        self, home: Path, model: str, base_url: str | None = None, instructions: str = "", **args: Any
    ) -> None:
        """`instructions` are the playbook to start from."""
        self.path = home / "playbook.md"
        self.args = {"model": model, "base_url": base_url, **args}
        self.text = self.path.read_text("utf-8") if self.path.exists() else instructions
        self.usage = 0

    def update(self, batch: Any) -> None:
        # One run each of a few families that failed, since those are the most unlike.
        failed = [*{run["family"]: run["text"] for run in batch.runs if not run["solved"]}.values()]
        if shown := [*map(shortened, random.Random(batch.round).sample(failed, min(len(failed), FAILURES_SHOWN)))]:
            material = "\n\n# A failed run\n".join([f"# The playbook\n{self.text or '(empty)'}", *shown])
            self.text = self.ask(material)[:LONGEST_PLAYBOOK] or self.text
            self.path.write_text(self.text, "utf-8", errors="replace")

    def agent(self) -> Any:
        instructions = f"# Your playbook\n{self.text}" if self.text else ""
        return partial(past_env.load_agent("llm"), instructions=instructions, **self.args)

    def ask(self, material: str) -> str:
        key = self.args.get("api_key") or os.environ.get("OPENAI_API_KEY") or "no-key"
        messages: Any = [{"role": "system", "content": TASK}, {"role": "user", "content": material}]
        try:
            with openai.OpenAI(base_url=self.args["base_url"], api_key=key, max_retries=5) as client:
                reply = client.chat.completions.create(model=self.args["model"], messages=messages)
        except (openai.APIConnectionError, openai.RateLimitError, openai.InternalServerError) as error:
            raise past_env.Unavailable(f"The playbook could not be revised: {error}") from None
        if not getattr(reply, "choices", None):
            raise past_env.Unavailable("The playbook could not be revised: the server sent no completion.")
        self.usage += reply.usage.total_tokens if reply.usage else 0
        return (reply.choices[0].message.content or "").strip()


def shortened(run: str) -> str:
    """The teaching is at the start, and the failure at the end."""
    half = LONGEST_RUN // 2
    return run if len(run) <= LONGEST_RUN else f"{run[:half]}\n[...]\n{run[-half:]}"
