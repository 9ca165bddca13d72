"""These start servers and programs on loopback, and are left out unless they are named: `pytest tests/agents/llm`."""

import pytest

from past_env.agents.llm import endpoint
from past_env.evaluation.execution import schedule


@pytest.fixture(autouse=True)
def _no_other_server_and_no_pauses(monkeypatch):
    monkeypatch.delenv("OPENAI_API_KEY", raising=False)
    monkeypatch.delenv("OPENAI_BASE_URL", raising=False)
    monkeypatch.setattr(endpoint, "PAUSES", (0,) * len(endpoint.PAUSES))
    monkeypatch.setattr(schedule, "_PAUSES", (0, 0, 0))
    endpoint._server.cache_clear()
