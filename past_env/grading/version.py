"""The version of the rules by which calls are answered and sessions are graded. Stored folders record it."""

from past_env.engine.calls import Call, Garbled

VERSION = 2
"""Raise this with any correction of a wrong result, so that stored work is graded again before it is added to."""

_ERRORS_CORRECTED_IN_2 = ("is not a time from", "is no address and no contact's name")
"""Version 2 reads times in the same way on every Python, and finds a person whose name is typed without accents."""


def search_was_corrected(action: Call | Garbled, since: int) -> bool:
    """Whether this action is a search that may find more than it did in version `since`. It changes no record."""
    if since >= 2 or not isinstance(action, Call):
        return False
    # Version 2 searches without regard to accents. The history holds what earlier searches have found.
    return action.name.endswith("_search") or "query" in action.arguments or action.name == "history_read"


def refusal_was_corrected(old_answer: str, new_answer: str, since: int) -> bool:
    """Whether a call that version `since` refused is now carried out, or the reverse, by a correction."""
    return since < 2 and any((error in old_answer) != (error in new_answer) for error in _ERRORS_CORRECTED_IN_2)
