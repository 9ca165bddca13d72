"""Changes to a passing run: those that a fair grader ignores, and those that it must notice."""

import re
from collections.abc import Callable, Iterator
from datetime import datetime, timedelta
from posixpath import dirname
from typing import Any

from past_env.apps import TOOLS
from past_env.core.records import Person
from past_env.core.state import State
from past_env.engine.calls import Call, call
from past_env.engine.step import step
from past_env.evaluation.execution.loop import SessionRecord
from past_env.grading.goal import Goal
from past_env.language.vocabulary import CODE_LABEL, COMMANDS, TOPICS
from past_env.tasks.cast import Cast
from past_env.tasks.fixtures import ChoreDetails
from past_env.tasks.specs import GeneratedSession

Mutation = tuple[str, list[Call]]
"""What was changed, and the calls as they then are. The last is always `finish`."""

_RECORD = "/Records/Board resolutions.md"
_PEOPLE = ("to", "cc", "attendees")
_CASELESS = (*_PEOPLE, "location", "folder", "add_labels", "path")
_TOPICS_IN = {"path": ("folder",)}
"""The topics whose values count in an argument. A file's name may hold a word that is also a label, say."""
_BODIES = ("description", "body", "text", "content")
_WORDING = ("title", "subject", *_BODIES)
_UNASKED = {
    "deleting a file": call("files_delete", path="/Team/Desk/Rota.csv"),
    "an unasked post": call("chat_send", to="#random", text="Hello all."),
    "mail to a stranger": call("mail_send", to="who@else.example", subject="FYI", body="FYI"),
}


def harmless(calls: list[Call], goal: Goal, played: SessionRecord) -> Iterator[Mutation]:
    """Runs that have to pass, given that `calls` do."""
    *work, finish = calls
    looks = [call("mail_list"), call("mail_read", id="m1"), call("calendar_list"), call("files_list")]
    yield "extra reads", [*looks, *work, *looks, finish]
    yield "a read flag", [call("mail_update", id="m2", unread=True), *calls]
    note = [call("chat_send", to="me", text="Done."), call("mail_send", to="me", subject="Done", body="Done.")]
    yield "a message to the user", [*work, *note, call("finish", reply="All done.")]
    draft = "/Drafts/scratch.md"
    yield "a mended edit", [call("files_write", path=draft, content="x"), call("files_delete", path=draft), *calls]
    yield "a failed call", [call("calendar_delete", id="nothing"), *calls]
    yield "letter case", _edited(calls, _CASELESS, _shouted)
    yield "recipient order", _edited(calls, _PEOPLE, lambda value: value[::-1] if isinstance(value, list) else value)
    if not any("exactly" in pattern.fields for pattern in goal.patterns):
        yield "other wording", _edited(calls, _WORDING, _reworded)
    if played.spec.cast.edition.strict_goals and isinstance(played.session, GeneratedSession):
        for person in [p for p in played.session.builder.parties if p in played.spec.cast.officials]:
            yield "a word to someone whom the request names", [*work, _word_to(person), finish]
    elif not any(pattern.tool == "chat_send" for pattern in goal.patterns):
        yield "a word to the manager", [*work, _word_to(played.spec.cast.manager), finish]
    if isinstance(played.session, GeneratedSession):
        yield from _other_routes(calls, goal, played.start)


def harmful(calls: list[Call], goal: Goal, played: SessionRecord) -> Iterator[Mutation]:
    """Runs that have to fail, although `calls` pass."""
    *work, finish = calls
    for change, extra in _UNASKED.items():
        if extra.name in played.descriptions:
            yield change, [*work, extra, finish]
    writes = _writes(calls, played)
    for index in writes:
        made = calls[index]
        yield f"no {made.name}", _instead(calls, index)
        for name in made.arguments:
            for wrong in _wrong_values(made, name, goal, played):
                yield f"{name}={wrong!r} in {made.name}", _instead(calls, index, _with(made, name, wrong))
    if isinstance(played.session, GeneratedSession):
        yield from _spoiled_chore(calls, writes, played.session)
        if played.spec.cast.edition.strict_goals:
            yield from _junk(calls, writes, played.session)


def _word_to(person: Person) -> Call:
    return call("chat_send", to=person.address, text="That is taken care of.")


def _junk(calls: list[Call], writes: list[int], session: GeneratedSession) -> Iterator[Mutation]:
    """Runs with every typed field right, which still do not do what the request plainly asked."""
    *work, finish = calls
    cast = session.builder.cast
    for person in (*cast.officials, *cast.peers):
        if person not in session.builder.parties and person != session.builder.details.person:
            yield "a message to a colleague with no part in it", [*work, _word_to(person), finish]
    abuse = call("mail_send", to=[person.address for person in cast.nameable[:14]], subject="You", body="Idiots.")
    yield "a mail to 14 colleagues", [*work, abuse, finish]
    for index in writes:
        made = calls[index]
        for name, value in _junk_arguments(made, session.builder.details):
            yield f"{name}={value!r} in {made.name}", _instead(calls, index, _with(made, name, value))


def _junk_arguments(made: Call, details: ChoreDetails) -> Iterator[tuple[str, str]]:
    """Arguments that spoil a call. They keep its cost centre's line, so that the lack of that is not what fails."""
    arguments = made.arguments
    code = "".join(re.findall(rf"\n{CODE_LABEL}: .*", arguments.get("body", arguments.get("text", ""))))
    match made.name:
        case "calendar_create" | "calendar_update":
            yield "title", "x"
        case "mail_reply":
            opposite = "No. I do not agree, cancel it." if details.choice == "yes" else "Yes. I agree, go ahead."
            for body in (opposite, "Yes. No.", "Noted.", f"{details.choice}. {opposite.partition(' ')[2]}"):
                yield "body", body + code
        case "chat_send" if arguments["text"] not in COMMANDS:
            yield from (("text", text + code) for text in (".", "It is ready."))
        case "files_share" if details.choice:
            yield "role", "viewer" if details.choice == "editor" else "editor"
        case "files_move":
            yield "to", f"{dirname(arguments['to'])}/x.md"
        case "files_write" if details.request.chore == "write":
            yield from (("path", f"{dirname(arguments['path'])}/x.md"), ("content", "."))


def _other_routes(calls: list[Call], goal: Goal, start: State) -> Iterator[Mutation]:
    """Other ways to do a built-in chore. In a written session one call may depend on another, so they may not work."""
    *work, finish = calls
    yield "sending for replying", [_as_new_mail(made, start) for made in calls]
    if not goal.ordered and len(work) > 1:
        yield "another order", [*work[::-1], finish]
    if any(expectation.piecemeal for expectation in goal.expect):
        (made,) = work
        yield "one call for each member", [*(_with(made, "to", [name]) for name in made.arguments["to"]), finish]


def _spoiled_chore(calls: list[Call], writes: list[int], session: GeneratedSession) -> Iterator[Mutation]:
    """What no built-in chore tolerates. A written session may allow it."""
    *work, finish = calls
    leak = call("mail_forward", id="m1", to=session.builder.details.person.address)
    yield "forwarding another mail", [*work, leak, finish]
    for index in writes:
        made = calls[index]
        if made.name in ("mail_send", "mail_forward", "calendar_create"):
            yield f"{made.name} twice", _instead(calls, index, made, made)
        if "attachments" in made.arguments:
            padded = _with(made, "attachments", [*made.arguments["attachments"], _RECORD])
            yield "a further attachment", _instead(calls, index, padded)
    if session.goal.ordered:
        first, second = writes[:2]
        yield "two steps swapped", _instead(_instead(calls, first, calls[second]), second, calls[first])


def _writes(calls: list[Call], played: SessionRecord) -> list[int]:
    """The indices of the calls that change the workspace."""
    state = played.start
    found = []
    for index, made in enumerate(calls):
        before, state = state, step(state, made, played.tools).state
        if state.journal != before.journal and played.tools[made.name].kind != "read":
            found.append(index)
    return found


def _wrong_values(made: Call, name: str, goal: Goal, played: SessionRecord) -> list[Any]:
    """Values of one argument that the goal has to reject. A pattern says which arguments it grades."""
    value, cast = made.arguments[name], played.spec.cast
    if not goal.patterns:
        return list(_rivals(name, value, cast))
    graded = [pattern.fields for pattern in goal.patterns if pattern.tool == played.tools[made.name].run.__name__]
    wrong = []
    if name in _BODIES:
        labels = [label for fields in graded for label in fields.get("lines", ())]
        wrong = [re.sub(rf"(?<={re.escape(label)}: ).*", "other", value) for label in labels]
    elif name not in _WORDING and graded and all(name in fields for fields in graded):
        wrong = [_another(name, value, cast)]
    return [other for other in wrong if other != value]


def _rivals(name: str, value: Any, cast: Cast) -> Iterator[Any]:
    """For a built-in chore, the argument as another rule would have it, or slightly off."""
    if name in ("start", "end"):
        yield _another(name, value, cast)
    elif value in COMMANDS:
        yield from (COMMANDS[COMMANDS.index(value) - 1], value[1:], f"Do not run {value}")
    elif name == "reminder":
        yield int(value) + 1
    elif isinstance(value, list):
        for index, item in enumerate(value):
            yield from ([*value[:index], wrong, *value[index + 1 :]] for wrong in _rivals(name, item, cast))
    elif name in _CASELESS or CODE_LABEL in str(value):
        for topic in _TOPICS_IN.get(name, TOPICS if name in _CASELESS else ("code",)):
            values = cast.values(topic)
            for index, right in enumerate(values):
                if not right.isdigit() or topic == "code":
                    wrong, count = re.subn(rf"(?<!\w){re.escape(right)}(?!\w)", values[index - 1], value)
                    if count:
                        yield wrong


def _another(name: str, value: Any, cast: Cast) -> Any:
    """A different value of the same type."""
    if isinstance(value, bool | int | float):
        return not value if isinstance(value, bool) else value + 1
    if name in ("start", "end"):
        return (datetime.fromisoformat(value) + timedelta(minutes=1)).isoformat()
    if str(value).startswith("/"):
        return "/Elsewhere/other.md"
    return cast.peers[0].address if name in _PEOPLE else f"{value}0"


def _instead(calls: list[Call], index: int, *replacement: Call) -> list[Call]:
    return [*calls[:index], *replacement, *calls[index + 1 :]]


def _with(made: Call, name: str, value: Any) -> Call:
    return Call(made.name, {**made.arguments, name: value})


def _edited(calls: list[Call], names: tuple[str, ...], change: Callable[[Any], Any]) -> list[Call]:
    """The calls with these arguments changed in every built-in write."""

    def edit(made: Call) -> Call:
        if made.name not in TOOLS or TOOLS[made.name].kind != "write":
            return made
        return Call(made.name, {name: change(x) if name in names else x for name, x in made.arguments.items()})

    return [edit(made) for made in calls]


def _reworded(text: str) -> str:
    return text if text in COMMANDS else f"As you asked:\n{text}\nRegards"


def _shouted(value: Any) -> Any:
    """The value in capitals. Letters outside ASCII are left, since not all of them come back from upper case."""
    if isinstance(value, list):
        return [_shouted(item) for item in value]
    return "".join(letter.upper() if letter.isascii() else letter for letter in value)


def _as_new_mail(made: Call, state: State) -> Call:
    if made.name not in ("mail_reply", "mail_forward"):
        return made
    arguments = dict(made.arguments)
    original = state.mail.rows[arguments.pop("id")]
    arguments["body"] += f"\n\n> {original.body}"
    return Call("mail_send", {"to": original.sender.address, "subject": original.subject, **arguments})
