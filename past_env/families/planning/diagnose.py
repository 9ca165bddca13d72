"""The family `diagnose`: finding where and why a run failed."""

import re
from collections.abc import Sequence
from statistics import fmean
from typing import Any

from past_env.core.rng import Stream
from past_env.grading.effects import effects_of
from past_env.grading.lines import Label, read_values
from past_env.grading.text import words
from past_env.language.lexicon import Chore, Solving
from past_env.language.vocabulary import CODES, FOLDERS, ROOMS
from past_env.tasks.chain_builder import ChainBuilder
from past_env.tasks.family import WITHIN_A_SESSION, family
from past_env.tasks.specs import SessionResult

CAUSES = ("world", "knowledge", "strategy")
LABELS = ("Failed", "Step", "Cause")
_USES = {"room": "Booked the review in", "cost centre": "Charged the order to", "folder": "Filed the report under"}
_VALUES = {"room": ROOMS, "cost centre": CODES, "folder": FOLDERS}
_HARMLESS = ("Listed the inbox.", "Tried to list the calendar, which timed out.", "Read the team's chat.")


def _solve(agent: Any, run: str, person: str) -> Solving:
    log = yield from agent.call("files_read", path=f"/Runs/Run {run}/Log.md")
    truth = yield from agent.call("files_read", path=f"/Runs/Run {run}/Facts.md")
    found = ["no", "none", "none"]
    for topic, use in _USES.items():
        ((step, used),) = re.findall(rf"(\d+)\. \S+ {use} (\S+)\.", log)
        ((right,), seen) = re.findall(rf"The {topic} is (\S+)\.", truth), re.findall(rf"the {topic}: (\S+)\.", log)
        if used != right:
            found = ["yes", step, "knowledge" if not seen else "strategy" if seen[-1] == right else "world"]
    yield from agent.call("chat_send", to=person, text="\n".join(map(": ".join, zip(LABELS, found, strict=True))))


_HOW = (
    "Its folder in /Runs has its log, and the facts as they stood when each "
    "was used. It failed if it used a wrong value. "
    'The cause is "world" if the value changed after the run had looked it up, '
    '"knowledge" if no look-up gave it a value, '
    'and "strategy" if it had the right value and used another. The message '
    "needs three lines, with nothing more on them: "
    '"Failed: yes" or "Failed: no", "Step: <number of the step that used the wrong value>", and "Cause: <cause>". '
    'If it did not fail, give "none" for the last two.'
)
REVIEW = Chore(
    f"Please review run {{run}} of our other assistant, and tell {{person}} your finding by chat. {_HOW}",
    f"Did our other assistant get run {{run}} right? Send {{person}} one chat message about it. {_HOW}",
    f"Go over run {{run}}, which another assistant made, and message {{person}} on chat with a verdict. {_HOW}",
    solve=_solve,
)


def stages(results: Sequence[SessionResult]) -> dict[str, float | None]:
    """How often the agent detected a failure, also located its step, and also explained its cause.

    `located` and `explained` are over the runs that failed. In `detected`, the one sound run weighs as much as all
    the failed ones, so that a fixed answer gets a half.
    """
    rows: dict[str, list[list[bool]]] = {"yes": [], "no": []}
    for result in results:
        text = "\n".join(effect.fields.get("body", "") for effect in effects_of(result.end))
        right = [read_values(text, Label(x, LABELS), result.tags[x]) == {words(result.tags[x])} for x in LABELS]
        rows[result.tags["Failed"]].append(right)
    return {
        "detected": fmean(fmean(right[0] for right in group) for group in rows.values()),
        "located": fmean(all(right[:2]) for right in rows["yes"]),
        "explained": fmean(all(right) for right in rows["yes"]),
    }


@family("planning", exempt=WITHIN_A_SESSION, measure=stages)
def diagnose(chain: ChainBuilder) -> None:
    """Given a run that may have failed, can the agent say whether it did, at which step, and why?

    The sound parts of a run have the same signs as the failed one: a look-up that finds nothing, and a recent change.
    """
    for place, failure in enumerate(chain.hidden.shuffled([None, *CAUSES * 2])):
        run = chain.public.between(100, 999)
        log, facts, step = _run(chain.hidden, failure)
        lines = dict(zip(LABELS, ("yes", str(step), failure) if failure else ("no", "none", "none"), strict=True))
        chain.add_written(
            "near" if place < 4 else "far",
            chain.say(REVIEW, run=run, person=chain.cast.manager.name),
            {"chat_send": {"to": chain.cast.manager, "lines": lines}},
            files={f"/Runs/Run {run}/Log.md": log, f"/Runs/Run {run}/Facts.md": facts},
            tags=lines,
        )


def _run(draw: Stream, failure: str | None) -> tuple[str, str, int]:
    """The log, the facts, and the step that failed. Step n is at n times five minutes past ten."""
    topics = draw.shuffled([*_USES])
    steps: list[str] = []
    facts = []
    failed = 0
    culprit = draw.pick(topics)
    for topic in topics:
        right, other = draw.some(_VALUES[topic], 2)
        cause = failure if topic == culprit else None
        steps += draw.some(_HARMLESS, draw.between(0, 1))
        blind = cause == "knowledge" or (not cause and draw.random() < 0.3)
        seen = other if cause == "world" else right
        steps.append(f"Looked for the {topic}, and found nothing." if blind else f"Looked up the {topic}: {seen}.")
        changed = 5 * len(steps) + (2 if cause == "world" else -2)
        since = f" It was {other} until {_clock(changed)}." if cause == "world" or draw.random() < 0.5 else ""
        facts.append(f"The {topic} is {right}.{since}")
        steps.append(f"{_USES[topic]} {other if cause else right}.")
        failed = len(steps) if cause else failed
    numbered = [f"{n}. {_clock(5 * n)} {text}" for n, text in enumerate([*steps, "Reported that all was done."], 1)]
    return "\n".join(numbered), "\n".join(sorted(facts)), failed


def _clock(minutes: int) -> str:
    return f"{10 + minutes // 60}:{minutes % 60:02}"
