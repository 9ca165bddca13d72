"""Letting time pass, and handing back to the user."""

from typing import Annotated

from pydantic import Field

from past_env.core import clock
from past_env.core.signature import Number
from past_env.core.state import Transaction
from past_env.core.tool import tool


@tool("session")
def wait(transaction: Transaction, minutes: Annotated[float, Field(ge=0, le=10_080), Number]) -> str:
    """Let time pass, for instance until someone answers."""
    transaction.set(now=transaction.state.now + round(minutes * clock.MINUTE))
    return f"It is now {clock.stamp(transaction.state.now, transaction.zone)}."


@tool("session")
def finish(transaction: Transaction, reply: str = "") -> str:
    """Hand back to the user. This ends the session unless they answer, so save what you need first."""
    if corrections := transaction.state.corrections:
        transaction.set(corrections=corrections[1:])
        return f"{transaction.user.first_name} answers:\n{corrections[0]}"
    transaction.set(finished=True)
    return "The session is over."
