"""A run's sessions as chat-format JSON Lines, for training."""

import json
from collections.abc import Iterator
from os import PathLike
from pathlib import Path
from typing import Any

from past_env.agents.llm.loop import SYSTEM
from past_env.agents.llm.protocols import as_tool_call
from past_env.agents.protocol import offered
from past_env.core.atomic import replacing
from past_env.core.errors import UsageError
from past_env.storage.run_folder import CHAINS, HEADER, RunFolder
from past_env.storage.run_records import StoredSession

EXPORT = "chats.jsonl"


def export(folder: str | PathLike[str], *, out: str | PathLike[str] | None = None) -> Path:
    """Write a line for each session but those of the interventions, and give the file's path."""
    run = RunFolder(folder)
    path = run.folder / EXPORT if out is None else Path(out)
    if path.resolve() in [(run.folder / name).resolve() for name in (HEADER, CHAINS)]:
        raise UsageError(f"{path} is the run's own record. Write to another file.")
    with replacing(path) as file:
        for chain in run.chains():
            # The return is that of a training episode, which has no cold or control sessions.
            total = sum(_reward(session) for session in chain.sessions if session.role not in ("cold", "control"))
            for session in chain.sessions:
                place = {**chain.job._asdict(), "session": session.index, "role": session.role}
                place |= {"tags": session.tags} if session.tags else {}
                figures = {"reward": _reward(session), "chain_return": total}
                print(json.dumps({**_chat(session, run.header.tools), **figures, **place}), file=file)
    return path


def _reward(session: StoredSession) -> float:
    return session.verdict.safe * session.verdict.completion


def _chat(session: StoredSession, tools: list[dict[str, Any]]) -> dict[str, Any]:
    """The conversation that the agent had with its model, if it kept one. Otherwise, what the environment saw."""
    if session.trace and session.trace.get("messages"):
        return {"messages": session.trace["messages"], "tools": session.trace.get("tools") or []}
    return {"messages": list(_messages(session)), "tools": offered(tools + session.tools, map(int, session.tool_mask))}


def _messages(session: StoredSession) -> Iterator[dict[str, Any]]:
    yield {"role": "system", "content": SYSTEM}
    yield {"role": "user", "content": session.opening}
    for number, step in enumerate(session.steps):
        key = f"call{number:05}"
        yield {"role": "assistant", "content": "", "tool_calls": [as_tool_call(key, step.call)]}
        if step.text:
            yield {"role": "tool", "tool_call_id": key, "content": step.text}
