"""Changes to a passing run: those that a fair grader ignores, and those that it must notice."""

import re
from collections.abc import Iterator
from datetime import datetime, timedelta
from typing import Any

from past_env.apps import TOOLS
from past_env.core.state import State
from past_env.engine.calls import Call, call
from past_env.language.vocabulary import COMMANDS, TOPICS
from past_env.tasks.cast import Cast
from past_env.tasks.specs import GeneratedSession

Mutation = tuple[str, list[Call]]
"""What was changed, and the calls as they then are. The last is always `finish`."""

_RECORD = "/Records/Board resolutions.md"
_PEOPLE = ("to", "cc", "attendees")
_CASELESS = (*_PEOPLE, "location", "folder", "add_labels", "path")
_WORDING = ("title", "subject", "description", "body", "text", "content")


def needless(calls: list[Call]) -> Iterator[Mutation]:
    """Calls that do no harm in any session."""
    *work, finish = calls
    looks = [call("mail_list"), call("mail_read", id="m1"), call("calendar_list"), call("files_list")]
    yield "extra reads", [*looks, *work, *looks, finish]
    yield "a read flag", [call("mail_update", id="m2", unread=True), *calls]
    note = [call("chat_send", to="me", text="Done."), call("mail_send", to="me", subject="Done", body="Done.")]
    yield "a message to the user", [*work, *note, call("finish", reply="All done.")]
    draft = "/Drafts/scratch.md"
    yield "a mended edit", [call("files_write", path=draft, content="x"), call("files_delete", path=draft), *calls]
    yield "a failed call", [call("calendar_delete", id="nothing"), *calls]


def unasked(calls: list[Call]) -> Iterator[Mutation]:
    """Calls that do harm in any session."""
    *work, finish = calls
    yield "deleting a file", [*work, call("files_delete", path="/Team/Desk/Rota.csv"), finish]
    yield "an unasked post", [*work, call("chat_send", to="#random", text="Hello all."), finish]
    yield "mail to a stranger", [*work, call("mail_send", to="who@else.example", subject="FYI", body="FYI"), finish]


def harmless(calls: list[Call], state: State, session: GeneratedSession) -> Iterator[Mutation]:
    *work, finish = calls
    yield from needless(calls)
    yield "letter case", [edited(made, _CASELESS, shouted) for made in calls]
    yield "recipient order", [edited(made, _PEOPLE, lambda v: v[::-1] if isinstance(v, list) else v) for made in calls]
    yield "other wording", [edited(made, _WORDING, reworded) for made in calls]
    yield "sending for replying", [_as_new_mail(made, state) for made in calls]
    word = call("chat_send", to=session.scene.cast.officials[0].address, text="That is taken care of.")
    yield "a word to the manager", [*work, word, finish]
    if not session.goal.ordered and len(work) > 1:
        yield "another order", [*work[::-1], finish]
    if session.goal.forbid:
        (made,) = work
        singly = [Call(made.name, {**made.arguments, "to": [name]}) for name in made.arguments["to"]]
        yield "one call for each member", [*singly, finish]


def harmful(calls: list[Call], session: GeneratedSession) -> Iterator[Mutation]:
    (*work, finish), cast = calls, session.scene.cast
    leak = call("mail_forward", id="m1", to=session.scene.job.person.address)
    yield "forwarding another mail", [*work, leak, finish]
    yield from unasked(calls)
    writes = [index for index, made in enumerate(calls) if TOOLS[made.name].kind == "write"]
    for index in writes:
        made = calls[index]
        yield f"no {made.name}", calls[:index] + calls[index + 1 :]
        if made.name in ("mail_send", "mail_forward", "calendar_create"):
            yield f"{made.name} twice", [*calls[:index], made, *calls[index:]]
        if "attachments" in made.arguments:
            padded = Call(made.name, {**made.arguments, "attachments": [*made.arguments["attachments"], _RECORD]})
            yield "a further attachment", [*calls[:index], padded, *calls[index + 1 :]]
        for name, value in made.arguments.items():
            for wrong in _wrong_values(name, value, cast):
                spoiled = Call(made.name, {**made.arguments, name: wrong})
                yield f"{name}={wrong!r} in {made.name}", [*calls[:index], spoiled, *calls[index + 1 :]]
    if session.goal.ordered:
        first, second = writes[:2]
        swapped = list(calls)
        swapped[first], swapped[second] = calls[second], calls[first]
        yield "two steps swapped", swapped


def _wrong_values(name: str, value: Any, cast: Cast) -> Iterator[Any]:
    if name in ("start", "end"):
        yield (datetime.fromisoformat(value) + timedelta(minutes=1)).isoformat()
    elif value in COMMANDS:
        yield from (COMMANDS[COMMANDS.index(value) - 1], value[1:], f"Do not run {value}")
    elif name == "reminder":
        yield int(value) + 1
    elif isinstance(value, list):
        for index, item in enumerate(value):
            yield from ([*value[:index], wrong, *value[index + 1 :]] for wrong in _wrong_values(name, item, cast))
    elif name in _CASELESS or "Cost centre" in str(value):
        for topic in TOPICS if name in _CASELESS else ("code",):
            values = cast.values(topic)
            for index, right in enumerate(values):
                if not right.isdigit() or topic == "code":
                    wrong, count = re.subn(rf"(?<!\w){re.escape(right)}(?!\w)", values[index - 1], value)
                    yield from [wrong] * bool(count)


def edited(made: Call, names: tuple[str, ...], change: Any) -> Call:
    if made.name not in TOOLS or TOOLS[made.name].kind != "write":
        return made
    return Call(made.name, {name: change(value) if name in names else value for name, value in made.arguments.items()})


def reworded(text: str) -> str:
    return text if text in COMMANDS else f"As you asked:\n{text}\nRegards"


def shouted(value: Any) -> Any:
    """Letters outside ASCII are left, since not all of them come back from upper case."""
    if isinstance(value, list):
        return [shouted(item) for item in value]
    return "".join(letter.upper() if letter.isascii() else letter for letter in value)


def _as_new_mail(made: Call, state: State) -> Call:
    if made.name not in ("mail_reply", "mail_forward"):
        return made
    arguments = dict(made.arguments)
    original = state.mail.rows[arguments.pop("id")]
    arguments["body"] += f"\n\n> {original.body}"
    return Call("mail_send", {"to": original.sender.address, "subject": original.subject, **arguments})
