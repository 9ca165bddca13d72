"""Waiting for a user's `async def` from code that is not async."""

import asyncio
import inspect
from collections.abc import Awaitable
from functools import cache
from threading import Lock, Thread
from typing import Any

_STARTING = Lock()


def awaited(result: Any) -> Any:
    """What a user's function gave, or if that is awaitable, what it gives in the end."""
    if not inspect.isawaitable(result):
        return result
    with _STARTING:
        loop = _event_loop()
    future = asyncio.run_coroutine_threadsafe(_outcome(result), loop)
    try:
        value, error = future.result()
    finally:
        future.cancel()  # After Ctrl-C, it must not go on in the background.
    if error:
        raise error
    return value


@cache
def _event_loop() -> asyncio.AbstractEventLoop:
    """One loop serves all agents, since a client that they share stays bound to the loop that first used it.

    It has a thread of its own, since a notebook already runs a loop in the main thread.
    """
    loop = asyncio.new_event_loop()
    Thread(target=loop.run_forever, name="past-env agents", daemon=True).start()
    return loop


async def _outcome(awaitable: Awaitable[Any]) -> tuple[Any, BaseException | None]:
    """A `SystemExit` that left its task would stop the loop for every other agent."""
    try:
        return await awaitable, None
    except BaseException as error:
        return None, error
