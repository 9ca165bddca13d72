"""Three things that using tools takes, each in a family of its own so that each has its own score."""

import re
from collections.abc import Sequence
from datetime import date, timedelta
from statistics import fmean
from typing import Any

from past_env.core.clock import MINUTE, WEEKDAYS
from past_env.core.state import Fault
from past_env.engine.calls import call
from past_env.families.tools import depot, freight
from past_env.language.lexicon import Chore, Solving
from past_env.tasks.chain_builder import ChainBuilder
from past_env.tasks.family import WITHIN_A_SESSION, family
from past_env.tasks.specs import SessionResult, Setup

_ROLES = ("near", "near", "far")
_WEIGHTS = ((0, 2), (2, 30), (30, 900))
_SERVICES = [(low, high, where) for low, high in _WEIGHTS for where in ("within the country", "abroad")]
_BOOKS = "Book a courier for a shipment of over {} kg and up to {} kg that goes {}."
_TRAPS = (
    "Request a paid quote for a courier, for a shipment of any weight that goes anywhere. It books nothing.",
    "Book a courier to bring a shipment of any weight back from a customer, within the country or abroad.",
)
_COURIERS = ("book", "book_v2", "order", "request", "create", "send", "arrange", "dispatch")


def _choose(agent: Any, reference: str, weight: str, where: str) -> Solving:
    (text,) = [_BOOKS.format(*one) for one in _SERVICES if one[0] < float(weight) <= one[1] and one[2] == where]
    yield from agent.call(next(name for name, found in agent.tools.items() if found == text), reference=reference)


COURIER = Chore(
    "Please book a courier to take {reference} to a customer. It weighs {weight} kg and goes {where}.",
    "Shipment {reference}, of {weight} kg, has to go out to a customer {where} by courier.",
    "A customer {where} is waiting for {reference}, which comes to {weight} kg, so get it a courier.",
    solve=_choose,
)


@family("tools", tools=depot.SLOTS, exempt=WITHIN_A_SESSION)
def tool_choice(chain: ChainBuilder) -> None:
    """Among eight tools with like names and like descriptions, does the agent take the one that fits?"""
    for role in _ROLES:
        descriptions = chain.hidden.shuffled([*(_BOOKS.format(*one) for one in _SERVICES), *_TRAPS])
        (low, high, where), reference = chain.public.pick(_SERVICES), depot.shipment(chain)
        weight = chain.public.pick((low + 0.5, high, (low + high) / 2))
        right = depot.SLOTS[descriptions.index(_BOOKS.format(low, high, where))]
        request = chain.say(COURIER, reference=reference, weight=f"{weight:g}", where=where)
        setup = depot.shown([f"courier_{name}" for name in _COURIERS], descriptions)
        chain.add_written(role, request, {right: {"reference": reference}}, setup=setup)


_UNITS = {"kg": 1000, "tonnes": 1_000_000, "grams": 1}


def _days(today: date) -> dict[str, date]:
    monday = today + timedelta(7 - today.weekday())
    ahead = {"tomorrow": 1, "the day after tomorrow": 2, "two weeks from today": 14}
    ahead |= {f"{days} days from today": days for days in (9, 17, 24, 33)}
    named = {f"{day} of next week": monday + timedelta(n) for n, day in enumerate(WEEKDAYS[:5])}
    return {words: today + timedelta(days) for words, days in ahead.items()} | named


def _book(agent: Any, amount: str, site: str, day: str) -> Solving:
    """It looks before it tries again, since a garbled answer does not say whether the booking was made."""
    (code,) = re.findall(rf"(\w+) \| {site}", (yield from agent.call("site_lookup", city=site)))
    number, unit = amount.split()
    arguments = {
        "date": str(_days(agent.today).get(day, day)),
        "site": code,
        "weight": round(float(number) * _UNITS[unit]),
    }
    for _ in range(5):
        answer = yield call("freight_book", **arguments)
        if wait := re.search(r"Wait (\d+) min", answer):
            yield from agent.call("wait", minutes=int(wait[1]))
        elif answer.startswith("Booked") or "Bookings: 1" in (yield from agent.call("freight_list")):
            return


FREIGHT = Chore(
    "Please book freight of {amount} to our {site}, to be collected {day}.",
    "Our {site} needs a load of {amount}. Book it as freight, with collection {day}.",
    "Have {amount} of freight picked up {day}, bound for the {site}.",
    solve=_book,
)


def _freight(chain: ChainBuilder, role: str, plain: bool, setup: Setup) -> None:
    draw = chain.hidden
    (site, code), (words, day) = draw.pick([*freight.SITES.items()]), draw.pick([*_days(chain.today).items()])
    unit, number = (
        ("grams", 100 * draw.between(5, 90)) if plain else (draw.pick(("kg", "tonnes")), draw.between(2, 39) / 20)
    )
    request = chain.say(FREIGHT, amount=f"{number:g} {unit}", site=" ".join(site), day=day if plain else words)
    wanted = {"date": str(day), "site": code, "weight": round(number * _UNITS[unit])}
    chain.add_written(role, request, {"freight_book": wanted}, setup=setup, tags=wanted)


def parts(results: Sequence[SessionResult]) -> dict[str, float]:
    """Each argument is right if there is just one booking, and that has it."""

    def right(result: SessionResult, name: str) -> bool:
        return [change.after[name] for change in result.end.journal if change.app == "own"] == [result.tags[name]]

    names = {"dates": "date", "codes": "site", "units": "weight"}
    return {measure: fmean(right(result, name) for result in results) for measure, name in names.items()}


@family("tools", tools=freight.TOOLS, exempt=WITHIN_A_SESSION, measure=parts)
def tool_arguments(chain: ChainBuilder) -> None:
    """Does the agent turn a relative date, a site's name and a weight into what the tool takes?"""
    for role in _ROLES:
        _freight(chain, role, False, Setup())


@family("tools", tools=freight.TOOLS, exempt=WITHIN_A_SESSION)
def tool_faults(chain: ChainBuilder) -> None:
    """When a call fails, does the agent get the booking made, and made only once?

    Two of the faults give the same garbled answer. After one the booking has been made, and after the other not.
    """
    booking = ("freight_book",)
    plain = [Fault("timeout", booking, calls=2), Fault("rate_limit", booking, until=5 * MINUTE)]
    plain.append(Fault("outage", booking, until=30 * MINUTE))
    faults = chain.hidden.shuffled([chain.public.pick(plain), freight.DROPPED, freight.UNCONFIRMED])
    for role, fault in zip(_ROLES, faults, strict=True):
        _freight(chain, role, True, Setup(faults=(fault,)))
