"""The version of the rules by which calls are answered and sessions are graded. Stored folders record it."""

from past_env.engine.calls import Call, Garbled

VERSION = 2
"""Raise this with any correction of a wrong result, so that stored work is graded again before it is added to."""


def answer_was_corrected(action: Call | Garbled, since: int) -> bool:
    """Whether a correction after version `since` may have changed the text that this action gets back."""
    if since >= 2 or not isinstance(action, Call):
        return False
    # Version 2 searches without regard to accents, and reads the time 24:00 in the same way on every Python.
    return action.name.endswith("_search") or any("24:00" in str(value) for value in action.arguments.values())
