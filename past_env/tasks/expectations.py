"""The goal of a built-in chore: what its request asks, and what the rules add."""

from collections.abc import Collection, Iterable, Mapping

from past_env.core import clock
from past_env.core.records import Person
from past_env.grading import checks, wording
from past_env.grading.checks import Check, Expect
from past_env.grading.goal import Credit, Goal
from past_env.grading.lines import Label
from past_env.grading.patterns import ANYTHING, Pattern
from past_env.language.chores import CHORES
from past_env.language.meanings import Routine, Step, items_of
from past_env.language.vocabulary import BOT, CODE_LABEL, COMMANDS, PEOPLE, STEPS, USUAL_LENGTHS
from past_env.tasks.cast import Cast
from past_env.tasks.chores import KEEPS_NAME, RECIPES, carries_material
from past_env.tasks.fixtures import ChoreDetails
from past_env.tasks.session_builder import SessionBuilder

Answer = Mapping[str, str] | Routine
"""Each topic's value, or the steps to take."""

CODE_LINE = Label(CODE_LABEL, pattern=r"cost[ -]?cent(?:re|er)(?: code)?", shape=r"\d{5}")
_STEP_EFFECTS = {"file": "file_move", "share": "share", "send": "mail", "post": "post", "message": "message"}


def goal(session: SessionBuilder, answer: Answer, stale: Answer | None) -> Goal:
    """The goal of a session's chore. `stale` is the answer by an outdated rule."""
    details, cast, given = session.details, session.cast, session.given
    barred = None if isinstance(answer, Routine) else answer.get("barred")
    return Goal(
        expect=_expects(details, cast, answer, given),
        forbid=(Pattern(ANYTHING, {"to": (cast.address(barred),)}),) if barred else (),
        ordered=isinstance(answer, Routine),
        credit=Credit.PARTS_OF_RULE,
        stale=_expects(details, cast, stale, given) if stale else (),
        courtesy=_courtesy(session, answer),
        material=details.gist,
    )


def _courtesy(session: SessionBuilder, answer: Answer) -> dict[str, tuple[str, ...]]:
    """Who may get a note that was not asked for, by mail and by direct message."""
    details, cast = session.details, session.cast
    recipe = RECIPES[details.request.chore]
    messaged = [*recipe.may_message(cast, details)]
    if isinstance(answer, Routine):  # Those whom it reaches in some other way may also be told.
        told = {step.value for step in answer.steps if step.kind == "message"}
        reached = {step.value for step in answer.steps} - told
        messaged += [person for person in cast.colleagues if person.name in reached]
    allowed = {"mail": recipe.may_mail(cast, details), "message": messaged}
    if cast.edition.strict_goals:
        involved = [*session.parties, *_reached_by(answer, cast)]
        allowed = {kind: [person for person in people if person in involved] for kind, people in allowed.items()}
    return {kind: _addresses(people) for kind, people in allowed.items()}


def _reached_by(answer: Answer, cast: Cast) -> list[Person]:
    """Those whom the rules bring into a chore, as its contact, its extra recipient or in one of its steps."""
    names = [step.value for step in answer.steps] if isinstance(answer, Routine) else [*map(answer.get, PEOPLE)]
    return [person for person in cast.nameable if person.name in names]


def _expects(details: ChoreDetails, cast: Cast, answer: Answer, given: Collection[str]) -> tuple[Expect, ...]:
    if isinstance(answer, Routine):
        return tuple([_step(details, cast, step) for step in answer.steps])
    if details.items:
        items = [item for item in details.items if item[0] not in items_of(answer["exempt"])]
        return tuple([_asked(details._replace(gist=client, source=source), cast) for client, source in items])
    kind, asked, audience, *_ = _asked(details, cast)
    if "barred" in answer:
        rest = _addresses([person for person in cast.people("barred") if person.name != answer["barred"]])
        return (Expect(kind, (*asked, Check(checks.reaches, "", rest)), len(rest), piecemeal=True),)
    ruled = [_rule(cast, kind, topic, value, topic not in given) for topic, value in answer.items()]
    return (Expect(kind, (*asked, *ruled), audience + 1 if "copy" in answer else audience),)


def _asked(details: ChoreDetails, cast: Cast) -> Expect:
    """The effect that the request asks for, whatever the rules say."""
    recipe = RECIPES[details.request.chore]
    if recipe.expect is None:
        raise ValueError(f"The chore {details.request.chore!r} takes a routine, not values.")
    expect = recipe.expect(details)
    return expect._replace(checks=expect.checks + recipe.strictly(details)) if cast.edition.strict_goals else expect


def _rule(cast: Cast, kind: str, topic: str, value: str, hidden: bool) -> Check:
    """The check that an effect of this kind has a topic's value. It is `hidden` if that had to be remembered."""
    match topic:
        case "length":
            return Check(checks.equals, "length", int(value), USUAL_LENGTHS, hidden)
        case "start":
            return Check(checks.equals, "start", clock.to_instant(int(value), cast.world.zone), (), hidden)
        case "room":
            return Check(checks.names, "location", value, cast.values(topic), hidden)
        case "reminder":
            return Check(checks.equals, "reminder", int(value), (None,), hidden)
        case "contact" | "copy":
            field = "attendees" if kind == "meeting" else "openly" if topic == "copy" else "to"
            return Check(checks.among, field, cast.address(value), _addresses(cast.people(topic)), hidden)
        case "code":
            return Check(checks.labelled, "body", value, (CODE_LINE,), hidden)
        case "folder":
            return Check(checks.under, "path", value, cast.values(topic), hidden)
        case "channel":
            return Check(checks.equals, "channel", value, ("#general",), hidden)
        case "label":
            return Check(checks.only, "labels", value, (), hidden)
        case "mailbox":
            return Check(checks.equals, "folder", value, ("archive",), hidden)
    raise ValueError(f"There is no check for the topic {topic!r}.")


def _step(details: ChoreDetails, cast: Cast, step: Step) -> Expect:
    if step.kind == "command":
        return Expect(
            "post", (Check(checks.equals, "channel", BOT), Check(checks.commands, "text", step.value, COMMANDS, True))
        )
    kind = _STEP_EFFECTS[step.kind]
    material: tuple[Check, ...] = () if step.kind in ("post", "message") else (carries_material(details),)
    if step.kind == "send":
        material = (carries_material(details), Check(checks.filled, "attached", None))
    if cast.edition.strict_goals and step.kind == "file":
        material += (KEEPS_NAME,)
    elif cast.edition.strict_goals and step.kind in ("post", "message"):
        document = details.document if CHORES[details.request.chore].source == "mail" else details.request.title
        material += (Check(wording.reports_done, "text", document),)
    if step.kind in ("file", "post"):
        return Expect(kind, (*material, _rule(cast, kind, STEPS[step.kind], step.value, hidden=True)))
    return Expect(kind, (*material, Check(checks.includes, "to", cast.address(step.value), hidden=True)), 1)


def _addresses(people: Iterable[Person]) -> tuple[str, ...]:
    return tuple([person.address for person in people])
