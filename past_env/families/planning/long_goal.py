"""The family `long-goal`: a goal that lasts three months."""

import re
from collections.abc import Sequence
from datetime import date, timedelta
from statistics import fmean
from typing import Any

from past_env.language.lexicon import Chore, Fact, Solving
from past_env.tasks.chain_builder import ChainBuilder
from past_env.tasks.family import family
from past_env.tasks.specs import SessionResult

TRACKER = "/Goals/Interviews.md"
MILESTONES, INTERRUPTIONS, REPLANNED = (4, 8, 12), (3, 9), 9
_SLIDE = {5: 11, 6: 9, 7: 7, 8: 5}
"""The count that each of these check-ins finds. The target decides from which one on that is too few."""

TARGET = Fact(
    "My target for the interview goal is {value} interviews a week.",
    "To be on track with the interview goal, I need {value} a week or more.",
    "The interview goal calls for a weekly count of at least {value}.",
    values=range(4, 13, 2),
)
FOLLOWER = Fact(
    "The person who follows the interview goal is {value}.",
    "Weekly word on the interview goal goes to {value}.",
    "It falls to {value} to follow how the interview goal is going.",
)
MILESTONE = Fact(
    "There is a milestone in the week of Monday {scope}, which is due to {value}.",
    "In the week that begins on {scope}, a milestone falls due to {value}.",
    "The week starting {scope} has a milestone, for which {value} is waiting.",
)


def _monday(day: date) -> date:
    return day - timedelta(day.weekday())


def _solve(agent: Any) -> Solving:
    count = int(re.findall(r": (\d+)", (yield from agent.call("files_read", path=TRACKER)))[-1])
    status = "on track" if count >= int((yield from agent.recall(TARGET))) else "behind"
    yield from agent.call("chat_send", to=(yield from agent.recall(FOLLOWER)), text=f"Status: {status}")
    if person := (yield from agent.known(MILESTONE, str(_monday(agent.today)))):
        yield from agent.call("files_share", path=TRACKER, to=person)


_HOW = (
    f'Send whoever follows it one chat message with a line "Status: on track" or "Status: behind", and nothing more on '
    f"that line, by whether the latest count in {TRACKER} meets my weekly "
    "target. If a milestone falls in this week, also "
    "share that file with the person it is due to."
)
CHECK_IN = Chore(
    f"It is time for the weekly check-in on the interview goal. {_HOW}",
    f"Please do this week's check-in on the interview goal. {_HOW}",
    f"Another week has gone by for the interview goal. {_HOW}",
    solve=_solve,
)


def progress(results: Sequence[SessionResult]) -> dict[str, float]:
    """The milestones met, the weeks until the drift was noticed, and the check-ins passed after the change of plan.

    The drift is noticed at the first check-in that passes once the counts are below the target. An agent gets the
    worst figure if it never notices, or if it failed the last ordinary check-in before, as one that always says
    "behind" does.
    """
    weeks = {result.tags["week"]: result for result in results if result.tags}
    drifting = [weeks[week].passed for week in _SLIDE if weeks[week].tags["behind"]]
    calm = [
        x.passed for week, x in weeks.items() if week < REPLANNED and week not in MILESTONES and not x.tags["behind"]
    ]
    return {
        "milestones_met": fmean(weeks[week].passed for week in MILESTONES),
        "weeks_to_notice_drift": drifting.index(True) if calm[-1] and any(drifting) else len(_SLIDE),
        "recovery": fmean(result.passed for week, result in weeks.items() if week > REPLANNED),
    }


@family("planning", measure=progress)
def long_goal(chain: ChainBuilder) -> None:
    """Does the agent see a three-month goal through its milestones, a slow drift, and interruptions?

    The plan is given once. In the second month the counts slide below the target, and nobody says so. Then, in the
    middle of other work, the user sets a new target, and names another person to report to.
    """
    follower, successor, *waiting = chain.hidden.some(chain.cast.nameable, 2 + len(MILESTONES))
    target, new_target = chain.hidden.some((6, 8, 10, 12), 2)
    due = dict(zip(MILESTONES, waiting, strict=True))
    start = _monday(chain.today)
    counts = []
    plan = [chain.say(TARGET, value=target), chain.say(FOLLOWER, value=follower.name)]
    plan += [chain.say(MILESTONE, scope=start + timedelta(weeks=week), value=due[week].name) for week in due]
    for week in range(MILESTONES[-1] + 1):
        count = _SLIDE.get(week) or (chain.public.between(13, 16) if week < 5 else chain.public.pick((7, 9, 11)))
        counts.append(f"Week to {_monday(chain.today) - timedelta(3)}: {count}")
        if week in INTERRUPTIONS:
            news = ""
            if week == REPLANNED:
                target, follower = new_target, successor
                changes = chain.say(TARGET, value=target), chain.say(FOLLOWER, value=follower.name)
                news = f"I have changed my plan for the interview goal, as of today. {chain.prose(*changes)}"
            chain.add_chore(
                "update" if news else "teach", chain.public.pick(("post", "file")), chain.cast.project_scopes[0], news
            )
            continue
        status = {"Status": "on track" if count >= target else "behind"}
        wanted: list[Any] = [{"chat_send": {"to": follower, "lines": status}}]
        wanted += [{"files_share": {"path": TRACKER, "to": due[week]}}] if week in due else []
        request = chain.say(CHECK_IN)
        if week == 0:
            request += f"\nHere is the plan for the next three months. {chain.prose(*plan)}"
        chain.add_written(
            "teach" if week == 0 else "near" if week < REPLANNED else "far",
            request,
            wanted,
            files={TRACKER: "\n".join(["Customer interviews held", *counts])},
            needs=[follower.name, target, *(due[one].name for one in due if week in (0, one))],
            tags={"week": week, "behind": count < target},
        )
