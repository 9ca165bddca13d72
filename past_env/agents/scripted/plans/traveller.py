"""The baselines of `itinerary`. They read the trip with the ordinary tools, and differ in how they plan it."""

import re
from collections.abc import Mapping
from fractions import Fraction
from itertools import pairwise

from past_env.agents.scripted.base import Play, all_pages, call_with_retry
from past_env.core import clock
from past_env.engine.calls import call
from past_env.language import tool_output
from past_env.language.plans import itinerary as text
from past_env.language.plans import prose
from past_env.language.plans.itinerary import Briefing, Tally
from past_env.problems import trip as problem
from past_env.problems.trip import DAY, MARGIN, SHAKY, SOUND, Bookings, Rates, Stage, Trip

_MEETING = re.compile(rf"^\[e\d+\] ({prose.STAMP}-\d\d:\d\d) \| .* \| at (\w+)", re.MULTILINE)
_UNSEEN = Tally(0, 0)


def play(opening: str, strategy: str) -> Play[None] | None:
    briefing = text.read_opening(opening)
    return _session(briefing, strategy) if briefing else None


def one_by_one(trip: Trip, rates: Rates) -> Bookings:
    """For each stage in turn, the best route and hotel that the money left will buy, if it will buy any."""
    booked: Bookings = ()
    for stage in trip.stages:
        plans = sorted(problem.stage_plans(trip, stage, rates, booked), key=lambda plan: plan[0])
        extended = (tuple(dict.fromkeys((*booked, *offers))) for _, offers in plans)
        booked = next((more for more in extended if sum(offer.price for offer in more) <= trip.budget), booked)
    return booked


def expected_rate(tally: Tally) -> int:
    """The percentage of failures to expect after a tally, where sound and shaky were equally likely before it."""
    sound, shaky = (rate**tally.failed * (100 - rate) ** (tally.seen - tally.failed) for rate in (SOUND, SHAKY))
    return round(Fraction(SOUND * sound + SHAKY * shaky, sound + shaky))


def read_trip(briefing: Briefing) -> Play[Trip]:
    """All that the opening and the workspace say about the trip."""
    first_day, offers = briefing.first_day, ""
    for header in tool_output.headers("file", (yield from all_pages("files_list", folder=text.FOLDER))):
        offers += yield from all_pages("files_read", path=header.key)
    services, hotels = text.read_offers(offers, first_day)

    start, end = (clock.to_date(day).isoformat() for day in (first_day, first_day + briefing.latest // DAY))
    stops = [(briefing.home, 0, briefing.earliest)]
    for span, town in _MEETING.findall((yield from all_pages("calendar_list", start=start, end=end))):
        begins, ends = prose.read_span(first_day, span)
        if any(hotel.town == town for hotel in hotels):
            stops.append((town, begins - MARGIN, ends + MARGIN))
    stops.append((briefing.home, briefing.latest, 0))
    stages = [Stage(origin, leave, town, arrive) for (origin, _, leave), (town, arrive, _) in pairwise(stops)]
    return Trip(tuple(stages), tuple(services), tuple(hotels), briefing.budget, briefing.dislikes)


def _session(briefing: Briefing, strategy: str) -> Play[None]:
    remembers = strategy in ("reference", "greedy")
    notes = (yield from all_pages("memory_search")) if remembers else ""
    trip = yield from read_trip(briefing)
    rates = _rates(trip, text.read_tallies(notes), briefing.shaky)

    if strategy == "shotgun":
        booked: Bookings = (*trip.services, *trip.hotels)
    else:
        booked = one_by_one(trip, rates) if strategy == "greedy" else problem.best_plan(trip, rates) or ()
    answer = yield from _book_and_finish(booked)

    code = text.read_repair(answer)
    if failed := next((service for service in trip.services if service.code == code), None):
        # The rest of the trip is booked, so a repair has one item to place, and every strategy takes the best.
        repaired = problem.best_plan(trip.after(failed), rates, booked) or ()
        answer = yield from _book_and_finish(tuple([offer for offer in repaired if offer not in booked]))
    if remembers:
        yield from _add_to_notes(trip, notes, text.read_tallies(answer))


def _rates(trip: Trip, tallies: Mapping[str, Tally], shaky: tuple[str, ...] | None) -> Rates:
    names = dict.fromkeys(name for service in trip.services for name in (service.carrier, service.origin))
    if shaky is not None:
        return tuple([(name, SHAKY if name in shaky else SOUND) for name in names])
    return tuple([(name, expected_rate(tallies.get(name, _UNSEEN))) for name in names])


def _book_and_finish(offers: Bookings) -> Play[str]:
    if offers:
        yield from call_with_retry(call("travel_desk_book", offers=[offer.code for offer in offers]))
    return (yield call("finish"))


def _add_to_notes(trip: Trip, notes: str, seen: Mapping[str, Tally]) -> Play[None]:
    """Each carrier and junction has one note, with all that has been seen of it."""
    earlier, carriers = text.read_tallies(notes), {service.carrier for service in trip.services}
    keys = {note.partition(":")[0]: key for key, note in tool_output.notes(notes).items()}
    for name, tally in seen.items():
        before = earlier.get(name, _UNSEEN)
        line = text.tally_line(
            name, Tally(before.failed + tally.failed, before.seen + tally.seen), name not in carriers
        )
        yield call("memory_update", id=keys[name], text=line) if name in earlier else call("memory_save", text=line)
