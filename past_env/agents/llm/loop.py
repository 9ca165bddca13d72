"""The system prompt, under its earlier address."""

from past_env.agents.llm.conversation import SYSTEM

__all__ = ["SYSTEM"]
