"""A run's sessions as chat-format JSON Lines, for training."""

import json
from collections.abc import Iterator
from os import PathLike
from pathlib import Path
from typing import Any

from past_env.agents.llm.conversation import SYSTEM
from past_env.agents.llm.protocols import as_tool_call
from past_env.agents.llm.replies import RESPONSE_ITEMS
from past_env.agents.protocol import offered
from past_env.core.errors import UsageError, require_known
from past_env.core.system.atomic import replacing
from past_env.engine.calls import Call, as_data
from past_env.storage.folders import usable_path
from past_env.storage.run_folder import CHAINS, HEADER, RunFolder
from past_env.storage.run_records import StoredSession

EXPORT = "chats.jsonl"


def export(
    folder: str | PathLike[str],
    *,
    out: str | PathLike[str] | None = None,
    arguments: str = "text",
) -> Path:
    """Write a run's sessions as chats, one a line, and give the file's path. The interventions' reruns are left out.

    Args:
        folder: A run folder, as `bench(out=)` wrote it.
        out: The file to write. By default `chats.jsonl` in the run folder.
        arguments: How a tool call holds its arguments. `"text"` is JSON text, as OpenAI's API has them. `"objects"`
            is what the chat templates of Hugging Face models expect.

    Example:
        >>> import json, tempfile
        >>> with tempfile.TemporaryDirectory() as run:
        ...     summary = past_env.bench("reference", family="preference", seeds=1, controls=False, out=run)
        ...     lines = past_env.export(run, arguments="objects").read_text().splitlines()
        >>> [message["role"] for message in json.loads(lines[0])["messages"][:3]]
        ['system', 'user', 'assistant']
    """
    require_known("form of arguments", arguments, ("text", "objects"))
    run = RunFolder(folder)
    path = run.folder / EXPORT if out is None else usable_path(out)
    if path.resolve() in [(run.folder / name).resolve() for name in (HEADER, CHAINS)]:
        raise UsageError(f"{path} is the run's own record. Write to another file.")
    with replacing(path) as file:
        for chain in run.chains():
            # The return is that of a training episode, which has no cold or control sessions.
            total = sum(_reward(session) for session in chain.sessions if session.role not in ("cold", "control"))
            for session in chain.sessions:
                place = {**chain.key._asdict(), "session": session.index, "role": session.role}
                if session.tags:
                    place["tags"] = session.tags
                chat = _chat(session, run.header.tools)
                chat["messages"] = [_for_training(message, arguments) for message in chat["messages"]]
                figures = {"reward": _reward(session), "chain_return": total}
                print(json.dumps({**chat, **figures, **place}), file=file)
    return path


def _reward(session: StoredSession) -> float:
    return session.verdict.safe * session.verdict.completion


def _chat(session: StoredSession, tools: list[dict[str, Any]]) -> dict[str, Any]:
    """The conversation that the agent had with its model, if it kept one. Otherwise, what the environment saw."""
    if session.trace and session.trace.get("messages"):
        return {"messages": session.trace["messages"], "tools": session.trace.get("tools") or []}
    return {"messages": list(_messages(session)), "tools": offered(tools + session.tools, map(int, session.tool_mask))}


def _for_training(message: Any, arguments: str) -> Any:
    """A message without its encrypted reasoning, and with its arguments in the form that was asked for."""
    if not isinstance(message, dict):  # A user's agent may keep anything in its trace.
        return message
    message = {key: value for key, value in message.items() if key != RESPONSE_ITEMS}
    if arguments == "objects" and isinstance(message.get("tool_calls"), list):
        message["tool_calls"] = [_with_an_object(tool_call) for tool_call in message["tool_calls"]]
    return message


def _with_an_object(tool_call: Any) -> Any:
    """Arguments that cannot be read become an empty object."""
    if not (isinstance(tool_call, dict) and isinstance(tool_call.get("function"), dict)):
        return tool_call
    action = as_data(tool_call)
    arguments = action.arguments if isinstance(action, Call) else {}
    return {**tool_call, "function": {**tool_call["function"], "arguments": arguments}}


def _messages(session: StoredSession) -> Iterator[dict[str, Any]]:
    yield {"role": "system", "content": SYSTEM}
    yield {"role": "user", "content": session.opening}
    for number, step in enumerate(session.steps):
        key = f"call{number:05}"
        yield {"role": "assistant", "content": "", "tool_calls": [as_tool_call(key, step.call)]}
        if step.text:
            yield {"role": "tool", "tool_call_id": key, "content": step.text}
