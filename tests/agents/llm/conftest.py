"""These start servers and programs on loopback, and are left out unless they are named: `pytest tests/agents/llm`."""

import time

import openai._base_client
import pytest

from past_env.agents.llm import server
from past_env.evaluation.runs import schedule


class Clock:
    """Stands for the `time` module in the `openai` client, and records each wait in place of making it."""

    def __init__(self):
        self.waits = []

    def sleep(self, seconds):
        self.waits.append(seconds)

    def __getattr__(self, name):
        return getattr(time, name)


@pytest.fixture(autouse=True)
def waits(monkeypatch):
    """The seconds that the client would have waited."""
    monkeypatch.setattr(openai._base_client, "time", clock := Clock())
    monkeypatch.setattr(schedule, "_PAUSES", (0, 0, 0))
    return clock.waits


@pytest.fixture(autouse=True)
def _no_other_server(monkeypatch):
    monkeypatch.delenv("OPENAI_API_KEY", raising=False)
    monkeypatch.delenv("OPENAI_BASE_URL", raising=False)
    server._shared_server.cache_clear()
