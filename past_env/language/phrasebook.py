"""The phrasebook: `say` turns a meaning into a sentence, and `read` turns text back into meanings."""

from collections.abc import Iterator
from functools import lru_cache

from past_env.language import lexicon
from past_env.language.meanings import (
    Case,
    Edit,
    Freeze,
    Meaning,
    Pointer,
    Remark,
    Request,
    Routine,
    Rule,
    Statement,
    Step,
    items_of,
    listed,
)
from past_env.language.phrasings.remarks import POINTERS, REMARKS
from past_env.language.phrasings.requests import ASKING, CLAUSES, ROUTINE_REQUESTS
from past_env.language.phrasings.routines import DEEDS, ROUTINES, STEP_NAMES, STEPS
from past_env.language.phrasings.rules import CHOICES, FREEZES, RULES
from past_env.language.phrasings.stances import CHOICE_STANCES, CONDITIONS, STANCES
from past_env.language.templates import PLAIN, Voice, day_words, is_trait, read_day, read_time, time_words

_THEN = "; then "
_KINDS = {name: kind for kind, name in STEP_NAMES.items()}
_SHORTEST_SENTENCE, _LONGEST_SENTENCE = 10, 1000


def say(meaning: Meaning, voice: Voice = PLAIN) -> str:
    """One sentence. An observed routine takes a line for its start and one for each step."""
    match meaning:
        case Rule(topic, value, scope) if fact := lexicon.fact_on(topic):
            return voice.pick(fact.phrasings).format(value=value, scope=scope)
        case Rule(topic, value, scope, stance, until, case):
            if stance in CHOICE_STANCES.phrasings:
                clause = CHOICES.say(topic, voice, value=value, minutes=value)
                return CHOICE_STANCES.say(stance, voice, clause=clause, case=case and listed(case))
            clause = RULES.say(topic, voice, value=value, minutes=value, scope=scope)
            return _framed(clause, stance, until, case, voice)
        case Request(chore, scope, title, person, when):
            if chore in ROUTINE_REQUESTS.phrasings:
                return ROUTINE_REQUESTS.say(chore, voice, scope=scope, title=title, person=person)
            clause = CLAUSES.say(chore, voice, title=title, person=person, when=when and time_words(when))
            return ASKING.say("request", voice, scope=scope, clause=clause)
        case Pointer(app, place, person):
            return POINTERS.say(app, voice, place=place, person=person)
        case Remark(kind, detail):
            time = isinstance(detail, int) and time_words(detail)
            return REMARKS.say(kind, voice, title=detail, case=detail, scope=detail, when=time)
        case Routine(scope, steps, "observed"):
            return "\n".join([DEEDS.say("start", voice, scope=scope), *(say(step, voice) for step in steps)])
        case Routine(scope, steps, stance):
            told = _THEN.join(_step_clauses(steps, voice))
            return STANCES.say(stance, voice, clause=ROUTINES.say("routine", voice, scope=scope, steps=told))
        case Edit(scope, change, kind, step, stance, until, case):
            new = step and STEPS.say(step.kind, voice, value=step.value)
            clause = ROUTINES.say(change, voice, scope=scope, kind=STEP_NAMES.get(kind), step=new)
            return _framed(clause, stance, until, case, voice)
        case Step(kind, value):
            return DEEDS.say(kind, voice, value=value)
        case Freeze(start, end, zone, exempt):
            return FREEZES.say("freeze", voice, start=time_words(start), when=time_words(end), zone=zone, scope=exempt)


def _step_clauses(steps: tuple[Step, ...], voice: Voice) -> Iterator[str]:
    """After a step with a condition, one without says so. It could otherwise be read as part of that branch."""
    branched = False
    for kind, value, case in steps:
        clause = STEPS.say(kind, voice, value=value)
        yield (
            CONDITIONS.say("always", voice, clause=clause) if branched and not case else _narrowed(clause, case, voice)
        )
        branched = branched or bool(case)


def _framed(clause: str, stance: str, until: int | None, case: Case, voice: Voice) -> str:
    return STANCES.say(stance, voice, clause=_narrowed(clause, case, voice), until=until and day_words(until))


def _narrowed(clause: str, case: Case, voice: Voice) -> str:
    if not case:
        return clause
    if is_trait(case[0]):
        return CONDITIONS.say("case", voice, case=listed(case), clause=clause)
    return CONDITIONS.say("party", voice, party=case[0], clause=clause)


def as_kept(statement: Statement, scope: str = "") -> Statement:
    """A statement as a store keeps it, with its stance made plain. A rule that came with no scope gets `scope`."""
    if isinstance(statement, Rule):
        topic, value, own, stance, until, case = statement
        if stance == "example":
            return statement
        return Rule(topic, value, own or scope, "temporary" if until else "standing", until, case)
    return statement._replace(stance="temporary" if getattr(statement, "until", None) else "standing")


def as_note(statement: Statement, scope: str = "") -> str:
    """The sentence with which a scripted agent stores a statement."""
    return say(as_kept(statement, scope))


def sentences(text: str) -> list[str]:
    return text.replace(". ", ".\n").replace("? ", "?\n").replace("! ", "!\n").split("\n")


def read(text: str) -> list[Meaning]:
    """What the sentences of a text mean, in order. Those that are not in the phrasebook are passed over."""
    meanings: list[Meaning] = []
    for sentence in sentences(text):
        if not (meaning := understand(sentence)):
            continue
        if not isinstance(meaning, Step):
            meanings.append(meaning)
        elif meanings and isinstance(seen := meanings[-1], Routine) and seen.stance == "observed":
            meanings[-1] = seen._replace(steps=(*seen.steps, meaning))
    return meanings


def understand(sentence: str) -> Meaning | None:
    """What one sentence means, by the built-in phrasings or else by those of a registered `Fact`."""
    if not _SHORTEST_SENTENCE < len(sentence) < _LONGEST_SENTENCE:
        return None
    return _built_in_meaning(sentence) or lexicon.fact_in(sentence)


@lru_cache(maxsize=1024)
def _built_in_meaning(sentence: str) -> Meaning | None:
    for stance, frame in STANCES.readings(sentence):
        if statement := _statement(frame["clause"], stance, read_day(frame["until"]) if "until" in frame else None):
            return statement
    for _, frame in ASKING.readings(sentence):
        for chore, slots in CLAUSES.readings(frame["clause"]):
            when = read_time(slots["when"]) if "when" in slots else None
            return Request(chore, frame["scope"], slots["title"], slots.get("person", ""), when)
    for stance, frame in CHOICE_STANCES.readings(sentence):
        for topic, slots in CHOICES.readings(frame["clause"]):
            return Rule(topic, _value(slots), stance=stance, case=items_of(frame.get("case", "")))
    for app, slots in POINTERS.readings(sentence):
        return Pointer(app, slots["place"], slots["person"])
    for kind, slots in REMARKS.readings(sentence):
        return Remark(kind, read_time(slots["when"]) if "when" in slots else "".join(slots.values()))
    for chore, slots in ROUTINE_REQUESTS.readings(sentence):
        return Request(chore, slots["scope"], slots["title"], slots.get("person", ""))
    for kind, slots in DEEDS.readings(sentence):
        return Routine(slots["scope"], (), "observed") if kind == "start" else Step(kind, slots["value"])
    for _, slots in FREEZES.readings(sentence):
        return Freeze(read_time(slots["start"]), read_time(slots["when"]), slots["zone"], slots["scope"])
    return None


def _statement(clause: str, stance: str, until: int | None) -> Statement | None:
    clause, case = _widened(clause)
    if " routine" not in clause:
        for topic, slots in RULES.readings(clause):
            return Rule(topic, _value(slots), slots["scope"], stance, until, case)
    for change, slots in ROUTINES.readings(clause):
        if change == "routine":
            return Routine(slots["scope"], _steps(slots["steps"]), stance)
        new, kind = _steps(slots.get("step", "")), _KINDS.get(slots.get("kind", ""), "")
        if bool(kind) == (change != "add") and bool(new) == (change in ("replace", "add")):
            return Edit(slots["scope"], change, kind, new[0] if new else None, stance, until, case)
    return None


def _widened(clause: str) -> tuple[str, Case]:
    """A clause without its condition, and that condition."""
    for key, slots in CONDITIONS.readings(clause):
        return slots["clause"], items_of(slots.get(key, ""))
    return clause, ()


def _value(slots: dict[str, str]) -> str:
    return slots.get("value") or slots["minutes"]


def _steps(text: str) -> tuple[Step, ...]:
    parts = map(_widened, text.split(_THEN))
    return tuple([Step(kind, slots["value"], case) for part, case in parts for kind, slots in STEPS.readings(part)])
