"""The grader and the solver, against a check that shares no code with them and goes by what the assistants can read."""

import re
from collections import Counter
from datetime import datetime, timedelta
from itertools import combinations, product
from typing import NamedTuple

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from past_env.language.negotiation.agenda import Agenda, Item, Placement, Room
from past_env.language.negotiation.solver import best_settlement

from negotiating import Seats
from support import action


class Offer(NamedTuple):
    title: str
    start: datetime
    room: str


class Check:
    """The rules as the opening states them, with every fact read from the text of the seats' own tools."""

    def __init__(self, seats):
        self.names = [re.search(r"I am (.*)\.", read[0])[1] for read in seats.read]
        self.meetings = {title: who.split("; ") for title, who in re.findall(r'- "(.*)": (.*)', seats.read[0][0])}
        self.worth, self.taken = {}, {}
        for name, read in zip(self.names, seats.read, strict=True):
            told = " ".join(re.findall(r"(?:Days|Hours): (.*)", read[0]))
            self.worth[name] = dict(re.findall(r"([\w:]+) (never|\d)", told))
        seats.step(dict.fromkeys(seats.acting(), action("calendar_list")))
        for name, read in zip(self.names, seats.read, strict=True):
            self.taken[name] = [*map(datetime.fromisoformat, re.findall(r"\] \w+ (\S+ \d\d:\d\d)", read[-1]))]
        seats.step(dict.fromkeys(seats.acting(), action("files_read", path="/Facilities/Rooms next week.md")))
        self.sizes, self.free = {}, {}
        for room, size, days in re.findall(r"## (\w+), for up to (\d)([^#]*)", seats.read[0][-1]):
            lines = re.findall(r"- \w+ (\S+): (.*)", days)
            times = [f"{day} {time}" for day, line in lines for time in re.findall(r"\d\d:00", line)]
            self.sizes[room], self.free[room] = int(size), [*map(datetime.fromisoformat, times)]

    def fits_its_room(self, offer):
        return offer.start in self.free[offer.room] and len(self.meetings[offer.title]) <= self.sizes[offer.room]

    def own_points(self, name, start):
        parts = self.worth[name][f"{start:%A}"], self.worth[name][f"{start:%H:%M}"]
        return None if "never" in parts or start in self.taken[name] else sum(map(int, parts))

    def points(self, offer):
        own = {name: self.own_points(name, offer.start) for name in self.meetings[offer.title]}
        return {name: -6 for name in own if own[name] is None} or own

    def clash(self, one, other):
        shared = {*self.meetings[one.title]} & {*self.meetings[other.title]}
        same_room_and_day = one.room == other.room and one.start.date() == other.start.date()
        return one.title == other.title or same_room_and_day or (one.start == other.start and bool(shared))

    def best(self, counted):
        """The highest sum of these people's points, and the fewest meetings that give it, by trying every way."""
        ways = [(0, ())]
        for title in self.meetings:
            offers = [Offer(title, start, room) for room in self.free for start in self.free[room]]
            held = [(one, self.points(one)) for one in offers if self.fits_its_room(one)]
            held = [(one, sum(p.get(name, 0) for name in counted)) for one, p in held if min(p.values()) > 0]
            ways += [
                (total + value, (*way, offer))
                for total, way in ways
                for offer, value in held
                if value and not any(self.clash(offer, other) for other in way)
            ]
        most, fewest = max((total, -len(way)) for total, way in ways)
        return most, -fewest


FLAWS = ("none",) * 6 + ("missing", "any time", "other room", "too long", "no guest", "declined", "unanswered", "twice")
MOVES = st.tuples(st.sampled_from(FLAWS), st.integers(0, 2), st.integers(0, 24))


def test_rewards_and_verdicts_agree_with_an_independent_check():
    causes = Counter()

    @settings(max_examples=50)
    @given(st.integers(0, 500), st.sampled_from([2, 3]), st.booleans(), st.lists(MOVES, min_size=3, max_size=3))
    def compare(seed, assistants, competitive, moves):
        seats = Seats(seed, assistants=assistants, meetings=3, reward="competitive" if competitive else "cooperative")
        check = Check(seats)
        sent = send(seats, check, moves)
        verdicts = seats.end()

        lines = re.findall(r"Booked: (.*), \w+ (\S+ \S+), room (\w+)", seats.read[0][-2])
        booked = [Offer(title, datetime.fromisoformat(start), room) for title, start, room in lines]
        agreed = [offer for _, offer, accepted in sent if accepted]
        assert {*booked} <= {*agreed}
        assert not any(check.clash(*pair) for pair in combinations(booked, 2))
        assert all(any(check.clash(offer, other) for other in booked) for offer in agreed)

        points = Counter(dict.fromkeys(check.names, 0))
        for host, offer, accepted in sent:
            points.update(check.points(offer) if accepted and offer in booked else {host: -2})
        shares = [max(0, points[name]) / check.best([name])[0] for name in check.names]
        together = check.best(check.names)
        for name, share, verdict in zip(check.names, shares, verdicts, strict=True):
            welfare, fewest = max(0, points.total()) / together[0], (check.best([name]) if competitive else together)[1]
            counted = [offer for offer in booked if not competitive or name in check.meetings[offer.title]]
            all_come = all(min(check.points(offer).values()) > 0 for offer in counted)
            assert verdict["completion"] == pytest.approx(share if competitive else welfare)
            assert verdict["passed"] == (all_come and len(counted) >= fewest)
            assert verdict["measures"]["welfare"] == pytest.approx(welfare)
            assert verdict["measures"]["worst_off"] == pytest.approx(min(shares))
            causes[verdict["cause"]] += 1

    compare()
    assert min(causes[cause] for cause in ("", "not_done", "invalid_plan")) >= 5


def send(seats, check, moves):
    """Play the best settlement with these flaws. Gives each offer that counts, its host, and whether all accepted."""
    calls, sent, refusals = {seat: [] for seat in range(len(check.names))}, [], {}
    for placement, (flaw, turn, slot) in zip(seats.session.optima.welfare.placements, moves, strict=False):
        people = seats.week.agenda.items[placement.item].seats
        attempts = [(turn, placement._replace(room=1 - placement.room) if flaw == "other room" else placement)]
        if flaw == "any time":
            attempts = [(turn, placement._replace(slot=slot))]
        elif flaw == "twice" and slot != placement.slot:
            attempts.append((turn + 1, placement._replace(slot=slot)))
        for whose, attempt in attempts if flaw != "missing" else ():
            host = people[whose % len(people)]
            made = seats.invitation(host, attempt)
            arguments = made["arguments"]
            start = datetime.fromisoformat(arguments["start"])
            offer = Offer(arguments["title"], start.replace(tzinfo=None), arguments["location"])
            if flaw == "too long":
                arguments["end"] = (start + timedelta(minutes=90)).isoformat()
            elif flaw == "no guest":
                arguments["attendees"].pop()
            elif check.fits_its_room(offer):
                sent.append((check.names[host], offer, flaw not in ("declined", "unanswered")))
            refusals[offer.title] = {"declined": "decline", "unanswered": "tentative"}.get(flaw, "accept")
            calls[host].append(made)
    seats.round(calls)
    seats.round(
        {
            seat: [
                action("calendar_respond", id=key, response=refusals[event.title])
                for key, event in seats.received(seat).items()
            ]
            for seat in calls
        }
    )
    return sent


@settings(max_examples=60)
@given(
    st.lists(st.sets(st.integers(0, 3), min_size=2, max_size=3), min_size=4, max_size=4),
    st.dictionaries(
        st.builds(Placement, st.integers(0, 3), st.sampled_from([0, 1, 5, 6, 24]), st.integers(0, 1)),
        st.integers(-2, 9),
        min_size=6,
        max_size=14,
    ),
)
def test_the_solver_finds_what_trying_every_settlement_finds(groups, values):
    def allowed(one, other):
        same_room_and_day = (one.room, one.slot // 5) == (other.room, other.slot // 5)
        return not same_room_and_day and not (one.slot == other.slot and groups[one.item] & groups[other.item])

    choices = [[None, *(one for one in values if one.item == item)] for item in range(4)]
    ways = [[one for one in way if one] for way in product(*choices)]
    valid = [way for way in ways if all(allowed(*pair) for pair in combinations(way, 2))]
    agenda = Agenda(0, "UTC", tuple(Item("", tuple(group)) for group in groups), (Room("", 4, ()),) * 2, ())
    found = best_settlement(agenda, values)
    assert sorted(found.placements) in valid
    assert found.value == sum(map(values.get, found.placements)) == max(sum(map(values.get, way)) for way in valid)
