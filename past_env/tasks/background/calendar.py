"""Standing meetings, a few weeks of others, and colleagues' own, which show as busy time."""

from itertools import cycle, islice

from past_env.core import clock
from past_env.core.clock import DAY, HOUR, MINUTE
from past_env.core.records import Meeting, Repeat
from past_env.core.rng import Stream
from past_env.core.table import numbered
from past_env.tasks.cast import Cast
from past_env.tasks.fixtures import Fixtures
from past_env.tasks.times import working_day

COUNT = 25

# The title, the first weekday, the hour, the minutes that it lasts, and how it repeats.
_STANDING = (
    ("Stand-up", 0, 9.5, 15, "weekdays"),
    ("One-to-one", 1, 16, 30, "weekly"),
    ("All hands", 3, 16.5, 60, "biweekly"),
    ("Team lunch", 4, 12, 60, "weekly"),
)
_TITLES = (
    *("{0} check-in", "{0} demo", "{0} retro", "{0} planning", "{0} budget", "{0} risks", "{0} steering group"),
    *("Coffee", "Catch-up", "Mentoring", "Candidate chat", "Quarterly goals", "Desk move walk-through"),
    *("Brown bag talk", "Expenses clinic", "Roadmap questions", "Safety walk", "Backlog tidy-up"),
)
_PLACES = ("Video call", "Video call", "Canteen", "Boardroom", "Second-floor sofas", "")
_RESPONSES = ("accepted", "accepted", "accepted", "tentative", "not answered", "declined")
_HOURS = (10, 11, 13, 14, 15, 17)


def calendar(stream: Stream, cast: Cast, now: int, size: float, fixtures: Fixtures) -> dict[str, Meeting]:
    user, zone, pick, random = cast.world.user, cast.world.zone, stream.pick, stream.random
    meetings, manager, today = list(fixtures.calendar), cast.officials[0], clock.day_of(now, zone)
    for title, weekday, hour, minutes, every in _STANDING:
        start = clock.to_instant((cast.monday - 28 + weekday) * DAY + int(hour * HOUR), zone)
        guests = (user,) if title == "One-to-one" else (user, *cast.peers)
        meetings.append(Meeting(start, start + minutes * MINUTE, title, manager, guests, repeat=Repeat(every, zone)))
    days = [working_day(today, offset) for offset in range(-4, 12)]
    midnights = [clock.to_instant(day * DAY + 12 * HOUR, zone) - 12 * HOUR for day in days if day != fixtures.kept_free]
    slots = stream.some(range(len(midnights) * len(_HOURS)), COUNT - len(_STANDING))
    for index, title in enumerate(islice(cycle(stream.shuffled(_TITLES)), round(len(slots) * size))):
        slot = slots[index] if index < len(slots) else int(random() * len(midnights) * len(_HOURS))
        start = midnights[slot // len(_HOURS)] + _HOURS[slot % len(_HOURS)] * HOUR
        end, person, whose = start + (30 if random() < 0.5 else 60) * MINUTE, pick(cast.colleagues), random()
        title, place = title.format(pick(cast.projects)), pick(_PLACES)
        if whose < 0.4:
            meetings.append(Meeting(start, end, title, user, (person,), place))
        elif whose < 0.8:
            meetings.append(Meeting(start, end, title, person, (user,), place, "", pick(_RESPONSES)))
        else:
            meetings.append(Meeting(start, end, title, person, (), place))
    meetings.sort(key=lambda meeting: meeting.start)
    return numbered("e", meetings)
