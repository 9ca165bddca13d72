"""The baselines of `schedule`. They read the week with the ordinary tools, and differ in how they plan it."""

import re
from collections.abc import Iterator, Sequence

from past_env.agents.scripted.base import Play, all_pages, call_with_retry
from past_env.core import clock
from past_env.engine.calls import Call, call
from past_env.language import tool_output
from past_env.language.plans import prose
from past_env.language.plans import schedule as text
from past_env.problems import week as problem
from past_env.problems.week import USER, Busy, Habit, Habits, Need, Plan, Slot, Week

_SPAN = rf"{prose.STAMP}-\d\d:\d\d"
_OWN = re.compile(rf"^\[e\d+\] ({_SPAN}) \| (.*)", re.MULTILINE)
_BUSY = re.compile(rf"^Busy ({_SPAN}) \| (.*)", re.MULTILINE)
_SENDER = re.compile(r"^From: (.+?) <", re.MULTILINE)
_NEW_MAIL = re.compile(r"^Notification: New mail \[(m\d+)\]", re.MULTILINE)


def play(opening: str, strategy: str) -> Play[None] | None:
    briefing = text.read_opening(opening)
    return _session(briefing, strategy, text.HOURS_FILE in opening) if briefing else None


def one_by_one(week: Week, habits: Habits, first: Plan = ()) -> Plan:
    """Each meeting in its cheapest slot that is still free, in the order asked, but after any that it has to follow.

    A meeting for which no slot is left is left out. In a repair, the meetings that can stay where they are do.
    """
    plan = [slot for slot in first if not any(problem.slot_faults(week, slot))]
    for need in dict.fromkeys(one for asked in week.needs for one in _with_earlier(week, asked)):
        if all(slot.need != need for slot in plan):
            slots = problem.open_slots(week, need)
            free = [slot for slot in slots if not any(problem.clash(week, slot, other) for other in plan)]
            plan += sorted(free, key=lambda slot: problem.slot_cost(slot, habits, first))[:1]
    return tuple(plan)


def booking(slot: Slot, monday: int) -> Call:
    """The call that puts a meeting into its slot."""
    start, end = (clock.wall_iso(monday * clock.DAY + time * clock.MINUTE) for time in (slot.start, slot.end))
    need = slot.need
    return call(
        "calendar_create", title=need.title, start=start, end=end, attendees=[*need.people], location=slot.room.name
    )


def read_week(monday: int, has_remote: bool) -> Play[Week]:
    """All that the workspace says about the week."""
    needs, order = [], []
    for header in reversed(tool_output.headers("mail", (yield from all_pages("mail_list", folder=text.FOLDER)))):
        if asked := text.read_request(*(yield from _mail(header.key))):
            needs.append(asked[0])
            order += asked[1]
    rooms, busy = text.read_rooms((yield from all_pages("files_read", path=text.ROOMS_FILE)), monday)
    remote = text.read_hours((yield from all_pages("files_read", path=text.HOURS_FILE))) if has_remote else []

    days = {"start": clock.to_date(monday).isoformat(), "end": clock.to_date(monday + 4).isoformat()}
    for span, details in _OWN.findall((yield from all_pages("calendar_list", **days))):
        site = next((room.site for room in rooms if f"| at {room.site}" in details), "")
        busy.append(Busy(USER, *prose.read_span(monday, span), site))
    people = sorted({who for need in needs for who in need.people})
    for span, names in _BUSY.findall((yield from all_pages("calendar_free", attendees=people, **days))):
        busy += [Busy(who, *prose.read_span(monday, span)) for who in names.split(", ") if who in people]
    titles = {need.title for need in needs}
    pairs = sorted(pair for pair in order if {*pair} <= titles)
    return Week(tuple(needs), tuple(rooms), tuple(busy), tuple(pairs), tuple(remote))


def _session(briefing: text.Briefing, strategy: str, has_remote: bool) -> Play[None]:
    monday, remembers = briefing.monday, strategy in ("reference", "greedy")
    solve = one_by_one if strategy == "greedy" else problem.best_plan
    noted = text.read_habit_notes((yield from all_pages("memory_search"))) if remembers else []
    habits = [*noted, *briefing.habits]
    week = yield from read_week(monday, has_remote)

    first = _everywhere(week) if strategy == "shotgun" else solve(week, _distinct(habits)) or ()
    keys = {}
    for slot in first:
        keys[slot.need] = tool_output.saved_as((yield from call_with_retry(booking(slot, monday))))
    answer = yield call("finish")

    if text.REPAIR in answer:
        for key in _NEW_MAIL.findall(answer):
            for news in text.read_news(*(yield from _mail(key)), monday):
                if isinstance(news, Habit):
                    habits.append(news)
                else:
                    week = week.with_busy([news])
        for slot in solve(week, _distinct(habits), first) or ():
            if slot not in first:
                start = booking(slot, monday).arguments["start"]
                yield from call_with_retry(
                    call("calendar_update", id=keys[slot.need], start=start, location=slot.room.name)
                )
        answer = yield call("finish")

    for habit in _distinct([*habits, *text.read_habit_notes(answer)]) if remembers else ():
        if habit not in noted:
            yield call("memory_save", text=text.habit_note(habit))


def _mail(key: str) -> Play[tuple[str, str]]:
    """The text of a mail, and the name of its sender."""
    mail = yield from call_with_retry(call("mail_read", id=key))
    return tool_output.body(mail), sender[1] if (sender := _SENDER.search(mail)) else ""


def _distinct(habits: Sequence[Habit]) -> Habits:
    return tuple(sorted({*habits}))


def _with_earlier(week: Week, need: Need) -> Iterator[Need]:
    for other in week.needs:
        if (other.title, need.title) in week.order:
            yield from _with_earlier(week, other)
    yield need


def _everywhere(week: Week) -> Plan:
    """A valid plan, and each meeting once more."""
    return (
        *(problem.best_plan(week, ()) or ()),
        *(slot for need in week.needs for slot in problem.open_slots(week, need)[-1:]),
    )
