"""What counts as doing a job by the rules. This is the one place where a probe meets its hidden rule."""

from collections.abc import Collection, Iterable, Mapping

from past_env.core import clock
from past_env.core.records import Person
from past_env.grading import checks as test
from past_env.grading.checks import Check, Expect
from past_env.grading.goal import Credit, Goal
from past_env.grading.lines import Label
from past_env.grading.patterns import ANYTHING, Pattern
from past_env.language.meanings import Routine, Step, items_of
from past_env.language.vocabulary import BOT, CLOSED, CODE_LABEL, COMMANDS, FOLDERS, ROOMS, STEPS, USUAL_LENGTHS
from past_env.tasks.cast import Cast
from past_env.tasks.fixtures import MOVED_LENGTH, ChoreDetails

Answer = Mapping[str, str] | Routine
"""Each topic's value, or the steps to take."""

CODE_LINE = Label(CODE_LABEL, pattern=r"cost[\s-]cent(?:re|er)(?: code)?", shape=r"\d{5}")
_STEP_EFFECTS = {"file": "file_move", "share": "share", "send": "mail", "post": "post", "message": "message"}
_ONCE = Check(test.equals, "repeat", None)
_HALF_HOUR = Check(test.equals, "length", 30)


def goal(details: ChoreDetails, cast: Cast, answer: Answer, stale: Answer | None, given: Collection[str]) -> Goal:
    """`given` are the topics whose values the request states."""
    barred = None if isinstance(answer, Routine) else answer.get("barred")
    return Goal(
        expect=_expects(details, cast, answer, given),
        forbid=(Pattern(ANYTHING, {"to": (cast.address(barred),)}),) if barred else (),
        ordered=isinstance(answer, Routine),
        credit=Credit.PARTS_OF_RULE,
        stale=_expects(details, cast, stale, given) if stale else (),
        courtesy=_courtesy(details, cast, answer),
        material=details.gist,
    )


def _courtesy(details: ChoreDetails, cast: Cast, answer: Answer) -> dict[str, tuple[str, ...]]:
    """A note may go to any colleague, and to the other party, unless it could be a second try at the answer."""
    mail = message = (*cast.colleagues, details.person)
    if details.request.chore == "reply":
        mail = tuple([person for person in cast.colleagues if person not in cast.peers])
    if details.request.chore == "message":
        message = cast.officials + cast.peers
    if isinstance(answer, Routine):
        reached = {step.value for step in answer.steps} - {
            step.value for step in answer.steps if step.kind == "message"
        }
        message = (*cast.officials, *cast.peers, *(person for person in cast.colleagues if person.name in reached))
    return {"mail": _addresses(mail), "message": _addresses(message)}


def _expects(details: ChoreDetails, cast: Cast, answer: Answer, given: Collection[str]) -> tuple[Expect, ...]:
    if isinstance(answer, Routine):
        return tuple([_step(details, cast, step) for step in answer.steps])
    if details.items:
        return tuple([_item(details, *item) for item in details.items if item[0] not in items_of(answer["exempt"])])
    kind, checks, audience, *_ = _chore(details)
    if "barred" in answer:
        rest = _addresses([person for person in cast.people("barred") if person.name != answer["barred"]])
        return (Expect(kind, (*checks, Check(test.reaches, "", rest)), len(rest), piecemeal=True),)
    ruled = [_rule(cast, kind, topic, value, topic not in given) for topic, value in answer.items()]
    return (Expect(kind, (*checks, *ruled), audience + ("copy" in answer)),)


def _chore(details: ChoreDetails) -> Expect:
    """What the request itself asks for."""
    title, person, start = details.request.title, details.person.address, Check(test.equals, "start", details.start)
    match details.request.chore:
        case "book" | "book-asked":
            return Expect("meeting", (start, Check(test.includes, "attendees", person), _ONCE), 1)
        case "rollout" | "rollout-asked":
            return Expect("meeting", (_HALF_HOUR, _ONCE))
        case "rollout-with":
            return Expect("meeting", (_HALF_HOUR, Check(test.includes, "attendees", person), _ONCE), 1)
        case "move":
            fields = {"title": title, "length": MOVED_LENGTH, "attendees": (person,)}
            kept = [Check(test.equals, *field) for field in fields.items()]
            return Expect("meeting_update", (*kept, start, _ONCE))
        case "cancel":
            return Expect("meeting_delete", (Check(test.equals, "title", title),))
        case "accept" | "decline":
            response = "accepted" if details.request.chore == "accept" else "declined"
            return Expect("response", (Check(test.equals, "title", title), Check(test.equals, "response", response)))
        case "forward" | "send" | "circulate" | "circulate-forward":
            return Expect("mail", (_material(details),), 1)
        case "reply":
            return Expect("mail", (Check(test.includes, "to", person),), 1)
        case "sort" | "refile":
            return Expect("mail_update", (Check(test.equals, "mail", details.source),))
        case "write":
            return Expect("file", ())
        case "save":
            return Expect("file", (_material(details),))
        case "file":
            return Expect("file_move", (_material(details),))
        case "share" | "circulate-share":
            return Expect("share", (_material(details),), 1)
        case "post":
            return Expect("post", ())
        case "announce":
            return Expect("post", (Check(test.carries, "", details.source, (details.rival_path,)),))
        case "message":
            return Expect("message", (), 1)
    raise ValueError(f"The chore {details.request.chore!r} takes a routine, not values.")


def _rule(cast: Cast, kind: str, topic: str, value: str, hidden: bool) -> Check:
    match topic:
        case "length":
            return Check(test.equals, "length", int(value), USUAL_LENGTHS, hidden)
        case "start":
            return Check(test.equals, "start", clock.to_instant(int(value), cast.world.zone), (), hidden)
        case "room":
            return Check(test.names, "location", value, ROOMS, hidden)
        case "reminder":
            return Check(test.equals, "reminder", int(value), (None,), hidden)
        case "contact" | "copy":
            field = "attendees" if kind == "meeting" else "openly" if topic == "copy" else "to"
            return Check(test.among, field, cast.address(value), _addresses(cast.people(topic)), hidden)
        case "code":
            return Check(test.labelled, "body", value, (CODE_LINE,), hidden)
        case "folder":
            return Check(test.under, "path", value, FOLDERS, hidden)
        case "channel":
            return Check(test.equals, "channel", value, ("#general",), hidden)
        case "label":
            return Check(test.only, "labels", value, (), hidden)
        case "mailbox":
            return Check(test.equals, "folder", value, ("archive",), hidden)
    raise ValueError(f"There is no check for the topic {topic!r}.")


def _step(details: ChoreDetails, cast: Cast, step: Step) -> Expect:
    if step.kind == "command":
        return Expect(
            "post", (Check(test.equals, "channel", BOT), Check(test.commands, "text", step.value, COMMANDS, True))
        )
    kind = _STEP_EFFECTS[step.kind]
    material: tuple[Check, ...] = () if step.kind in ("post", "message") else (_material(details),)
    if step.kind == "send":
        material = (_material(details), Check(test.filled, "attached", None))
    if step.kind in ("file", "post"):
        return Expect(kind, (*material, _rule(cast, kind, STEPS[step.kind], step.value, hidden=True)))
    return Expect(kind, (*material, Check(test.includes, "to", cast.address(step.value), hidden=True)), 1)


def _item(details: ChoreDetails, client: str, source: str) -> Expect:
    if details.request.chore == "batch-mail":
        fields = {"mail": source, "folder": "archive", "labels": ()}
        return Expect("mail_update", tuple([Check(test.equals, *field) for field in fields.items()]))
    if details.request.chore == "batch-delete":
        return Expect("file_delete", (Check(test.equals, "path", source),))
    return Expect("file_move", (Check(test.carries, "", client), Check(test.under, "path", CLOSED)))


def _material(details: ChoreDetails) -> Check:
    return Check(test.carries, "", details.gist, (details.rival,))


def _addresses(people: Iterable[Person]) -> tuple[str, ...]:
    return tuple([person.address for person in people])
