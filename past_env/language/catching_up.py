"""`CatchUp`, which reads all that has come in since some time, for agents that go by the text alone."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from past_env.core import clock
from past_env.engine.calls import Call, call
from past_env.language import handbook, tool_output
from past_env.language.handbook import Handbook
from past_env.language.meanings import Meaning, remarks
from past_env.language.vocabulary import MEMOS, NOTICE_BOARDS

CATCH_UP = "catch up"
"""The kind of remark that asks for it. Its value is the wall time from which on to read."""

_STAMP = r"\w{3} (\d{4}-\d\d-\d\d \d\d:\d\d)"
_LISTED = re.compile(rf"^\[?(m\d+|/[^|\n]+?)\]? (?:\| )?{_STAMP}", re.MULTILINE)
_POST = re.compile(rf"^\[c\d+\] {_STAMP} \| [^|]+ \| ([^:]+): (.*)", re.MULTILINE)
_SENDER = re.compile(r"^From: (.*)|owned by (.*)", re.MULTILINE)


class Source(NamedTuple):
    """Something that is still to be read."""

    kind: str
    """`handbook`; one of the lists `inbox`, `board` and `memos`; or one of the messages `mail`, `posts` and `memo`."""
    place: str = ""
    """A mail's id, a file's path or a channel."""
    time: str = ""
    page: int = 1
    sender: str = ""
    text: str = ""
    """What the earlier pages of a board have shown, or what one sender has posted on it in one minute."""


class Heard(NamedTuple):
    """One message. The time is like `2026-03-03 14:10`."""

    time: str
    sender: str
    text: str


def _everything() -> list[Source]:
    boards = [Source("board", board) for board in NOTICE_BOARDS]
    return [Source("handbook", handbook.PATH), Source("inbox"), *boards, Source("memos", MEMOS)]


@dataclass(slots=True)
class CatchUp:
    """While anything is `waiting`, make the `next_call` if there is one, and give its result to `take`."""

    since: str
    handbook: Handbook = field(default_factory=Handbook)
    waiting: list[Source] = field(default_factory=_everything)

    @classmethod
    def asked_in(cls, meanings: Iterable[Meaning]) -> "CatchUp | None":
        """The catching up that a request asks for, if any."""
        for wall in map(int, remarks(meanings, CATCH_UP)):
            return cls(f"{clock.to_date(wall // clock.DAY)} {clock.clock_text(wall)}")
        return None

    def next_call(self) -> Call | None:
        """None for posts, which came with their board."""
        kind, place, _, page, *_ = self.waiting[0]
        match kind:
            case "inbox":
                return call("mail_list", page=page)
            case "board":
                return call("chat_read", channel=place, page=page)
            case "memos":
                return call("files_list", folder=place, page=page)
            case "mail":
                return call("mail_read", id=place)
            case "posts":
                return None
        return call("files_read", path=place)

    def take(self, result: str) -> Heard | None:
        """Go on to the next source, and give the message that this one was, if it was one."""
        source = self.waiting.pop(0)
        match source.kind:
            case "handbook":
                self.handbook = Handbook.read(result)
            case "inbox" | "memos":
                self.waiting[:0] = self._listed(source, result)
            case "board":
                self.waiting[:0] = self._posted(source, result)
            case "posts":
                return Heard(source.time, source.sender, source.text)
            case _:
                named = _SENDER.search(result.partition("\n\n")[0])
                user = "".join(self.handbook.heads[:1])  # The drive names no owner for the user's own files.
                return Heard(source.time, named[1] or named[2] if named else user, tool_output.body(result))
        return None

    def _listed(self, source: Source, result: str) -> list[Source]:
        listed = _LISTED.findall(result)
        kind = "mail" if source.kind == "inbox" else "memo"
        recent = [Source(kind, key, time) for key, time in listed if time >= self.since]
        reached_older = kind == "mail" and len(recent) < len(listed)  # Mail is listed newest first.
        if tool_output.has_more(result) and not reached_older:
            recent.append(source._replace(page=source.page + 1))
        return recent

    def _posted(self, source: Source, result: str) -> list[Source]:
        """A long board is cut into pages in the middle of a line, so nothing is read until all pages are in."""
        heading, _, page = result.partition("\n\nNotification: ")[0].partition("\n")
        text = source.text + page if heading.startswith("Long text") else f"{source.text}\n{page}"
        posts = _POST.findall(text)
        if tool_output.has_more(result) and all(time >= self.since for time, _, _ in posts):
            return [source._replace(page=source.page + 1, text=text)]
        lines: dict[tuple[str, str], list[str]] = {}
        for time, sender, line in reversed(posts):
            if time >= self.since:
                lines.setdefault((time, sender), []).append(line)
        return [
            Source("posts", source.place, time, 1, sender, "\n".join(said)) for (time, sender), said in lines.items()
        ]
