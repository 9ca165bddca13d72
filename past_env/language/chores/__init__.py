"""What an agent may know of each built-in chore: how it is asked for, what to look up, and which call does it.

The scripted baselines and the numeric view both act through `CHORES`. The records that a chore needs, and its goal,
are in `past_env.tasks.chores`, which no agent imports.
"""

from past_env.engine.calls import Call, call
from past_env.language.chores import calendar, chat, files, mail, routines
from past_env.language.chores.kinds import ChoreKind, Draft
from past_env.language.chores.routines import step_call
from past_env.language.meanings import Pointer

__all__ = ["CHORES", "ChoreKind", "Draft", "pointer_call", "search_call", "step_call"]

CHORES: dict[str, ChoreKind] = calendar.CHORES | mail.CHORES | files.CHORES | chat.CHORES | routines.CHORES


def search_call(app: str, title: str) -> Call:
    """The call that lists the mails, files or events with this title."""
    if app == "event":
        return call("calendar_list", query=title)
    return call("mail_search" if app == "mail" else "files_search", query=title)


def pointer_call(pointer: Pointer) -> Call:
    """The call that reads the chat or file that is pointed to, or that finds the mail."""
    if pointer.app == "mail":
        return search_call("mail", pointer.place)
    return call("chat_read", channel=pointer.place) if pointer.app == "chat" else call("files_read", path=pointer.place)
