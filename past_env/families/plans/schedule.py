"""The family `schedule`: placing a week's meetings, and repairing the week when events break it."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial

from past_env.core import clock
from past_env.core.clock import DAY, HOUR, MINUTE
from past_env.core.lazy import lazy
from past_env.core.records import File, Mail, Meeting, Person
from past_env.core.rng import Stream
from past_env.core.state import Transaction
from past_env.families.plans import weeks
from past_env.families.plans.sessions import Bill, Handed, Options, PlanSession, write_chain
from past_env.grading.effects import Effect
from past_env.grading.text import named_in
from past_env.language.plans import schedule as text
from past_env.language.plans.prose import Prose, listed
from past_env.problems import week as problem
from past_env.problems.week import USER, Busy, Habit, Habits, Need, Plan, Room, Slot, Week
from past_env.tasks.chain_builder import ChainBuilder
from past_env.tasks.family import family, mean_figures
from past_env.tasks.fixtures import Fixtures
from past_env.tasks.session_builder import SessionContent
from past_env.tasks.times import recent_times

Events = tuple[Busy, ...]


@family("planning", options=Options, measure=mean_figures, has_editions=False)
def schedule(chain: ChainBuilder, options: Options) -> None:
    """Can it place a week's meetings, repair the week with few moves, and learn when colleagues decline?"""
    level, cast = weeks.LEVELS[options.level], chain.cast
    # An imported name such as `Smith, J.` could not be told apart in a list of names.
    plain = sorted(chain.public.shuffled(cast.colleagues[2:]), key=lambda person: not _is_plain(person.name))
    people = {person.name: person for person in plain[: level.colleagues]}
    near = _zones_near(cast.world.zone, cast.monday)
    zones = dict(zip(people, chain.public.some(near, min(level.remote, len(near))), strict=False))
    rooms = weeks.draw_rooms(chain.public, level)
    habits = tuple([weeks.draw_habit(chain.hidden, who) for who in people])
    write_chain(
        chain, options, partial(WeekSession, level=level, people=people, zones=zones, rooms=rooms, habits=habits)
    )


@dataclass(frozen=True, eq=False)
class WeekSession(PlanSession[Plan, Events]):
    """One week to plan. `habits` reach the declines and the costs, and nothing that shows before the first `finish`."""

    family = text.FAMILY
    plan_effects = ("meeting",)

    level: weeks.Level
    people: Mapping[str, Person]
    zones: Mapping[str, str]
    """The zone of each remote colleague."""
    rooms: tuple[Room, ...]
    habits: Habits

    @lazy
    def drawn(self) -> tuple[Week, Plan]:
        """The week, and the plan that was planted in it."""
        office = _offset(self.cast.world.zone, self.monday)
        remote = tuple([(who, _offset(zone, self.monday) - office) for who, zone in self.zones.items()])
        return weeks.draw_week(Stream(*self.name), self.level, list(self.people), self.rooms, remote)

    @property
    def week(self) -> Week:
        return self.drawn[0]

    @property
    def planted(self) -> Plan:
        return self.drawn[1]

    @property
    def colleagues(self) -> Sequence[Person]:
        return [*self.people.values()]

    @lazy
    def content(self) -> SessionContent:
        week, words, zone = self.week, self.words("opening"), self.cast.world.zone
        request = text.opening(words, week, self.monday, self.habits if self.told else ())
        files = {text.ROOMS_FILE: text.rooms_file(week, self.monday)}
        if self.zones:
            remote = {who: (theirs, _offset(theirs, self.monday)) for who, theirs in self.zones.items()}
            files[text.HOURS_FILE] = text.hours_file((zone, _offset(zone, self.monday)), remote, self.monday)
        fixtures = Fixtures(
            mail=tuple(self._requests(words)),
            calendar=tuple(self._calendar(words.stream)),
            files=tuple([(path, self._file(content, self.begins - DAY)) for path, content in files.items()]),
        )
        return SessionContent(self.begins, request, fixtures, ())

    @property
    def usual_limits(self) -> Mapping[str, int]:
        return {"steps": 50 + 6 * self.level.meetings}

    def read(self, effects: list[Effect], handed: Handed[Plan, Events] | None) -> tuple[Plan, list[str]]:
        slots: dict[Need, Slot] = {}
        faults = []
        for effect in effects:
            fields = effect.fields
            named = named_in(fields["new_title"], [need.title for need in self.week.needs])
            if not named:
                faults.append("An event with guests has none of the titles that were asked for.")
                continue
            need = self.week.needs[named[0]]
            rooms = named_in(fields["location"], [room.name for room in self.rooms])
            start, seconds = divmod(clock.to_wall(fields["start"], self.cast.world.zone) - self.monday * DAY, MINUTE)
            wrong = {
                "is in the calendar more than once": need in slots or fields["repeat"],
                f"does not last {need.minutes} minutes": fields["length"] != need.minutes,
                "does not start on the hour or the half hour": seconds,
                "has the wrong guests": {*effect.audience} != {self.people[who].address for who in need.people},
                "does not name one room as its location": len(rooms) != 1,
            }
            faults += [f'"{need.title}" {fault}.' for fault, holds in wrong.items() if holds]
            if rooms:
                slots[need] = Slot(need, start, self.rooms[rooms[0]])
        return tuple([slots[need] for need in self.week.needs if need in slots]), faults

    def faults(self, plan: Plan, handed: Handed[Plan, Events] | None) -> list[str]:
        return list(dict.fromkeys(problem.faults(self.week.with_busy(handed.trouble if handed else ()), plan)))

    def trouble_for(self, plan: Plan) -> Events:
        return weeks.draw_events(Stream(*self.name, "events"), self.week, plan, self.level.events)

    def announce(self, transaction: Transaction, handed: Handed[Plan, Events]) -> str:
        words, now = self.words("news"), transaction.state.now
        manager, operations = self.cast.officials

        def send(sender: Person, subject: str, message: str) -> None:
            body = self._letter(words, sender, message)
            transaction.schedule(now, "mail", sender=sender.address, subject=subject, body=body)

        for habit, titles in self._declines(handed.plan).items():
            send(self.people[habit.who], f"Declined: {listed(titles)}", text.decline(words, habit, titles))
        for event in handed.trouble:
            is_room = event.who not in (USER, *self.people)
            message = text.news(words, event, self.monday, is_room)
            if is_room:
                bookings = text.rooms_file(self.week.with_busy(handed.trouble), self.monday)
                transaction.put("files", text.ROOMS_FILE, self._file(bookings, now))
                send(operations, f"{event.who} is closed", message)
                continue
            if event.who == USER:
                meeting = self._meeting(event, words.stream.pick(text.TEXT["urgent"]), manager, transaction.user)
            else:
                meeting = self._meeting(event, "Away", self.people[event.who])
            transaction.put("calendar", transaction.state.calendar.next_id("e"), meeting)
            send(meeting.organizer, f"{meeting.title} on {clock.WEEKDAYS[event.start // problem.DAY]}", message)
        return text.REPAIR

    def bill(self, handed: Handed[Plan, Events], repaired: Plan) -> Bill:
        best_plan = problem.optimum(self.week, self.habits)
        best_repair = problem.optimum(self.week.with_busy(handed.trouble), self.habits, handed.plan)
        assert best_plan is not None
        assert best_repair is not None
        repair = problem.cost(repaired, self.habits, handed.plan)
        return Bill(problem.cost(handed.plan, self.habits), best_plan, repair, best_repair)

    def own_figures(self, handed: Handed[Plan, Events], repaired: Plan) -> dict[str, float]:
        declines = sum(map(len, self._declines(handed.plan).values()))
        return {"declines": declines, "moves": len({*repaired} - {*handed.plan})}

    def experience(self, handed: Handed[Plan, Events] | None, plan: Plan) -> str:
        lines = [f"- {text.habit_note(habit)}" for habit in self._declines(plan)]
        return "\n".join(["These guests decline the week as it stands, and told me why:", *lines]) if lines else ""

    def _declines(self, plan: Plan) -> dict[Habit, list[str]]:
        """The titles that are declined, by the habit that is the reason."""
        declined: dict[Habit, list[str]] = {}
        for slot in plan:
            for habit in problem.declining(slot, self.habits):
                declined.setdefault(habit, []).append(slot.need.title)
        return declined

    def _requests(self, words: Prose) -> Iterator[Mail]:
        """A mail for each meeting. An order is stated by either of its two meetings."""
        stream, week, world = words.stream, self.week, self.cast.world
        stated_by = {pair: stream.pick(pair) for pair in week.order}
        for need, time in zip(
            week.needs, recent_times(stream, self.begins, world.zone, len(week.needs), 3), strict=True
        ):
            own = [pair for pair, title in stated_by.items() if title == need.title]
            after = [first for first, _ in own if first != need.title]
            before = [second for _, second in own if second != need.title]
            sender = self.people[stream.pick(need.people)]
            body = self._letter(words, sender, text.request(words, need, sender.name, after, before))
            subject = words.any_of(text.TEXT["subjects"], title=need.title)
            yield Mail(time, sender, (world.user,), subject, body, "", text.FOLDER, unread=True)

    def _calendar(self, stream: Stream) -> Iterator[Meeting]:
        titles, calls = stream.shuffled(text.TEXT["appointments"]), stream.shuffled(text.TEXT["calls"])
        for busy in self.week.busy:
            if busy.who == USER:
                yield self._meeting(busy, titles.pop() if busy.site else calls.pop(), self.cast.world.user)
            elif busy.who in self.people:
                yield self._meeting(busy, "Busy", self.people[busy.who])

    def _meeting(self, busy: Busy, title: str, organizer: Person, *guests: Person) -> Meeting:
        start, end = self.instant(self.monday, busy.start), self.instant(self.monday, busy.end)
        return Meeting(start, end, title, organizer, guests, busy.site)

    def _file(self, content: str, modified: int) -> File:
        return File(content, modified, self.cast.officials[-1], read_only=True)

    def _letter(self, words: Prose, sender: Person, message: str) -> str:
        names = {"to": self.cast.world.user.first_name, "first": sender.first_name}
        return words.any_of(text.TEXT["letters"], text=message, **names, **sender._asdict())


def _is_plain(name: str) -> bool:
    return not re.search(r"[,.?!|<]| and ", name)


def _offset(zone: str, monday: int) -> int:
    """The minutes by which a zone is ahead of UTC in the middle of a week."""
    instant = (monday + 2) * DAY + 12 * HOUR
    return (clock.to_wall(instant, zone) - instant) // MINUTE


def _zones_near(zone: str, monday: int) -> list[str]:
    """The zones whose clocks are from one to three hours off this one."""
    apart = {other: abs(_offset(other, monday) - _offset(zone, monday)) for other in text.TEXT["zones"]}
    return [other for other, minutes in apart.items() if minutes in range(60, 181, problem.STEP)]
