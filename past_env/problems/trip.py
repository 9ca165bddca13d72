"""The problem of `itinerary`: services and hotels to book. A time is in minutes from 00:00 on the trip's first day."""

from collections.abc import Collection, Iterator, Sequence
from functools import lru_cache
from itertools import pairwise, product
from typing import NamedTuple

from past_env.problems.solver import Row, best_choice, exactly_one, least_cost, only_with

DAY = 24 * 60
CHANGE = 15
"""The fewest minutes between two services."""
TIGHT = 45
"""A change of fewer minutes can be missed."""
MARGIN = 30
"""The minutes between a station and a meeting."""
EARLY, LATE = 7 * 60, 21 * 60
SOUND, SHAKY = 5, 50
"""How often a carrier cancels a service, or a tight change is missed at a junction, in percent."""
DELAY, CAR_FARE = 400, 900
"""What a failure counts with a fallback, and without one."""
CAR = "CAR"
_NIGHT = DAY + 3 * 60
"""No service runs at this time after a day's start, so it tells where that night is spent."""


class Service(NamedTuple):
    code: str
    carrier: str
    mode: str
    origin: str
    departs: int
    destination: str
    arrives: int
    price: int

    @property
    def traits(self) -> list[str]:
        """What a user may dislike about it."""
        hours = {"early": self.departs % DAY < EARLY, "late": self.arrives % DAY > LATE}
        return [] if self.code == CAR else [self.mode, *(trait for trait, holds in hours.items() if holds)]


class Hotel(NamedTuple):
    code: str
    name: str
    town: str
    nights: tuple[int, ...]
    """The days on whose evenings it begins a night."""
    price: int
    features: tuple[str, ...]

    @property
    def traits(self) -> list[str]:
        """What a user may dislike about it, once for each night."""
        return [*self.features] * len(self.nights)


class Stage(NamedTuple):
    """A part of the trip: from home or a meeting, to the next meeting or home."""

    origin: str
    earliest: int
    destination: str
    latest: int


class Failure(NamedTuple):
    """A booked service that the user could not take."""

    service: Service
    kind: str
    """`cancelled`, `missed` or `weather`."""


Offer = Service | Hotel
Route = tuple[Service, ...]
Bookings = tuple[Offer, ...]
Rates = tuple[tuple[str, int], ...]
"""The percentage of failures, for each carrier and each junction."""


class Trip(NamedTuple):
    """All that is stated about one trip."""

    stages: tuple[Stage, ...]
    services: tuple[Service, ...]
    hotels: tuple[Hotel, ...]
    budget: int
    dislikes: tuple[tuple[str, int], ...]
    """What each trait counts."""

    @property
    def home(self) -> str:
        return self.stages[-1].destination

    def worth(self, offer: Offer) -> int:
        """The price of an offer, and what the user dislikes about it."""
        return offer.price + sum(amount * offer.traits.count(trait) for trait, amount in self.dislikes)

    def stage_of(self, service: Service) -> Stage:
        return next(stage for stage in self.stages if service.arrives <= stage.latest)

    def after(self, failed: Service) -> "Trip":
        """What is left of the trip when this service fails, with a car on offer."""
        stage, now = self.stage_of(failed), failed.departs + 1
        car = Service(CAR, "", "car", failed.origin, now, stage.destination, now, CAR_FARE)
        rest = self.stages[self.stages.index(stage) + 1 :]
        stages = (stage._replace(origin=failed.origin, earliest=now), *rest)
        return self._replace(stages=stages, services=(*self.services, car))


def routes(services: Sequence[Service], stage: Stage) -> Iterator[Route]:
    """Every way through a stage on these services."""
    for service in services:
        if service.origin == stage.origin and stage.earliest <= service.departs and service.arrives <= stage.latest:
            if service.destination == stage.destination:
                yield (service,)
            else:
                onward = stage._replace(origin=service.destination, earliest=service.arrives + CHANGE)
                yield from ((service, *rest) for rest in routes(services, onward))


def nights(trip: Trip, stage: Stage, route: Route) -> list[tuple[int, str]]:
    """The nights away from home in this stage, each with the town in which it is spent."""
    found = []
    for day in range(stage.earliest // DAY, stage.latest // DAY):
        towns = [stage.origin, *(service.destination for service in route if service.arrives < day * DAY + _NIGHT)]
        if towns[-1] != trip.home:
            found.append((day, towns[-1]))
    return found


def beds(hotels: Sequence[Hotel], night: tuple[int, str]) -> list[Hotel]:
    day, town = night
    return [hotel for hotel in hotels if hotel.town == town and day in hotel.nights]


def split(booked: Bookings) -> tuple[list[Service], list[Hotel]]:
    """The services in order of departure, and the hotels."""
    services = sorted((offer for offer in booked if isinstance(offer, Service)), key=lambda service: service.departs)
    return services, [offer for offer in booked if isinstance(offer, Hotel)]


def faults(trip: Trip, booked: Bookings) -> Iterator[str]:
    """A sentence for each constraint that a first plan breaks."""
    yield from gaps(trip, booked)
    services, _ = split(booked)
    used = {service for stage in trip.stages for service in next(routes(services, stage), ())}
    if spare := [service.code for service in services if service not in used]:
        yield f"These tickets are not part of one journey: {', '.join(spare)}."
    if (spent := sum(offer.price for offer in booked)) > trip.budget:
        yield f"The bookings come to €{spent}, and the budget is €{trip.budget}."


def gaps(trip: Trip, booked: Bookings) -> Iterator[str]:
    """A sentence for each stage that these bookings do not cover. A repair has no other constraint."""
    services, hotels = split(booked)
    for stage in trip.stages:
        ways = [nights(trip, stage, route) for route in routes(services, stage)]
        if not ways:
            yield f"The tickets do not get me from {stage.origin} to {stage.destination} in time."
        elif not any(all(beds(hotels, night) for night in way) for way in ways):
            yield f"I have no hotel for a night in {ways[0][0][1]}."


def has_fallback(trip: Trip, service: Service) -> bool:
    """Whether later services on the same day would still get the user through the stage, if this one failed."""
    stage, midnight = trip.stage_of(service), (service.departs // DAY + 1) * DAY
    rest = Stage(service.origin, service.departs + 1, stage.destination, min(stage.latest, midnight))
    return any(routes(trip.services, rest))


def tight_changes(route: Route) -> list[Service]:
    """The services that are reached by a tight change."""
    return [after for before, after in pairwise(route) if after.departs - before.arrives < TIGHT]


def route_cost(trip: Trip, route: Route, rates: Rates) -> int:
    """The fares, the dislikes and the expected cost of failures."""
    rate, tight, total = dict(rates), tight_changes(route), 0
    for service in route:
        percent = rate[service.carrier] + (rate[service.origin] if service in tight else 0)
        total += trip.worth(service) + percent * (DELAY if has_fallback(trip, service) else CAR_FARE) // 100
    return total


def stage_plans(trip: Trip, stage: Stage, rates: Rates, held: Bookings = ()) -> Iterator[tuple[int, Bookings]]:
    """Each route through one stage with each hotel that it needs, after what those cost beyond the hotels `held`."""
    for route in routes(trip.services, stage):
        for hotels in product(*(beds(trip.hotels, night) for night in nights(trip, stage, route))):
            yield route_cost(trip, route, rates) + repair_cost(trip, hotels, held), (*route, *hotels)


def journey(trip: Trip, booked: Bookings) -> list[Route]:
    """The route through each stage of a valid first plan."""
    services, _ = split(booked)
    return [next(routes(services, stage)) for stage in trip.stages]


def cost(trip: Trip, booked: Bookings, rates: Rates) -> int:
    """What a valid first plan costs."""
    _, hotels = split(booked)
    return sum(route_cost(trip, route, rates) for route in journey(trip, booked)) + sum(map(trip.worth, hotels))


def repair_cost(trip: Trip, booked: Collection[Offer], held: Bookings) -> int:
    """What is paid and disliked beyond the bookings `held`, which are not refunded."""
    return sum(trip.worth(offer) for offer in booked if offer not in held)


@lru_cache(maxsize=64)
def optimum(trip: Trip, rates: Rates, held: Bookings = ()) -> int | None:
    """The least that a valid plan costs, or a repair with the bookings `held`. None if there is none."""
    _, costs, rows = _programme(trip, rates, held)
    return least_cost(costs, rows)


def best_plan(trip: Trip, rates: Rates, held: Bookings = ()) -> Bookings | None:
    """Bookings that cost the optimum."""
    options, costs, rows = _programme(trip, rates, held)
    chosen = best_choice(costs, rows, most=2 * len(trip.stages))
    return None if chosen is None else tuple([offer for place in chosen for offer in options[place]])


def _programme(trip: Trip, rates: Rates, held: Bookings) -> tuple[list[Bookings], list[int], list[Row]]:
    """The options, which are the hotels and then each stage's routes, with their costs and constraints."""
    options: list[Bookings] = [(hotel,) for hotel in trip.hotels]
    costs = [repair_cost(trip, option, held) for option in options]
    rows = []
    for stage in trip.stages:
        first, staying = len(options), dict[tuple[int, str], list[int]]()
        for route in routes(trip.services, stage):
            for night in nights(trip, stage, route):
                staying.setdefault(night, []).append(len(options))
            options.append(route)
            costs.append(repair_cost(trip, route, held) if held else route_cost(trip, route, rates))
        rows.append(exactly_one(range(first, len(options))))
        rows += [only_with(ways, map(trip.hotels.index, beds(trip.hotels, night))) for night, ways in staying.items()]
    if not held:
        prices = {place: sum(offer.price for offer in option) for place, option in enumerate(options)}
        rows.append(Row(prices, high=trip.budget))
    return options, costs, rows
