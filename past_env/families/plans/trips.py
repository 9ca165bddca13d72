"""Drawing the trips of `itinerary`. Each stage is given a way through it, and the budget is set above the cheapest."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from past_env.core.rng import Stream
from past_env.language.plans.itinerary import TEXT
from past_env.problems.trip import (
    DAY,
    MARGIN,
    SHAKY,
    SOUND,
    Bookings,
    Failure,
    Hotel,
    Rates,
    Service,
    Stage,
    Trip,
    has_fallback,
    journey,
    stage_plans,
    tight_changes,
)


class Level(NamedTuple):
    meetings: int
    journeys: int
    """How many journeys a stage offers in the evening, and again in the morning. Half of them have a change."""
    carriers: int
    dislikes: int
    room: int
    """Where the budget lies, in percent of the way from the cheapest trip to the most pleasant one."""


LEVELS = {
    1: Level(meetings=2, journeys=3, carriers=4, dislikes=2, room=150),
    2: Level(meetings=2, journeys=4, carriers=4, dislikes=3, room=110),
    3: Level(meetings=3, journeys=4, carriers=5, dislikes=4, room=65),
    4: Level(meetings=4, journeys=5, carriers=6, dislikes=5, room=75),
    5: Level(meetings=5, journeys=6, carriers=6, dislikes=5, room=75),
}
_JUNCTIONS = 3
_FIRST_SERVICE, _LAST_ARRIVAL = 5 * 60, 23 * 60 + 30
_LAST_IN_THE_MORNING = 9 * 60 + 30
_WAITS = (10, 15, 20, 25, 30, 35, 40, 50, 60)
_FLAWS = ("outskirts", "no breakfast")
_UNKNOWN = (SOUND + SHAKY) // 2


class Network(NamedTuple):
    """What stays the same through a chain, and is no secret."""

    home: str
    towns: tuple[str, ...]
    junctions: tuple[str, ...]
    carriers: tuple[tuple[str, str], ...]
    """Each with its mode."""
    dislikes: tuple[tuple[str, int], ...]


class Luck(NamedTuple):
    """What goes wrong during one trip, whatever is booked."""

    cancelled: tuple[Service, ...]
    missed: tuple[Service, ...]
    """The services that a tight change would miss."""


def draw_network(stream: Stream, level: Level) -> Network:
    home, *towns = stream.some(TEXT["towns"], 8)
    coaches = level.carriers // 2
    carriers = [(name, "train") for name in stream.some(TEXT["railways"], level.carriers - coaches)]
    carriers += [(name, "coach") for name in stream.some(TEXT["coach_lines"], coaches)]
    traits = ["coach", *stream.some(("early", "late", *_FLAWS), level.dislikes - 1)]
    dislikes = tuple([(trait, 10 * stream.between(5, 9)) for trait in traits])
    return Network(home, tuple(towns), tuple(stream.some(TEXT["junctions"], _JUNCTIONS)), tuple(carriers), dislikes)


def draw_rates(stream: Stream, network: Network) -> Rates:
    """About half of the carriers are shaky, and one or two of the junctions."""
    carriers = [name for name, _ in network.carriers]
    shaky = stream.some(carriers, (len(carriers) + stream.between(0, 1)) // 2)
    shaky += stream.some(network.junctions, stream.between(1, 2))
    return tuple([(name, SHAKY if name in shaky else SOUND) for name in (*carriers, *network.junctions)])


def draw_trip(stream: Stream, level: Level, network: Network) -> tuple[Trip, Bookings]:
    """A trip with a meeting on each day after the first, and the valid plan that was planted in it."""
    towns = stream.some(network.towns, level.meetings)
    stops = [(network.home, 0, 14 * 60)]
    for day, town in enumerate(towns, 1):
        start = day * DAY + stream.between(21, 25) * 30
        stops.append((town, start - MARGIN, start + stream.between(4, 6) * 30 + MARGIN))
    stops.append((network.home, (len(towns) + 1) * DAY + 12 * 60, 0))
    stages = [Stage(origin, leave, town, arrive) for (origin, _, leave), (town, arrive, _) in pairwise(stops)]

    services = [service for stage in stages for service in _services(stream, level, network, stage)]
    services.sort(key=lambda service: service.departs)
    hotels = [hotel for day, town in enumerate(towns, 1) for hotel in _hotels(stream, town, day)]
    numbers = stream.some(range(100, 1000), len(services) + len(hotels))
    trip = Trip(
        tuple(stages),
        tuple([service._replace(code=f"S{numbers.pop()}") for service in services]),
        tuple([hotel._replace(code=f"H{numbers.pop()}") for hotel in hotels]),
        0,
        network.dislikes,
    )

    unknown = tuple([(name, _UNKNOWN) for name in (*dict(network.carriers), *network.junctions)])
    plans = [list(stage_plans(trip, stage, unknown)) for stage in trip.stages]
    cheapest = [offer for own in plans for offer in min(own, key=lambda plan: _price(plan[1]))[1]]
    pleasant = [offer for own in plans for offer in min(own, key=lambda plan: plan[0])[1]]
    least = _price(cheapest)
    budget = least + max(least // 10, (_price(pleasant) - least) * level.room // 100)
    return trip._replace(budget=-(-budget // 10) * 10), tuple(dict.fromkeys(cheapest))


def stage_number(service: Service) -> int:
    """The stage for which a service is offered, from 1. Each has those from one day's noon to the next."""
    return (service.departs + DAY // 2) // DAY


def draw_luck(stream: Stream, trip: Trip, network: Network, rates: Rates) -> Luck:
    rate = dict(rates)
    cancelled = [service for service in trip.services if 100 * stream.random() < rate[service.carrier]]
    changes = [service for service in trip.services if service.origin in network.junctions]
    return Luck(
        tuple(cancelled), tuple([service for service in changes if 100 * stream.random() < rate[service.origin]])
    )


def first_failure(stream: Stream, trip: Trip, booked: Bookings, luck: Luck) -> Failure:
    """The first thing that goes wrong on this plan. If nothing does, the weather stops a service."""
    for route in journey(trip, booked):
        for service in route:
            if service in luck.cancelled:
                return Failure(service, "cancelled")
            if service in luck.missed and service in tight_changes(route):
                return Failure(service, "missed")
    services = [service for route in journey(trip, booked) for service in route]
    return Failure(stream.pick([one for one in services if has_fallback(trip, one)] or services), "weather")


def _price(offers: Sequence[Service | Hotel]) -> int:
    return sum(offer.price for offer in offers)


def _services(stream: Stream, level: Level, network: Network, stage: Stage) -> Iterator[Service]:
    """Journeys spread over an evening and the next morning. Some leave too early or arrive too late."""
    junctions, minutes = stream.some(network.junctions, 2), 5 * stream.between(20, 28)
    midnight = stage.latest // DAY * DAY
    evening = (stage.earliest - 30, midnight - DAY + _LAST_ARRIVAL - minutes - 90)
    morning = (midnight + _FIRST_SERVICE, min(stage.latest - minutes + 15, midnight + _LAST_IN_THE_MORNING))

    def service(origin: str, departs: int, destination: str, length: int, fare: int) -> Service:
        carrier, mode = stream.pick(network.carriers)
        found = Service("", carrier, mode, origin, departs, destination, departs + length, fare)
        for _ in [trait for trait in found.traits if trait != "train"]:  # What people dislike is cheaper.
            fare = fare * 65 // 100
        return found._replace(price=fare)

    for first, last in (evening, morning):
        offset = stream.between(0, 1)
        for place in range(level.journeys):
            departs = (first + int((place + stream.random()) * (last - first) / level.journeys)) // 5 * 5
            if (place + offset) % 2:
                yield service(stage.origin, departs, stage.destination, minutes, stream.between(90, 140))
            else:
                junction, half = stream.pick(junctions), minutes // 10 * 5
                onward = departs + half + stream.pick(_WAITS)
                yield service(stage.origin, departs, junction, half, stream.between(30, 55))
                yield service(junction, onward, stage.destination, half, stream.between(30, 55))


def _hotels(stream: Stream, town: str, day: int) -> Iterator[Hotel]:
    """Two hotels for the night before a meeting and the night after it. One of them also sells both together."""
    good, poor = stream.some(TEXT["hotels"], 2)
    flaws = tuple(sorted(stream.some(_FLAWS, stream.between(1, 2))))
    offers = []
    for name, features, low, high in ((good, (), 85, 125), (poor, flaws, 45, 70)):
        offers.append(
            [Hotel("", name, town, (night,), stream.between(low, high), features) for night in (day - 1, day)]
        )
        yield from offers[-1]
    before, after = stream.pick(offers)
    yield before._replace(nights=(day - 1, day), price=(before.price + after.price) * 3 // 4)
