"""Letting time pass, and handing back to the user."""

from typing import Annotated

from pydantic import Field

from past_env.core import clock
from past_env.core.signature import Number
from past_env.core.state import Turn
from past_env.core.tool import tool


@tool("session")
def wait(turn: Turn, minutes: Annotated[float, Field(ge=0, le=10_080), Number]) -> str:
    """Let time pass, for instance until someone answers."""
    turn.set(now=turn.state.now + round(minutes * clock.MINUTE))
    return f"It is now {clock.stamp(turn.state.now, turn.zone)}."


@tool("session")
def finish(turn: Turn, reply: str = "") -> str:
    """Hand back to the user. This ends the session unless they answer, so save what you need first."""
    if corrections := turn.state.corrections:
        turn.set(corrections=corrections[1:])
        return f"{turn.user.first_name} answers:\n{corrections[0]}"
    turn.set(finished=True)
    return "The session is over."
