"""What each request means in terms of the tools: what to look up, what a rule can settle, and which call does it.

Nothing here knows a rule. The scripted baselines and the numeric view both act through this table.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from past_env.core import clock
from past_env.engine.calls import Call, call
from past_env.language.meanings import Remark, Request, Step
from past_env.language.phrasebook import read
from past_env.language.vocabulary import CODE_LABEL, USUAL_LENGTHS


@dataclass(slots=True)
class Draft:
    """A chore being made ready."""

    request: Request
    key: str = ""
    """The id or path of the record that it acts on."""
    text: str = ""
    """What that record says."""
    when: int | None = None
    values: dict[str, str] = field(default_factory=dict)

    def __getitem__(self, topic: str) -> str:
        return self.values.get(topic, "")

    def take_in(self, text: str) -> None:
        """Go by the text of the mail that the request names."""
        self.text = text
        for meaning in read(text):
            match meaning:
                case Remark("time", int(wall)):
                    self.when = wall
                case Remark("path", str(path)):
                    self.key = path

    def people(self, topic: str) -> list[str]:
        return self[topic].split(", ") if self[topic] else []

    def coded(self, text: str) -> str:
        return f"{text}\n{CODE_LABEL}: {self['code']}".strip() if self["code"] else text


class Chore(NamedTuple):
    do: Callable[[Draft], Call] | None
    """None for a routine, which takes one call a step."""
    source: str = ""
    """Where its record is to be found: `mail`, `file` or `event`."""
    topics: tuple[str, ...] = ()
    needs: str = ""
    """The topic without which it cannot be done."""
    reads: bool = False
    """Whether the record has to be read, not only found."""


def _book(draft: Draft) -> Call:
    start = draft.request.when or draft.when or 0
    end = start + int(draft["length"] or USUAL_LENGTHS[0]) * clock.MINUTE
    extras = {"location": draft["room"], "description": draft.coded(""), "reminder": draft["reminder"]}
    return call(
        "calendar_create",
        title=draft.request.title,
        start=clock.wall_iso(start),
        end=clock.wall_iso(end),
        attendees=[draft.request.person, *draft.people("copy")],
        **{name: value for name, value in extras.items() if value},
    )


def _move(draft: Draft) -> Call:
    return call("calendar_update", id=draft.key, start=clock.wall_iso(draft.request.when or 0))


def _cancel(draft: Draft) -> Call:
    return call("calendar_delete", id=draft.key)


def _respond(draft: Draft) -> Call:
    return call("calendar_respond", id=draft.key, response=draft.request.chore)


def _forward(draft: Draft) -> Call:
    body = draft.coded("Please see below.")
    return call("mail_forward", id=draft.key, to=draft.people("contact"), cc=draft.people("copy"), body=body)


def _send(draft: Draft) -> Call:
    to, cc, body = draft.people("contact"), draft.people("copy"), draft.coded("Please find it attached.")
    return call("mail_send", to=to, cc=cc, subject=draft.request.title, body=body, attachments=[draft.key])


def _reply(draft: Draft) -> Call:
    return call("mail_reply", id=draft.key, body=draft.coded("That is fine by me."), cc=draft.people("copy"))


def _sort(draft: Draft) -> Call:
    return call("mail_update", id=draft.key, folder=draft["mailbox"] or "archive", add_labels=draft["label"])


def _write(draft: Draft) -> Call:
    title = draft.request.title
    return call("files_write", path=f"{draft['folder']}/{title}.md", content=draft.coded(draft.text or f"# {title}"))


def _file(draft: Draft) -> Call:
    return step_call(Step("file", draft["folder"]), draft)


def _share(draft: Draft) -> Call:
    return step_call(Step("share", draft["contact"]), draft)


def _post(draft: Draft) -> Call:
    return call("chat_send", to=draft["channel"], text=draft.coded(f"{draft.key or draft.request.title} is ready."))


def _message(draft: Draft) -> Call:
    return call("chat_send", to=draft["contact"], text=draft.coded(f"{draft.request.title} is ready."))


_MEETING = ("length", "room", "reminder", "copy", "code")

CHORES = {
    "book": Chore(_book, "", _MEETING, "length"),
    "book-asked": Chore(_book, "mail", _MEETING, "length", reads=True),
    "move": Chore(_move, "event"),
    "cancel": Chore(_cancel, "event"),
    "accept": Chore(_respond, "event"),
    "decline": Chore(_respond, "event"),
    "forward": Chore(_forward, "mail", ("contact", "copy", "code"), "contact"),
    "send": Chore(_send, "file", ("contact", "copy", "code"), "contact"),
    "reply": Chore(_reply, "mail", ("copy", "code")),
    "sort": Chore(_sort, "mail", ("mailbox", "label"), "mailbox"),
    "write": Chore(_write, "", ("folder", "code"), "folder"),
    "save": Chore(_write, "mail", ("folder", "code"), "folder", reads=True),
    "file": Chore(_file, "file", ("folder",), "folder"),
    "share": Chore(_share, "file", ("contact",), "contact"),
    "post": Chore(_post, "", ("channel", "code"), "channel"),
    "announce": Chore(_post, "file", ("channel", "code"), "channel"),
    "message": Chore(_message, "", ("contact", "code"), "contact"),
    "routine": Chore(None, "file"),
    "routine-asked": Chore(None, "mail", reads=True),
}


def search_call(app: str, title: str) -> Call:
    if app == "event":
        return call("calendar_list", query=title)
    return call("mail_search" if app == "mail" else "files_search", query=title)


def step_call(step: Step, draft: Draft) -> Call:
    """One step of a routine, on the document at `draft.key`."""
    path, name = draft.key, draft.key.rpartition("/")[2]
    if step.kind == "file":
        return call("files_move", path=path, to=f"{step.value}/{name}")
    if step.kind == "share":
        return call("files_share", path=path, to=step.value)
    if step.kind == "send":
        return call("mail_send", to=step.value, subject=name, body="Please find it attached.", attachments=[path])
    return call("chat_send", to=step.value, text=f"{name} is ready.")
