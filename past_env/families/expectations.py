"""What counts as doing a job by the rules. This is the one place where a probe meets its hidden rule."""

from collections.abc import Collection, Mapping

from past_env.engine.goals import Check, Expect, Goal, carries, equals, includes, labelled, names, only, under
from past_env.families.cast import Cast
from past_env.families.jobs import MOVED_LENGTH, Job
from past_env.language.meanings import Routine, Step
from past_env.language.vocabulary import FOLDERS, ROOMS, USUAL_LENGTHS

Answer = Mapping[str, str] | Routine
"""Each topic's value, or the steps to take."""

_CODE_LINE = (r"cost[ -]cent(?:re|er)", r"(?<!\d)\d{5}(?!\d)")
_STEP_EFFECTS = {"file": "file_move", "share": "share", "send": "mail", "post": "post", "message": "message"}


def goal(job: Job, cast: Cast, answer: Answer, stale: Answer | None, given: Collection[str]) -> Goal:
    """`given` are the topics whose values the request states."""
    courtesy = [person.address for person in (*cast.officials, *cast.peers, job.person)]
    if not isinstance(answer, Routine) and "copy" in answer:
        courtesy.append(cast.address(answer["copy"]))  # The rule would have them copied on a confirmation.
    if job.request.chore == "reply":
        courtesy = [address for address in courtesy if address != job.person.address]
    outdated = _expects(job, cast, stale, given) if stale else ()
    return Goal(_expects(job, cast, answer, given), isinstance(answer, Routine), outdated, tuple(courtesy))


def _expects(job: Job, cast: Cast, answer: Answer, given: Collection[str]) -> tuple[Expect, ...]:
    if isinstance(answer, Routine):
        return tuple([_step(job, cast, step) for step in answer.steps])
    kind, checks, audience = _chore(job)
    ruled = [_rule(job, cast, kind, topic, value, topic not in given) for topic, value in answer.items()]
    return (Expect(kind, (*checks, *ruled), audience + ("copy" in answer)),)


def _chore(job: Job) -> Expect:
    """What the request itself asks for."""
    title, person, material = job.request.title, job.person.address, Check(carries, "", job.gist)
    match job.request.chore:
        case "book" | "book-asked":
            return Expect("meeting", (Check(equals, "start", job.start), Check(includes, "attendees", person)), 1)
        case "move":
            fields = {"title": title, "start": job.start, "length": MOVED_LENGTH, "attendees": (person,)}
            return Expect("meeting_update", tuple([Check(equals, *field) for field in fields.items()]))
        case "cancel":
            return Expect("meeting_delete", (Check(equals, "title", title),))
        case "accept" | "decline":
            response = "accepted" if job.request.chore == "accept" else "declined"
            return Expect("response", (Check(equals, "title", title), Check(equals, "response", response)))
        case "forward" | "send":
            return Expect("mail", (material,), 1)
        case "reply":
            return Expect("mail", (Check(includes, "to", person),), 1)
        case "sort":
            return Expect("mail_update", (Check(equals, "mail", job.source),))
        case "write":
            return Expect("file", ())
        case "save":
            return Expect("file", (material,))
        case "file":
            return Expect("file_move", (material,))
        case "share":
            return Expect("share", (material,), 1)
        case "post":
            return Expect("post", ())
        case "announce":
            return Expect("post", (Check(carries, "", job.source),))
        case "message":
            return Expect("message", (), 1)
    raise ValueError(f"The chore {job.request.chore!r} takes a routine, not values.")


def _rule(job: Job, cast: Cast, kind: str, topic: str, value: str, hidden: bool) -> Check:
    match topic:
        case "length":
            return Check(equals, "length", int(value), USUAL_LENGTHS, hidden)
        case "room":
            return Check(names, "location", value, ROOMS, hidden)
        case "reminder":
            return Check(equals, "reminder", int(value), (None,), hidden)
        case "contact":
            return Check(includes, "to", cast.address(value), (), hidden)
        case "copy":
            field = "attendees" if kind == "meeting" else "openly"
            anyway = tuple([person.address for person in (job.person, *cast.contacts)])
            return Check(includes, field, cast.address(value), anyway, hidden)
        case "code":
            return Check(labelled, "text", value, _CODE_LINE, hidden)
        case "folder":
            return Check(under, "path", value, FOLDERS, hidden)
        case "channel":
            return Check(equals, "channel", value, ("#general",), hidden)
        case "label":
            return Check(only, "labels", value, (), hidden)
        case "mailbox":
            return Check(equals, "folder", value, ("archive",), hidden)
    raise ValueError(f"There is no check for the topic {topic!r}.")


def _step(job: Job, cast: Cast, step: Step) -> Expect:
    kind = _STEP_EFFECTS[step.kind]
    topic = {"file": "folder", "post": "channel"}.get(step.kind, "contact")
    material = () if step.kind in ("post", "message") else (Check(carries, "", job.gist),)
    return Expect(kind, (*material, _rule(job, cast, kind, topic, step.value, hidden=True)), int(topic == "contact"))
