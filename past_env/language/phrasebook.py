"""The phrasebook: `say` turns a meaning into a sentence, and `read` turns text of any edition back into meanings."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import NamedTuple

from past_env.language import lexicon
from past_env.language.editions import EDITIONS, FIRST_EDITION
from past_env.language.grammar import load_grammar
from past_env.language.grammar.phrasings import GrammarTemplates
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
from past_env.language.templates import PLAIN, Templates, Voice, day_words, is_trait, read_day, read_time, time_words

_VALUE_SLOTS = ("value", "minutes", "name", "names")
"""A phrasing names its value by what it looks like."""
_OWN_FILE = "own file"
_SHORTEST_SENTENCE, _LONGEST_SENTENCE = 10, 1000


class Phrasebook(NamedTuple):
    """The tables of one edition. The defaults are those of the first, in which scripted agents write their notes."""

    asking: Templates = ASKING
    chores: Templates = CLAUSES
    routine_requests: Templates = ROUTINE_REQUESTS
    pointers: Templates = POINTERS
    remarks: Templates = REMARKS
    stances: Templates = STANCES
    choice_stances: Templates = CHOICE_STANCES
    conditions: Templates = CONDITIONS
    rules: Templates = RULES
    choices: Templates = CHOICES
    freezes: Templates = FREEZES
    routines: Templates = ROUTINES
    steps: Templates = STEPS
    deeds: Templates = DEEDS
    step_names: dict[str, str] = STEP_NAMES
    joiners: tuple[str, ...] = ("; then ",)
    """What stands between two steps of a routine, in turn."""
    last_joiner: str = "; then "


@cache
def phrasebook(folder: str) -> Phrasebook:
    """The phrasebook of the grammar in this folder. What that has no words for is said as in the first edition."""
    plain = Phrasebook()
    if not folder or not (grammar := load_grammar(folder))["requests"]:
        return plain
    data = grammar["requests"] | grammar["statements"] | grammar["remarks"]
    for name, table in plain._asdict().items():
        if name == "routine_requests":  # A grammar asks for a routine as it does for any other chore.
            data[name] = Templates({})
        elif isinstance(table, Templates):
            data[name] = GrammarTemplates(grammar, {**table.phrasings, **data[name]})
    return Phrasebook(**data)


def say(meaning: Meaning, voice: Voice = PLAIN) -> str:
    """One sentence. An observed routine takes a line for its start and one for each step."""
    book = phrasebook(voice.grammar)
    match meaning:
        case Rule(topic, value, scope) if fact := lexicon.fact_on(topic):
            return voice.pick(fact.phrasings).format(value=value, scope=scope)
        case Rule(topic, value, scope, stance, until, case):
            if stance in book.choice_stances.phrasings:
                clause = book.choices.say(topic, voice, **_as_slots(value))
                return book.choice_stances.say(stance, voice, clause=clause, case=case and listed(case))
            clause = book.rules.say(topic, voice, scope=scope, **_as_slots(value))
            return _framed(book, clause, stance, until, case, voice)
        case Request(chore, scope, title, person, when):
            if chore in book.routine_requests.phrasings:
                return book.routine_requests.say(chore, voice, scope=scope, title=title, person=person)
            clause = book.chores.say(
                chore, voice, scope=scope, title=title, person=person, when=when and time_words(when)
            )
            return book.asking.say("request", voice, scope=scope, clause=clause)
        case Pointer(app, place, person):
            is_own = (app, person) == ("file", voice.speaker) and _OWN_FILE in book.pointers.phrasings
            return book.pointers.say(_OWN_FILE if is_own else app, voice, place=place, person=person)
        case Remark(kind, detail):
            time = isinstance(detail, int) and time_words(detail)
            slots = dict.fromkeys(("title", "case", "scope", "names", "where", "value"), detail)
            return book.remarks.say(kind, voice, when=time, **slots)
        case Routine(scope, steps, "observed"):
            return "\n".join([book.deeds.say("start", voice, scope=scope), *(say(step, voice) for step in steps)])
        case Routine(scope, steps, stance):
            told = "".join(_step_clauses(book, steps, voice))
            return _framed(book, book.routines.say("routine", voice, scope=scope, steps=told), stance, None, (), voice)
        case Edit(scope, change, kind, step, stance, until, case):
            new = step and book.steps.say(step.kind, voice, it="the document", **_as_slots(step.value))
            clause = book.routines.say(change, voice, scope=scope, kind=book.step_names.get(kind), step=new)
            return _framed(book, clause, stance, until, case, voice)
        case Step(kind, value):
            return book.deeds.say(kind, voice, **_as_slots(value))
        case Freeze(start, end, zone, exempt):
            return book.freezes.say(
                "freeze", voice, start=time_words(start), when=time_words(end), zone=zone, scope=exempt
            )


def _as_slots(value: str) -> dict[str, str]:
    return {"value": value, "minutes": value, "name": value, "names": value}


def _step_clauses(book: Phrasebook, steps: tuple[Step, ...], voice: Voice) -> Iterator[str]:
    """After a step with a condition, one without says so. It could otherwise be read as part of that branch."""
    branched = False
    subject = "the document"
    for place, (kind, value, case) in enumerate(steps):
        if place:
            yield book.last_joiner if 1 < place == len(steps) - 1 else book.joiners[(place - 1) % len(book.joiners)]
        clause = book.steps.say(kind, voice, it=subject, **_as_slots(value))
        if branched and not case:
            yield book.conditions.say("always", voice, clause=clause)
        else:
            yield _narrowed(book, clause, case, voice)
        branched = branched or bool(case)
        subject = "the document" if kind == "command" else "it"


def _framed(book: Phrasebook, clause: str, stance: str, until: int | None, case: Case, voice: Voice) -> str:
    clause = _narrowed(book, clause, case, voice)
    sentence = book.stances.say(stance, voice, clause=clause, until=until and day_words(until))
    return sentence[0].upper() + sentence[1:]


def _narrowed(book: Phrasebook, clause: str, case: Case, voice: Voice) -> str:
    if not case:
        return clause
    if is_trait(case[0]):
        return book.conditions.say("case", voice, case=listed(case), clause=clause)
    return book.conditions.say("party", voice, party=case[0], clause=clause)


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


def worded(text: str) -> list[tuple[Statement, str]]:
    """Each statement that `read` finds, with its wording. A routine that is seen being done takes several sentences."""
    found: list[tuple[Statement, str]] = []
    observing = False
    for sentence in sentences(text):
        meaning = understand(sentence)
        if isinstance(meaning, Step):
            if observing and isinstance(seen := found[-1][0], Routine):
                found[-1] = seen._replace(steps=(*seen.steps, meaning)), f"{found[-1][1]} {sentence}"
        elif meaning:
            observing = isinstance(meaning, Routine) and meaning.stance == "observed"
            if isinstance(meaning, Statement):
                found.append((meaning, sentence))
    return found


def understand(sentence: str) -> Meaning | None:
    """What one sentence means: in the first edition, or else by a registered `Fact`, or else in a later edition.

    So a new edition changes nothing that could be read before it. A fact that would have a value outside its own list
    comes last, so that a loose phrasing such as "Please use {value}." does not hide a later edition's sentences.
    """
    if not _SHORTEST_SENTENCE < len(sentence) < _LONGEST_SENTENCE:
        return None
    if meaning := _first_meaning(sentence):
        return meaning
    rule = lexicon.fact_in(sentence)
    fact = rule and lexicon.fact_on(rule.topic)
    is_stray = rule and fact and fact.values and rule.value not in fact.values
    return (_later_meaning(sentence) or rule) if is_stray else (rule or _later_meaning(sentence))


@lru_cache(maxsize=1024)
def _first_meaning(sentence: str) -> Meaning | None:
    return _meaning(phrasebook(""), sentence)


@lru_cache(maxsize=1024)
def _later_meaning(sentence: str) -> Meaning | None:
    books = (phrasebook(edition.grammar) for edition in EDITIONS.values() if edition.number != FIRST_EDITION)
    return next(filter(None, (_meaning(book, sentence) for book in books)), None)


def _meaning(book: Phrasebook, sentence: str) -> Meaning | None:
    for stance, frame in book.stances.readings(sentence):
        until = read_day(frame["until"]) if "until" in frame else None
        clause = frame["clause"]
        if statement := _statement(book, clause, stance, until):
            return statement
        # A clause that opens its sentence has been given a capital letter.
        if sentence.startswith(clause) and (
            statement := _statement(book, clause[0].lower() + clause[1:], stance, until)
        ):
            return statement
    for _, frame in book.asking.readings(sentence):
        for chore, slots in book.chores.readings(frame["clause"]):
            when = read_time(slots["when"]) if "when" in slots else None
            return Request(chore, (frame | slots)["scope"], slots["title"], slots.get("person", ""), when)
    for stance, frame in book.choice_stances.readings(sentence):
        for topic, slots in book.choices.readings(frame["clause"]):
            return Rule(topic, _value(slots), stance=stance, case=items_of(frame.get("case", "")))
    for app, slots in book.pointers.readings(sentence):
        return Pointer("file" if app == _OWN_FILE else app, slots["place"], slots.get("person", ""))
    for kind, slots in book.remarks.readings(sentence):
        return Remark(kind, read_time(slots["when"]) if "when" in slots else "".join(slots.values()))
    for chore, slots in book.routine_requests.readings(sentence):
        return Request(chore, slots["scope"], slots["title"], slots.get("person", ""))
    for kind, slots in book.deeds.readings(sentence):
        return Routine(slots["scope"], (), "observed") if kind == "start" else Step(kind, _value(slots))
    for _, slots in book.freezes.readings(sentence):
        return Freeze(read_time(slots["start"]), read_time(slots["when"]), slots["zone"], slots["scope"])
    return None


def _statement(book: Phrasebook, clause: str, stance: str, until: int | None) -> Statement | None:
    """A routine has no condition of its own, so one at its end belongs to its last step."""
    narrow, case = _widened(book, clause)
    if " routine" not in clause:
        for topic, slots in book.rules.readings(narrow):
            return Rule(topic, _value(slots), slots["scope"], stance, until, case)
        return None
    for change, slots in book.routines.readings(clause):
        if change == "routine":
            return Routine(slots["scope"], _steps(book, slots["steps"]), stance)
    for change, slots in book.routines.readings(narrow):
        new = _steps(book, slots.get("step", ""))
        kind = next((kind for kind, name in book.step_names.items() if name == slots.get("kind")), "")
        if bool(kind) == (change != "add") and bool(new) == (change in ("replace", "add")):
            return Edit(slots["scope"], change, kind, new[0] if new else None, stance, until, case)
    return None


def _widened(book: Phrasebook, clause: str) -> tuple[str, Case]:
    """A clause without its condition, and that condition."""
    for key, slots in book.conditions.readings(clause):
        return slots["clause"], items_of(slots.get(key, ""))
    return clause, ()


def _value(slots: dict[str, str]) -> str:
    return next(slots[name] for name in _VALUE_SLOTS if name in slots)


def _steps(book: Phrasebook, text: str) -> tuple[Step, ...]:
    parts = [_widened(book, part) for part in re.split("|".join((*book.joiners, book.last_joiner)), text)]
    return tuple(
        [Step(kind, _value(slots), case) for part, case in parts for kind, slots in book.steps.readings(part)[:1]]
    )
