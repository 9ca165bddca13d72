"""What each request means in terms of the tools: what to look up, what a rule can settle, and which call does it.

Nothing here knows a rule. The scripted baselines and the numeric view both act through this table.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from past_env.core import clock
from past_env.engine.calls import Call, call
from past_env.language.meanings import Case, Meaning, Pointer, Remark, Request, Step, items_of
from past_env.language.phrasebook import read
from past_env.language.tool_output import OpeningHeader
from past_env.language.vocabulary import BOT, CLOSED, CODE_LABEL, USUAL_LENGTHS


@dataclass(slots=True)
class Draft:
    """A chore being made ready."""

    request: Request
    key: str = ""
    """The id or path of the record that it acts on."""
    text: str = ""
    """What that record says."""
    when: int | None = None
    """The wall time that is asked for."""
    traits: Case = ()
    group: tuple[str, ...] = ()
    values: dict[str, str] = field(default_factory=dict)

    def __getitem__(self, topic: str) -> str:
        return self.values.get(topic, "")

    def take_in(self, text: str) -> None:
        """Go by the text of the mail that the request names."""
        self.text = text
        self.note(read(text))

    def note(self, meanings: Iterable[Meaning]) -> None:
        """Go by the particulars among these."""
        for meaning in meanings:
            match meaning:
                case Remark("time" | "slot", int(wall)):
                    self.when = wall
                case Remark("path", str(path)):
                    self.key = path
                case Remark("case", str(traits)):
                    self.traits = items_of(traits)
                case Remark("group", str(names)):
                    self.group = items_of(names)

    @property
    def case(self) -> Case:
        return (*self.traits, self.request.person)

    @property
    def start(self) -> int:
        """The wall time that is asked for, unless the draft has been put off."""
        return int(self["start"] or self.request.when or self.when or 0)

    def exempts(self, item: OpeningHeader) -> bool:
        return any(client in item.title for client in items_of(self["exempt"]))

    def people(self, topic: str) -> list[str]:
        return list(items_of(self[topic]))

    def recipients(self) -> list[str]:
        return [name for name in self.group if name not in self.people("barred")] or self.people("contact")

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
    batch: bool = False
    """Whether it is done once for each of several records."""


_UNATTENDED = ("rollout", "rollout-asked")


def _book(draft: Draft) -> Call:
    start = draft.start
    end = start + int(draft["length"] or USUAL_LENGTHS[0]) * clock.MINUTE
    extras = {"location": draft["room"], "description": draft.coded(""), "reminder": draft["reminder"]}
    return call(
        "calendar_create",
        title=draft.request.title,
        start=clock.wall_iso(start),
        end=clock.wall_iso(end),
        attendees=[] if draft.request.chore in _UNATTENDED else [draft.request.person, *draft.people("copy")],
        **{name: value for name, value in extras.items() if value},
    )


def _move(draft: Draft) -> Call:
    return call("calendar_update", id=draft.key, start=clock.wall_iso(draft.start))


def _cancel(draft: Draft) -> Call:
    return call("calendar_delete", id=draft.key)


def _respond(draft: Draft) -> Call:
    return call("calendar_respond", id=draft.key, response=draft.request.chore)


def _forward(draft: Draft) -> Call:
    body = draft.coded("Please see below.")
    return call("mail_forward", id=draft.key, to=draft.recipients(), cc=draft.people("copy"), body=body)


def _send(draft: Draft) -> Call:
    to, cc, body = draft.recipients(), draft.people("copy"), draft.coded("Please find it attached.")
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
    return call("files_share", path=draft.key, to=draft.recipients())


def _close(draft: Draft) -> Call:
    return step_call(Step("file", CLOSED), draft)


def _delete(draft: Draft) -> Call:
    return call("files_delete", path=draft.key)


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
    "refile": Chore(_sort, "mail", ("mailbox", "label"), "mailbox"),
    "write": Chore(_write, "", ("folder", "code"), "folder"),
    "save": Chore(_write, "mail", ("folder", "code"), "folder", reads=True),
    "file": Chore(_file, "file", ("folder",), "folder"),
    "share": Chore(_share, "file", ("contact",), "contact"),
    "post": Chore(_post, "", ("channel", "code"), "channel"),
    "announce": Chore(_post, "file", ("channel", "code"), "channel"),
    "message": Chore(_message, "", ("contact", "code"), "contact"),
    "routine": Chore(None, "file"),
    "routine-asked": Chore(None, "mail", reads=True),
    "circulate": Chore(_send, "file", ("barred",)),
    "circulate-share": Chore(_share, "file", ("barred",)),
    "circulate-forward": Chore(_forward, "mail", ("barred",)),
    "batch-file": Chore(_close, "file", ("exempt",), batch=True),
    "batch-mail": Chore(_sort, "mail", ("exempt",), batch=True),
    "batch-delete": Chore(_delete, "file", ("exempt",), batch=True),
    "rollout": Chore(_book, "", ("start",)),
    "rollout-asked": Chore(_book, "mail", ("start",), reads=True),
    "rollout-with": Chore(_book, "", ("start",)),
}


def search_call(app: str, title: str) -> Call:
    if app == "event":
        return call("calendar_list", query=title)
    return call("mail_search" if app == "mail" else "files_search", query=title)


def pointer_call(pointer: Pointer) -> Call:
    """What reads a chat or a file, or finds a mail."""
    if pointer.app == "mail":
        return search_call("mail", pointer.place)
    return call("chat_read", channel=pointer.place) if pointer.app == "chat" else call("files_read", path=pointer.place)


def step_call(step: Step, draft: Draft) -> Call:
    """One step of a routine, on the document at `draft.key`."""
    path, name = draft.key, draft.key.rpartition("/")[2]
    if step.kind == "file":
        return call("files_move", path=path, to=f"{step.value}/{name}")
    if step.kind == "share":
        return call("files_share", path=path, to=step.value)
    if step.kind == "send":
        return call("mail_send", to=step.value, subject=name, body="Please find it attached.", attachments=[path])
    if step.kind == "command":
        return call("chat_send", to=BOT, text=step.value)
    return call("chat_send", to=step.value, text=f"{name} is ready.")
