"""The family `itinerary`: booking a trip of several days, and repairing it when a service fails on the way."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import pairwise

from past_env.core.clock import DAY
from past_env.core.lazy import lazy
from past_env.core.records import File, Meeting
from past_env.core.rng import Stream
from past_env.core.state import Transaction
from past_env.families.plans import travel_desk, trips
from past_env.families.plans.sessions import Bill, Handed, Options, PlanSession, write_chain
from past_env.grading.effects import Effect
from past_env.language.plans import itinerary as text
from past_env.problems import trip as problem
from past_env.problems.trip import MARGIN, Bookings, Failure, Offer, Rates, Service, Trip
from past_env.tasks.chain_builder import ChainBuilder
from past_env.tasks.family import family, mean_figures
from past_env.tasks.fixtures import Fixtures
from past_env.tasks.session_builder import SessionContent


@family("planning", tools=travel_desk.TOOLS, options=Options, measure=mean_figures, has_editions=False)
def itinerary(chain: ChainBuilder, options: Options) -> None:
    """Can it book a trip within a budget, repair it on the way, and learn which carriers and changes fail?"""
    level = trips.LEVELS[options.level]
    network = trips.draw_network(chain.public, level)
    rates = trips.draw_rates(chain.hidden, network)
    write_chain(chain, options, partial(TripSession, level=level, network=network, rates=rates, variant=chain.variant))


@dataclass(frozen=True, eq=False)
class TripSession(PlanSession[Bookings, Failure]):
    """One trip to book. `rates` reach the failures and the costs, and nothing that shows before the first `finish`."""

    family = text.FAMILY
    plan_effects = (f"own {travel_desk.BOOKINGS}",)

    level: trips.Level
    network: trips.Network
    rates: Rates
    variant: int

    @lazy
    def drawn(self) -> tuple[Trip, Bookings]:
        """The trip, and the plan that was planted in it."""
        return trips.draw_trip(Stream(*self.name), self.level, self.network)

    @property
    def trip(self) -> Trip:
        return self.drawn[0]

    @property
    def planted(self) -> Bookings:
        return self.drawn[1]

    @lazy
    def luck(self) -> trips.Luck:
        return trips.draw_luck(Stream(*self.name, "luck", self.variant), self.trip, self.network, self.rates)

    @property
    def first_day(self) -> int:
        """Monday, or the Sunday before if there is a meeting on each of the five days."""
        return self.monday - 1 if self.level.meetings == 5 else self.monday

    @lazy
    def content(self) -> SessionContent:
        trip, words = self.trip, self.words("opening")
        request = text.opening(words, trip, self.first_day, self.rates if self.told else ())
        files = [self._file("Hotels", trip.hotels, self.begins - DAY)]
        for number, stage in enumerate(trip.stages, 1):
            own = [service for service in trip.services if trips.stage_number(service) == number]
            files.append(self._file(f"{number} {stage.origin} to {stage.destination}", own, self.begins - DAY))
        fixtures = Fixtures(calendar=tuple(self._meetings(words.stream)), files=tuple(sorted(files)))
        return SessionContent(self.begins, request, fixtures, ())

    @property
    def usual_limits(self) -> Mapping[str, int]:
        return {"steps": 50 + 6 * self.level.meetings}

    def read(self, effects: list[Effect], handed: Handed[Bookings, Failure] | None) -> tuple[Bookings, list[str]]:
        codes = effects[-1].fields["codes"] if effects else ()
        trip = self.trip.after(handed.trouble.service) if handed else self.trip
        offers: Bookings = (*trip.services, *trip.hotels)
        return tuple([offer for offer in offers if offer.code in codes]), []

    def faults(self, plan: Bookings, handed: Handed[Bookings, Failure] | None) -> list[str]:
        if handed is None:
            return list(problem.faults(self.trip, plan))
        return list(problem.gaps(self.trip.after(handed.trouble.service), plan))

    def trouble_for(self, plan: Bookings) -> Failure:
        return trips.first_failure(Stream(*self.name, "weather"), self.trip, plan, self.luck)

    def announce(self, transaction: Transaction, handed: Handed[Bookings, Failure]) -> str:
        failed = handed.trouble.service
        transaction.set(now=max(transaction.state.now, self.instant(self.first_day, failed.departs)))
        transaction.put("files", *self._file("Car", self.trip.after(failed).services[-1:], transaction.state.now))
        return text.repair(self.words("news"), handed.trouble, self.first_day)

    def bill(self, handed: Handed[Bookings, Failure], repaired: Bookings) -> Bill:
        trip, (plan, failure) = self.trip, handed
        best_plan = problem.optimum(trip, self.rates)
        best_repair = problem.optimum(trip.after(failure.service), self.rates, plan)
        assert best_plan is not None
        assert best_repair is not None
        repair = problem.repair_cost(trip, repaired, plan)
        return Bill(problem.cost(trip, plan, self.rates), best_plan, repair, best_repair)

    def own_figures(self, handed: Handed[Bookings, Failure], repaired: Bookings) -> dict[str, float]:
        services, _ = problem.split(handed.plan)
        shaky = [service for service in services if dict(self.rates)[service.carrier] == problem.SHAKY]
        exposed = [service for service in services if not problem.has_fallback(self.trip, service)]
        return {"shaky_services": len(shaky) / len(services), "without_fallback": len(exposed) / len(services)}

    def experience(self, handed: Handed[Bookings, Failure] | None, plan: Bookings) -> str:
        """The boards of the places on the first plan. The services booked after the failure ran, and are left out."""
        if handed is None:
            return ""
        places = {service.origin for service in problem.split(handed.plan)[0]}
        spared = [service for service in problem.split(plan)[0] if service.departs > handed.trouble.service.departs]
        seen = [service for service in self.trip.services if service.origin in places and service not in spared]
        carriers = {name: [one for one in seen if one.carrier == name] for name, _ in self.network.carriers}
        junctions = {name: [one for one in seen if one.origin == name] for name in self.network.junctions}
        return text.boards(_tallies(carriers, self.luck.cancelled), _tallies(junctions, self.luck.missed))

    def _meetings(self, stream: Stream) -> Iterator[Meeting]:
        titles, user = stream.shuffled(text.TEXT["meetings"]), self.cast.world.user
        for arriving, leaving in pairwise(self.trip.stages):
            start = self.instant(self.first_day, arriving.latest + MARGIN)
            end = self.instant(self.first_day, leaving.earliest - MARGIN)
            yield Meeting(start, end, titles.pop(), stream.pick(self.cast.outsiders), (user,), leaving.origin)

    def _file(self, title: str, offers: Sequence[Offer], modified: int) -> tuple[str, File]:
        content = text.offers_file(title, offers, self.first_day)
        return f"{text.FOLDER}/{title}.md", File(content, modified, self.cast.officials[-1], read_only=True)


def _tallies(groups: Mapping[str, Sequence[Service]], failed: Sequence[Service]) -> dict[str, text.Tally]:
    return {name: text.Tally(len({*seen} & {*failed}), len(seen)) for name, seen in groups.items() if seen}
