"""The goal of a built-in chore: what its request asks, and what the rules add."""

from collections.abc import Collection, Iterable, Mapping

from past_env.core import clock
from past_env.core.records import Person
from past_env.grading import checks
from past_env.grading.checks import Check, Expect
from past_env.grading.goal import Credit, Goal
from past_env.grading.lines import Label
from past_env.grading.patterns import ANYTHING, Pattern
from past_env.language.meanings import Routine, Step, items_of
from past_env.language.vocabulary import BOT, CODE_LABEL, COMMANDS, STEPS, USUAL_LENGTHS
from past_env.tasks.cast import Cast
from past_env.tasks.chores import RECIPES, carries_material
from past_env.tasks.fixtures import ChoreDetails

Answer = Mapping[str, str] | Routine
"""Each topic's value, or the steps to take."""

CODE_LINE = Label(CODE_LABEL, pattern=r"cost[ -]?cent(?:re|er)(?: code)?", shape=r"\d{5}")
_STEP_EFFECTS = {"file": "file_move", "share": "share", "send": "mail", "post": "post", "message": "message"}


def goal(details: ChoreDetails, cast: Cast, answer: Answer, stale: Answer | None, given: Collection[str]) -> Goal:
    """`stale` is the answer by an outdated rule, and `given` are the topics whose values the request states."""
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
    """Who may get a note that was not asked for, by mail and by direct message."""
    recipe = RECIPES[details.request.chore]
    messaged = [*recipe.may_message(cast, details)]
    if isinstance(answer, Routine):  # Those whom it reaches in some other way may also be told.
        told = {step.value for step in answer.steps if step.kind == "message"}
        reached = {step.value for step in answer.steps} - told
        messaged += [person for person in cast.colleagues if person.name in reached]
    return {"mail": _addresses(recipe.may_mail(cast, details)), "message": _addresses(messaged)}


def _expects(details: ChoreDetails, cast: Cast, answer: Answer, given: Collection[str]) -> tuple[Expect, ...]:
    if isinstance(answer, Routine):
        return tuple([_step(details, cast, step) for step in answer.steps])
    expect = RECIPES[details.request.chore].expect
    if expect is None:
        raise ValueError(f"The chore {details.request.chore!r} takes a routine, not values.")
    if details.items:
        items = [item for item in details.items if item[0] not in items_of(answer["exempt"])]
        return tuple([expect(details._replace(gist=client, source=source)) for client, source in items])
    kind, asked, audience, *_ = expect(details)
    if "barred" in answer:
        rest = _addresses([person for person in cast.people("barred") if person.name != answer["barred"]])
        return (Expect(kind, (*asked, Check(checks.reaches, "", rest)), len(rest), piecemeal=True),)
    ruled = [_rule(cast, kind, topic, value, topic not in given) for topic, value in answer.items()]
    return (Expect(kind, (*asked, *ruled), audience + 1 if "copy" in answer else audience),)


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
    if step.kind in ("file", "post"):
        return Expect(kind, (*material, _rule(cast, kind, STEPS[step.kind], step.value, hidden=True)))
    return Expect(kind, (*material, Check(checks.includes, "to", cast.address(step.value), hidden=True)), 1)


def _addresses(people: Iterable[Person]) -> tuple[str, ...]:
    return tuple([person.address for person in people])
