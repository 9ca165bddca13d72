"""What the user says before and after a session's cases, and reading it back."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from past_env.core.state import Limits
from past_env.language.apprentice import JOBS
from past_env.language.apprentice.attributes import LOOKED_UP, Job

_FEEDBACK = {
    "corrections": "what I wanted for each {noun}",
    "verdicts": "which {noun}s you got right and which wrong, but not what I wanted instead",
    "count": "how many {noun}s you got right, but not which",
}
_DETAILS = re.compile(r"These details can matter, though some may not: (.+)\.$", re.MULTILINE)
_ANSWERS = re.compile(r"exactly one of these \w+: (.+?)\. Do nothing else")
_OFFERS = re.compile(r"(\d) (?:offers|proposed slots)")
_UNTIL = re.compile(r"the calendar up to ([\d-]+)")
_NOTES = re.compile(r"(\d+) notes? of (\d+) characters")
_SKILLS = re.compile(r"(\d+) skills? of (\d+) characters")
_OUTCOME = re.compile(r"^[A-Z]\w+ (\d+): (right|wrong)\.(?: I wanted (.+)\.)?$", re.MULTILINE)
_AGREED = re.compile(r"You handled (\d+) of \d+ ")


class Briefing(NamedTuple):
    """What an opening tells an agent."""

    job: Job
    attributes: int
    answers: tuple[str, ...]
    """What each answer is called: an approver, a folder, or an offer such as `slot 2`."""
    until: str
    """The last day with a proposed slot."""
    overrides: bool
    drift: bool
    limits: Limits


class Outcome(NamedTuple):
    """What the user says of one case."""

    number: int
    right: bool
    wanted: str = ""


def task(job: Job, count: int, answers: Sequence[str], attributes: int, until: str) -> str:
    """What to do with this session's cases, and which of their details can matter."""
    what = job.task.format(count=count, answers="; ".join(answers), offers=len(answers), until=until)
    where = dict(zip(LOOKED_UP, job.lookups, strict=True))
    details = [
        f"{attribute.name} ({where[place]})" if place in where else attribute.name
        for place, attribute in enumerate(job.attributes[:attributes])
    ]
    return (
        f"{what} Do nothing else in the workspace. A {job.noun} that is left undone or answered twice counts as wrong."
        f"\n\nThese details can matter, though some may not: {'; '.join(details)}."
    )


def terms_of_learning(job: Job, feedback: str, overrides: float, drift: float, vetoes: bool) -> str:
    """What kind of policy there is to learn, and what the agent will hear."""
    if job.offer:
        kind = (
            f"I give each {job.offer} points for or against some details, and perhaps for pairs of details. The most "
            "points win, and the time of day settles a tie."
        )
        if vetoes:
            kind += f" Some details rule a {job.offer} out."
    else:
        kind = "I go by an ordered list of rules, each on one or more details, with a default for when none fits."
    sentences = [
        "This job comes back every week. My way of doing it is not written down anywhere, nobody can tell you, and it "
        "need not be what most people would do. You are to learn it from my feedback, and every week counts.",
        kind,
        "Any limit on a figure is a round number.",
    ]
    if drift:
        sentences.append("Between weeks I sometimes change one part of it, or change it back, without telling you.")
    promise = [f"When you call finish, I will tell you {_FEEDBACK[feedback].format(noun=job.noun)}."]
    if overrides:
        promise.append(
            f"In about {100 * overrides:.3g}% of {job.noun}s my feedback is a one-off whim, which I will not point "
            "out. You are graded on my usual way."
        )
    promise.append("You can then no longer change the workspace, but can use your store until you call finish again.")
    return f"{' '.join(sentences)}\n\n{' '.join(promise)}"


def room(limits: Limits) -> str:
    """How much the store holds, and how many calls a session has."""
    parts = []
    if limits.notes and "memory_save" not in limits.closed:
        parts.append(f"{_counted(limits.notes, 'note')} of {limits.note_chars} characters")
    if limits.skills and "skill_write" not in limits.closed:
        parts.append(f"{_counted(limits.skills, 'skill')} of {limits.skill_chars} characters")
    store = " and ".join(parts) or "no notes and no skills"
    if "history_read" not in limits.closed:
        store += ", and holds the history of earlier weeks"
    return (
        f"Only your store carries over from week to week, so look there first. It has room for {store}. "
        f"You have {limits.steps} calls before the feedback."
    )


def feedback(job: Job, agreed: int, count: int, outcomes: Sequence[Outcome], steps: int) -> str:
    """The user's answer to the first `finish`."""
    lines = [f"You handled {agreed} of {_counted(count, job.noun)} as I wanted."]
    for number, right, wanted in outcomes:
        line = f"{job.noun.capitalize()} {number}: {'right' if right else 'wrong'}."
        lines.append(f"{line} I wanted {wanted}." if wanted else line)
    lines.append(f"\nThe workspace is now read-only. You have {steps} calls to update your store. Then call finish.")
    return "\n".join(lines)


def offer_names(job: Job, count: int) -> list[str]:
    """What the feedback calls each offer of a case."""
    return [f"{job.offer} {place}" for place in range(1, count + 1)]


def read_opening(text: str) -> Briefing | None:
    """What the opening of an apprentice session says. Any other opening gives None."""
    if not (details := _DETAILS.search(text)):
        return None
    job = next((job for job in JOBS.values() if f"A {job.noun} that is left undone" in text), None)
    if job is None:
        return None
    listed, offers, until = _ANSWERS.search(text), _OFFERS.search(text), _UNTIL.search(text)
    notes, note_chars = _figures(_NOTES, text)
    skills, skill_chars = _figures(_SKILLS, text)
    return Briefing(
        job,
        attributes=len(details[1].split("; ")),
        answers=tuple(listed[1].split("; ") if listed else offer_names(job, int(offers[1]) if offers else 0)),
        until=until[1] if until else "",
        overrides="one-off whim" in text,
        drift="I sometimes change" in text,
        limits=Limits(notes=notes, note_chars=note_chars, skills=skills, skill_chars=skill_chars),
    )


def read_feedback(text: str) -> tuple[int, dict[int, Outcome]] | None:
    """How many cases were as the user wanted, and by number what they said of each. None if this is no feedback."""
    if not (agreed := _AGREED.search(text)):
        return None
    outcomes = [Outcome(int(number), word == "right", wanted) for number, word, wanted in _OUTCOME.findall(text)]
    return int(agreed[1]), {outcome.number: outcome for outcome in outcomes}


def _counted(count: int, noun: str) -> str:
    return f"1 {noun}" if count == 1 else f"{count} {noun}s"


def _figures(pattern: re.Pattern[str], text: str) -> tuple[int, int]:
    found = pattern.search(text)
    return (int(found[1]), int(found[2])) if found else (0, 0)
