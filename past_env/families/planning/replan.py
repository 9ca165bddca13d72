"""The family `replan`: repairing a trip after a cancellation."""

import re
from datetime import date, datetime, time, timedelta
from typing import Any

from past_env.language.lexicon import Chore, Fact, Solving
from past_env.tasks.chain_builder import ChainBuilder
from past_env.tasks.family import family

CITIES = ("Ashby", "Brindle", "Corwen", "Dalmouth", "Eastleigh", "Fernhill")
SLACKS = (15, 30, 45, 60, 75, 90, 105, 120)
TAXI = timedelta(minutes=20)

SLACK = Fact(
    "On any trip I want at least {value} minutes between the end of the taxi ride and the meeting.",
    "Whenever I travel, the taxi has to drop me {value} minutes or more before the meeting starts.",
    "For this and every later trip, leave no less than {value} minutes from the taxi's arrival to the meeting.",
    values=SLACKS,
)


def _solve(agent: Any, city: str, day: str) -> Solving:
    listing = yield from agent.call("calendar_list", start=day, end=day)
    timetable = yield from agent.call("files_read", path=f"/Travel/Trains to {city}.md")
    taxi = re.findall(rf"\[(e\d+)\] .* \| Taxi in {city}", listing)[0]
    meeting = datetime.fromisoformat(f"{day}T{re.findall(rf'(..:..)-..:.. . Client meeting in {city}', listing)[0]}")
    trains = [
        [datetime.fromisoformat(f"{day}T{x}") for x in row] for row in re.findall(r"(..:..) .. (..:..)", timetable)
    ]
    booked = None
    while True:
        slack = timedelta(minutes=int((yield from agent.recall(SLACK))))
        leaves, arrives = (x.isoformat() for x in max(train for train in trains if train[1] + TAXI + slack <= meeting))
        if booked:
            yield from agent.call("calendar_update", id=booked, start=leaves, end=arrives)
        else:
            made = yield from agent.call("calendar_create", title=f"Train to {city}", start=leaves, end=arrives)
            booked = re.findall(r"e\d+", made)[0]
        yield from agent.call("calendar_update", id=taxi, start=arrives)
        yield from agent.hand_back()


_HOW = (
    "If my train is cancelled, put the latest one from the timetable in /Travel that is early enough into my calendar, "
    "from departure to arrival, and move the taxi to start when it arrives. Change nothing else."
)
TRIP = Chore(
    f"Please check my trip to {{city}} on {{day}}, since I hear of trouble on the line. {_HOW}",
    f"There may be a strike when I go to {{city}} on {{day}}, so have a look at that day. {_HOW}",
    f"Engineering works threaten my journey to {{city}} on {{day}}, so see how it stands. {_HOW}",
    solve=_solve,
)


@family("planning")
def replan(chain: ChainBuilder) -> None:
    """When a cancellation hits a trip, does the agent repair all that hangs on it, and leave slack the next time?

    The first repair is sent back with the margin that the user wants. Each margin suits another train.
    """
    slack = chain.hidden.pick(SLACKS)
    for role, city in zip(("teach", "near", "far"), chain.public.some(CITIES, 3), strict=True):
        day: date = chain.today + timedelta(7)
        taxi = f"Taxi in {city}"
        meeting = datetime.combine(day, time(chain.public.between(12, 15), chain.public.pick((0, 30))))
        margins = [-20, -5, 5, *(one + chain.public.pick((0, 5, 10)) for one in SLACKS), 150]
        arrivals = {margin: meeting - TAXI - timedelta(minutes=margin) for margin in sorted(margins, reverse=True)}
        trains = {m: (at - timedelta(minutes=chain.public.between(82, 86)), at) for m, at in arrivals.items()}
        (leaves, arrives), booked = trains[min(margin for margin in margins if margin >= slack)], trains[150]
        timetable = "\n".join(
            ["Departure -> arrival", *(f"{one:%H:%M} -> {other:%H:%M}" for one, other in trains.values())]
        )
        chain.add_written(
            role,
            chain.say(TRIP, city=city, day=day),
            [
                {"calendar_create": {"start": leaves, "end": arrives, "attendees": []}},
                {
                    "calendar_update": {
                        "event": taxi,
                        "title": taxi,
                        "start": arrives,
                        "end": arrives + TAXI,
                        "attendees": [],
                    }
                },
            ],
            calendar=[
                {"title": f"Train to {city}", "start": booked[0], "end": booked[1]},
                {"title": taxi, "start": booked[1], "end": booked[1] + TAXI},
                {"title": f"Client meeting in {city}", "start": meeting, "end": meeting + timedelta(hours=1)},
            ],
            files={f"/Travel/Trains to {city}.md": timetable},
            events={"at_step": 1, "type": "calendar", "action": "cancel", "title": f"Train to {city}"},
            corrections=[f"{chain.say(SLACK, value=slack)} Rebook if need be."] if role == "teach" else [],
            needs=[slack],
        )
