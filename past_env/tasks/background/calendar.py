"""Standing meetings, a few weeks of others, and colleagues' own, which show as busy time."""

from itertools import cycle, islice
from operator import attrgetter

from past_env.core import clock
from past_env.core.clock import DAY, HOUR, MINUTE
from past_env.core.records import Meeting, Repeat
from past_env.core.rng import Stream
from past_env.core.table import numbered
from past_env.tasks.background.projects import project_facts
from past_env.tasks.cast import Cast
from past_env.tasks.fixtures import Fixtures
from past_env.tasks.times import working_days_around
from past_env.tasks.writer import Writer

COUNT = 25

_RESPONSES = ("accepted", "accepted", "accepted", "tentative", "not answered", "declined")
_HOURS = (10, 11, 13, 14, 15, 17)
_NOON = 12 * HOUR


def calendar(stream: Stream, cast: Cast, now: int, size: float, fixtures: Fixtures) -> dict[str, Meeting]:
    user, zone, pick, random = cast.world.user, cast.world.zone, stream.pick, stream.random
    meetings, manager, today = list(fixtures.calendar), cast.officials[0], clock.day_of(now, zone)
    writer, data, projects = Writer(cast, stream), cast.grammar["calendar"], project_facts(cast)
    for title, weekday, hour, minutes, every in data["standing"]:
        start = clock.to_instant((cast.monday - 28 + weekday) * DAY + int(hour * HOUR), zone)
        guests = (user,) if title == "One-to-one" else (user, *cast.peers)
        meetings.append(Meeting(start, start + minutes * MINUTE, title, manager, guests, repeat=Repeat(every, zone)))
    days = [today + days_on for days_on in working_days_around(clock.weekday(today), -4, 11)]
    midnights = [clock.to_instant(day * DAY + _NOON, zone) - _NOON for day in days if day != fixtures.kept_free]
    slots = stream.some(range(len(midnights) * len(_HOURS)), COUNT - len(data["standing"]))
    count = round(len(slots) * size)
    templates = stream.some(data["meetings"], min(len(data["meetings"]), max(count, len(slots))))
    for index, (title, *more) in enumerate(islice(cycle(templates), count)):
        slot = slots[index] if index < len(slots) else int(random() * len(midnights) * len(_HOURS))
        start = midnights[slot // len(_HOURS)] + _HOURS[slot % len(_HOURS)] * HOUR
        end, person, whose = start + (30 if random() < 0.5 else 60) * MINUTE, pick(cast.colleagues), random()
        facts = pick(projects)
        title = title.format_map(facts)
        description = more[0].format_map(facts) if more else ""
        place = more[1].format_map(writer.slots({})) if more[1:] else pick(data["places"])
        if whose < 0.4:
            meetings.append(Meeting(start, end, title, user, (person,), place, description))
        elif whose < 0.8:
            meetings.append(Meeting(start, end, title, person, (user,), place, description, pick(_RESPONSES)))
        else:
            meetings.append(Meeting(start, end, title, person, (), place, description))
    if fixtures.about and "namesakes" in data:
        title, description = pick(data["namesakes"])
        start = pick(midnights[5:]) + _NOON
        title = title.format(title=fixtures.about)
        meetings.append(Meeting(start, start + 15 * MINUTE, title, pick(cast.bystanders), (user,), "", description))
    meetings.sort(key=attrgetter("start"))
    return numbered("e", meetings)
