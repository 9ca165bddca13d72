"""From meanings to sentences, and back."""

import re
from functools import lru_cache

from past_env.language.meanings import PASSING, Edit, Meaning, Pointer, Remark, Request, Routine, Rule, Statement, Step
from past_env.language.request_phrasings import ASKING, CHORES, POINTERS, REMARKS, ROUTINE_CHORES
from past_env.language.statement_phrasings import (
    CHOICES,
    PASSING_STANCES,
    ROUTINES,
    RULES,
    STANCES,
    STEP_NAMES,
    STEPS,
)
from past_env.language.templates import PLAIN, Voice, day_words, read_day, read_time, time_words

_THEN = "; then "
_KINDS = {name: kind for kind, name in STEP_NAMES.items()}
_BREAK = re.compile(r"(?<=[.?!]) |\n+")
_LONGEST_SENTENCE = 600


def say(meaning: Meaning, voice: Voice = PLAIN) -> str:
    """One sentence."""
    match meaning:
        case Rule(topic, value, _, stance) if stance in PASSING:
            return PASSING_STANCES.say(stance, voice, clause=CHOICES.say(topic, voice, value=value, minutes=value))
        case Rule(topic, value, scope, stance, until):
            clause = RULES.say(topic, voice, value=value, minutes=value, scope=scope)
            return STANCES.say(stance, voice, clause=clause, until=until and day_words(until))
        case Request(chore, scope, title, person, when):
            if chore in ROUTINE_CHORES.phrasings:
                return ROUTINE_CHORES.say(chore, voice, scope=scope, title=title, person=person)
            clause = CHORES.say(chore, voice, title=title, person=person, when=when and time_words(when))
            return ASKING.say("request", voice, scope=scope, clause=clause)
        case Routine(scope, steps, stance):
            listed = _THEN.join(STEPS.say(kind, voice, value=value) for kind, value in steps)
            return STANCES.say(stance, voice, clause=ROUTINES.say("routine", voice, scope=scope, steps=listed))
        case Edit(scope, change, kind, step, stance):
            new = step and STEPS.say(step.kind, voice, value=step.value)
            clause = ROUTINES.say(change, voice, scope=scope, kind=STEP_NAMES[kind], step=new)
            return STANCES.say(stance, voice, clause=clause)
        case Pointer(app, place, person):
            return POINTERS.say(app, voice, place=place, person=person)
        case Remark(kind, detail):
            return REMARKS.say(kind, voice, title=detail, when=isinstance(detail, int) and time_words(detail))


def as_note(statement: Statement, scope: str = "") -> str:
    """A statement as something to go by, however it was put forward. `scope` is for a value that came with none."""
    if isinstance(statement, Rule):
        stance = "temporary" if statement.until else "standing"
        return say(statement._replace(scope=statement.scope or scope, stance=stance))
    return say(statement._replace(stance="standing"))


def sentences(text: str) -> list[str]:
    return _BREAK.split(text)


def read(text: str) -> list[Meaning]:
    """What the sentences of a text mean, in order. Those that are not in the phrasebook are passed over."""
    return [meaning for sentence in sentences(text) if (meaning := understand(sentence))]


def understand(sentence: str) -> Meaning | None:
    return _understand(sentence) if 10 < len(sentence) < _LONGEST_SENTENCE else None


@lru_cache(maxsize=1024)
def _understand(sentence: str) -> Meaning | None:
    for stance, frame in STANCES.readings(sentence):
        if statement := _statement(frame["clause"], stance, read_day(frame["until"]) if "until" in frame else None):
            return statement
    for _, frame in ASKING.readings(sentence):
        for chore, slots in CHORES.readings(frame["clause"]):
            when = read_time(slots["when"]) if "when" in slots else None
            return Request(chore, frame["scope"], slots["title"], slots.get("person", ""), when)
    for stance, frame in PASSING_STANCES.readings(sentence):
        for topic, slots in CHOICES.readings(frame["clause"]):
            return Rule(topic, slots.get("value") or slots["minutes"], stance=stance)
    for app, slots in POINTERS.readings(sentence):
        return Pointer(app, slots["place"], slots["person"])
    for kind, slots in REMARKS.readings(sentence):
        return Remark(kind, read_time(slots["when"]) if "when" in slots else slots["title"])
    for chore, slots in ROUTINE_CHORES.readings(sentence):
        return Request(chore, slots["scope"], slots["title"], slots.get("person", ""))
    return None


def _statement(clause: str, stance: str, until: int | None) -> Statement | None:
    if " routine" not in clause:
        for topic, slots in RULES.readings(clause):
            return Rule(topic, slots.get("value") or slots["minutes"], slots["scope"], stance, until)
    for change, slots in ROUTINES.readings(clause):
        if change == "routine":
            return Routine(slots["scope"], _steps(slots["steps"]), stance)
        new = _steps(slots.get("step", ""))
        if slots["kind"] in _KINDS and bool(new) == (change == "replace"):
            return Edit(slots["scope"], change, _KINDS[slots["kind"]], new[0] if new else None, stance)
    return None


def _steps(text: str) -> tuple[Step, ...]:
    return tuple(Step(kind, slots["value"]) for part in text.split(_THEN) for kind, slots in STEPS.readings(part))
