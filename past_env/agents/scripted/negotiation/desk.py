"""Reading a week's terms with the ordinary tools, and making the calls of a negotiation."""

import re
from collections.abc import Iterator

from past_env.agents.scripted.base import Play, call_with_retry
from past_env.core import clock
from past_env.core.clock import HOUR
from past_env.engine.calls import call
from past_env.language import tool_output
from past_env.language.negotiation.agenda import DAYS, Agenda, Placement
from past_env.language.negotiation.briefing import ROOMS_FILE, Briefing, read_rooms
from past_env.language.negotiation.standings import Standings, read_standings

_BUSY = re.compile(r"^Busy \w+ (\S+ \d\d:\d\d)\S* \| (.*)", re.MULTILINE)
_ROUND_MINUTES = 60


class Desk:
    """One assistant's view of the week and of the round that it is in."""

    def __init__(self, briefing: Briefing) -> None:
        self.briefing = briefing
        self.agenda = Agenda(briefing.monday, briefing.zone, briefing.items, (), ())
        """Here the user's own appointments are among their busy slots."""
        self.standings = Standings(0, (), ())

    def read_week(self) -> Play[None]:
        briefing = self.briefing
        rooms = read_rooms((yield from call_with_retry(call("files_read", path=ROOMS_FILE))))
        first, last = (clock.to_date(briefing.monday + day).isoformat() for day in (0, len(DAYS) - 1))
        addresses = [person.address for person in briefing.people]
        periods, page = "", 0
        while not page or tool_output.has_more(periods):
            page += 1
            listing = call("calendar_free", start=first, end=last, attendees=addresses, page=page)
            periods = f"{(yield from call_with_retry(listing))}\n{periods}"
        busy = tuple(tuple(self._busy_slots(periods, person.name)) for person in briefing.people)
        self.agenda = self.agenda._replace(rooms=rooms, busy=busy)

    def invite(self, placement: Placement) -> Play[None]:
        item, wall = (
            self.agenda.items[placement.item],
            clock.to_wall(self.agenda.start_of(placement.slot), self.agenda.zone),
        )
        guests = [self.briefing.people[seat].address for seat in item.seats if seat != self.briefing.seat]
        start, end, room = clock.wall_iso(wall), clock.wall_iso(wall + HOUR), self.agenda.rooms[placement.room].name
        yield from call_with_retry(
            call("calendar_create", title=item.title, start=start, end=end, attendees=guests, location=room)
        )

    def answer(self, key: str, response: str) -> Play[None]:
        yield from call_with_retry(call("calendar_respond", id=key, response=response))

    def cancel(self, key: str) -> Play[None]:
        yield from call_with_retry(call("calendar_delete", id=key))

    def next_round(self) -> Play[None]:
        """Wait for the open round to end. If no standings come, as when `wait` is denied, the negotiation is over."""
        text = yield call("wait", minutes=_ROUND_MINUTES)
        rounds = self.briefing.rounds
        self.standings = read_standings(text, self.agenda, rounds) or Standings(rounds, (), ())

    def _busy_slots(self, periods: str, name: str) -> Iterator[int]:
        for start, names in _BUSY.findall(periods):
            slot = self.agenda.slot_at(clock.parse(start, self.agenda.zone))
            if slot is not None and f", {name}, " in f", {names}, ":
                yield slot
