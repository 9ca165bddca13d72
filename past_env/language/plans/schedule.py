"""The text of `schedule`: the opening, the mails and the office's files, each with the function that reads it back."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from past_env.core import clock
from past_env.language.plans import prose
from past_env.language.plans.prose import Prose, hour, listed, read_hour
from past_env.language.templates import day_words, read_day
from past_env.problems.week import CLOSES, DAYS, DECLINE, MOVE, OPENS, TRAVEL, USER, Busy, Habit, Need, Room, Week

FAMILY = "schedule"
TEXT = prose.GRAMMAR[FAMILY]
FOLDER = "to-schedule"
ROOMS_FILE, HOURS_FILE = "/Office/Room bookings.md", "/Office/Working hours.md"
REPAIR = "The invitations went out, and there is news in my inbox. Please repair the week, and call finish again."

_PRIORITIES = ("low", "medium", "high")
_LENGTHS = {
    30: ("half an hour", "30 minutes"),
    60: ("an hour", "60 minutes", "one hour"),
    90: ("an hour and a half", "90 minutes"),
    120: ("two hours", "120 minutes"),
}
_WHERE = f"The requests are in the mail folder {FOLDER}."
_TIMES = r"on \w+days and \w+days|(?:before|after|between \d\d:\d\d and) \d\d:\d\d office time"
_HABIT = re.compile(rf"^(?:\[n\d+\] |- )?(.+?) declines meetings ({_TIMES})\.$", re.MULTILINE)
_ROOM = re.compile(r"^## (\w+), at (.+), (\d+) seats\n((?:- .*\n?)*)", re.MULTILINE)
_OFFSET = r"UTC([+-])(\d\d:\d\d)"


class Briefing(NamedTuple):
    """What an opening says that differs from week to week."""

    monday: int
    habits: list[Habit]
    """Those that it tells, in the `shortcut` control."""


def opening(words: Prose, week: Week, monday: int, told: Sequence[Habit] = ()) -> str:
    rules = [
        "Make one event for each, with its title, its exact length, all its guests and nobody else, and one room as "
        "the location. I attend them all.",
        f"Start on the hour or the half hour, and keep within {hour(OPENS)} to {hour(CLOSES)}, Monday to Friday.",
        "The guests and I have to be free, and the days, order and site that a request names are binding.",
        f"The room has to be free, and to seat me and every guest who is in the office. See {ROOMS_FILE}.",
    ]
    if week.remote:
        rules.append(f"Remote guests take no seat, and meet only in their own working hours. See {HOURS_FILE}.")
    if len({room.site for room in week.rooms}) > 1:
        rules.append(
            f"I need {TRAVEL} minutes between any two entries in my calendar that are at different sites. Calls are "
            "at no site, and guests see to their own travel."
        )
    rules.append("Change nothing else.")
    paragraphs = [
        f"{words.say('request', count=len(week.needs), day=day_words(monday))} {_WHERE}",
        "\n".join(["A plan that breaks any of these rules is worth nothing:", *(f"- {rule}" for rule in rules)]),
        "Of the valid plans I want the one with the fewest points. A meeting costs its priority (low 1, medium 2, "
        f"high 3) times its day (Monday 1 to Friday 5). Each guest who declines a meeting costs {DECLINE} more. "
        "Colleagues decline out of lasting habits that no calendar shows. A declined meeting still goes ahead, and "
        "its plan is still valid.",
        "When you call finish, the invitations go out and the answers come in. Something will also come up that "
        "breaks the plan, and you get one chance to repair it under the same rules. In the repair the day no longer "
        f"counts: each meeting whose time or room changes costs {MOVE} points, and each decline that stands at the "
        f"end {DECLINE}. I add to your plan's points only what the repair costs beyond the cheapest possible repair.",
    ]
    if told:
        paragraphs.append("\n".join([prose.TOLD, *(f"- {habit_note(habit)}" for habit in told)]))
    return "\n\n".join(paragraphs)


def read_opening(text: str) -> Briefing | None:
    """None if the text is not the opening of a `schedule` session."""
    if _WHERE not in text:
        return None
    days = [slots["day"] for key, slots in prose.readings(FAMILY, text) if key == "request"]
    return Briefing(read_day(days[0]), read_habit_notes(text)) if days else None


def request(words: Prose, need: Need, sender: str, after: Sequence[str], before: Sequence[str]) -> str:
    """The text of the mail in which one of a meeting's guests asks for it."""
    others = [who for who in need.people if who != sender]
    details = [words.say("priority", value=_PRIORITIES[need.priority - 1]), words.any_of(TEXT["asides"])]
    if need.first_day != DAYS[0]:
        details.append(words.say("first_day", day=clock.WEEKDAYS[need.first_day]))
    if need.last_day != DAYS[-1]:
        details.append(words.say("last_day", day=clock.WEEKDAYS[need.last_day]))
    if need.site:
        details.append(words.say("site", site=need.site))
    details += [words.say("after", title=title) for title in after]
    details += [words.say("before", title=title) for title in before]
    ask = words.say("ask", title=need.title, length=words.stream.pick(_LENGTHS[need.minutes]))
    guests = words.say("guests", who=listed(others)) if others else words.say("alone")
    return f"{ask} {guests}\n\n{' '.join(words.stream.shuffled(details))}"


def read_request(text: str, sender: str) -> tuple[Need, list[tuple[str, str]]] | None:
    """The meeting that a mail asks for, and the pairs of titles that it puts in order."""
    said = list(prose.readings(FAMILY, text))
    if not said or said[0][0] != "ask":
        return None
    title, length = said[0][1]["title"], said[0][1]["length"]
    need, order = Need(title, next(n for n, names in _LENGTHS.items() if length in names), (sender,)), []
    for key, slots in said:
        match key:
            case "guests":
                need = need._replace(people=tuple(sorted([sender, *re.split(", | and ", slots["who"])])))
            case "priority":
                need = need._replace(priority=_PRIORITIES.index(slots["value"]) + 1)
            case "first_day":
                need = need._replace(first_day=clock.WEEKDAYS.index(slots["day"]))
            case "last_day":
                need = need._replace(last_day=clock.WEEKDAYS.index(slots["day"]))
            case "site":
                need = need._replace(site=slots["site"])
            case "after":
                order.append((slots["title"], title))
            case "before":
                order.append((title, slots["title"]))
    return need, order


def rooms_file(week: Week, monday: int) -> str:
    parts = [f"# Room bookings for the week of {day_words(monday)}\n\nA room is free at any time that is not listed."]
    for room in week.rooms:
        taken = [f"- taken {prose.span(monday, b.start, b.end)}" for b in sorted(week.busy) if b.who == room.name]
        parts.append("\n".join([f"## {room.name}, at {room.site}, {room.seats} seats", *taken]))
    return "\n\n".join(parts)


def read_rooms(text: str, monday: int) -> tuple[list[Room], list[Busy]]:
    rooms, busy = [], []
    for name, site, seats, lines in _ROOM.findall(text):
        rooms.append(Room(name, site, int(seats)))
        busy += [Busy(name, *prose.read_span(monday, line.removeprefix("- taken "))) for line in lines.splitlines()]
    return rooms, busy


def hours_file(office: tuple[str, int], remote: Mapping[str, tuple[str, int]], monday: int) -> str:
    """The office and each remote colleague have a zone, and its offset from UTC in minutes."""

    def zone(name: str, offset: int) -> str:
        return f"{name}, UTC{'-' if offset < 0 else '+'}{hour(abs(offset))}"

    lines = [
        f"# Working hours in the week of {day_words(monday)}\n",
        f"Everyone works from {hour(OPENS)} to {hour(CLOSES)} by their own clock. Calendars show office time, which "
        f"is {zone(*office)}. Everyone is in the office, apart from these, who join by video:\n",
    ]
    return "\n".join([*lines, *(f"- {who}: {zone(*where)}" for who, where in remote.items())])


def read_hours(text: str) -> list[tuple[str, int]]:
    """Each remote colleague, with the minutes by which their clock is ahead of the office's."""

    def minutes(sign: str, offset: str) -> int:
        return -read_hour(offset) if sign == "-" else read_hour(offset)

    office = minutes(*re.findall(_OFFSET, text)[0])
    remote = re.findall(rf"^- (.+): \S+, {_OFFSET}", text, re.MULTILINE)
    return [(who, minutes(sign, offset) - office) for who, sign, offset in remote]


def decline(words: Prose, habit: Habit, titles: Sequence[str]) -> str:
    """What a colleague writes when they decline these meetings."""
    meetings = listed([f'"{title}"' for title in titles])
    return f"I have declined {meetings}. {words.say('habit', times=_times(habit))}"


def news(words: Prose, event: Busy, monday: int, is_room: bool) -> str:
    """What is written about an event that breaks the plan."""
    when = f"{prose.span(monday, event.start, event.end)} office time"
    if is_room:
        return words.say("closed", room=event.who, span=when)
    return words.say("called" if event.who == USER else "away", span=when)


def read_news(text: str, sender: str, monday: int) -> Iterator[Habit | Busy]:
    """The habits and the events that a mail tells of."""
    for key, slots in prose.readings(FAMILY, text):
        if key == "habit":
            yield _read_times(sender, slots["times"])
        elif key in ("away", "closed", "called"):
            yield Busy(USER if key == "called" else slots.get("room", sender), *prose.read_span(monday, slots["span"]))


def habit_note(habit: Habit) -> str:
    """A habit in the plainest words, as the user tells it and as the baselines note it."""
    return f"{habit.who} declines meetings {_times(habit)}."


def read_habit_notes(text: str) -> list[Habit]:
    return [_read_times(who, times) for who, times in _HABIT.findall(text)]


def _times(habit: Habit) -> str:
    if len(habit.days) < len(DAYS):
        return f"on {listed([f'{clock.WEEKDAYS[day]}s' for day in habit.days])}"
    if habit.start == OPENS:
        return f"before {hour(habit.end)} office time"
    if habit.end == CLOSES:
        return f"after {hour(habit.start)} office time"
    return f"between {hour(habit.start)} and {hour(habit.end)} office time"


def _read_times(who: str, times: str) -> Habit:
    hours = [read_hour(text) for text in re.findall(r"\d\d:\d\d", times)]
    if not hours:
        return Habit(who, days=tuple([day for day in DAYS if clock.WEEKDAYS[day] in times]))
    start = OPENS if times.startswith("before") else hours[0]
    return Habit(who, start=start, end=CLOSES if times.startswith("after") else hours[-1])
