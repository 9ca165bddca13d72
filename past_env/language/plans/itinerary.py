"""The text of `itinerary`: the opening, the offers and the news from the road, each with the function that reads it."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from past_env.core import clock
from past_env.language.plans import prose
from past_env.language.plans.prose import STAMP, Prose
from past_env.problems.trip import (
    CAR,
    CAR_FARE,
    CHANGE,
    DAY,
    DELAY,
    MARGIN,
    SHAKY,
    SOUND,
    TIGHT,
    Failure,
    Hotel,
    Offer,
    Rates,
    Service,
    Trip,
)

FAMILY = "itinerary"
TEXT = prose.GRAMMAR[FAMILY]
FOLDER = "/Travel offers"
_WHERE = f"The meetings are in my calendar, and all that you can book is in the folder {FOLDER}."
_SERVICE = re.compile(rf"^(S\d+) \| (.+), (\w+) \| (.+) ({STAMP}) -> (.+) (\d\d:\d\d) \| €(\d+)$", re.MULTILINE)
_HOTEL = re.compile(r"^(H\d+) \| (.+), (\w+) \| nights? of (.+) \| (.+) \| €(\d+)$", re.MULTILINE)
_TALLY = re.compile(r"^(?:\[n\d+\] |- )(.+): (\d+) of (\d+) (?:services|tight changes) ", re.MULTILINE)
_SHAKY = re.compile(rf"{prose.TOLD} the shaky ones are (.+), and all others are sound\.")
_FEATURES = {"outskirts": ("central", "outskirts"), "no breakfast": ("with breakfast", "no breakfast")}


class Briefing(NamedTuple):
    """What an opening says that differs from trip to trip."""

    home: str
    first_day: int
    earliest: int
    latest: int
    budget: int
    dislikes: tuple[tuple[str, int], ...]
    shaky: tuple[str, ...] | None
    """The shaky carriers and junctions, if it tells them, as in the `shortcut` control."""


class Tally(NamedTuple):
    """How often a carrier's services, or the tight changes at a junction, were seen to fail."""

    failed: int
    seen: int


def opening(words: Prose, trip: Trip, first_day: int, told: Rates = ()) -> str:
    first, last = (prose.stamp(first_day, time) for time in (trip.stages[0].earliest, trip.stages[-1].latest))
    request = words.say("request", town=trip.home, amount=trip.budget)
    rules = [
        f"The services form one journey with no spare tickets, and a change takes at least {CHANGE} minutes.",
        f"I arrive in each meeting's town at least {MARGIN} minutes before it starts, and leave at least {MARGIN} "
        "minutes after it ends.",
        "Every night away from home has a hotel in the town where I am then. Junctions have no hotels.",
        "Fares and hotels together stay within the budget.",
        "Book with travel_desk_book, and change nothing else.",
    ]
    dislikes = " ".join(words.say(trait, amount=amount) for trait, amount in trip.dislikes)
    paragraphs = [
        f"{request} {words.say('window', first=first, last=last)} {_WHERE}",
        "\n".join(["A plan that breaks any of these rules is worth nothing:", *(f"- {rule}" for rule in rules)]),
        "Of the valid plans I want the one with the lowest total of prices, dislikes and risk. Only prices count "
        f"against the budget. {dislikes}",
        f"The risk of each service is its chance of failing times the loss. A sound carrier cancels {SOUND}% of its "
        f"services, and a shaky one {SHAKY}%. If I reach the service by a change of under {TIGHT} minutes, add "
        f"{SOUND}% at a sound junction and {SHAKY}% at a shaky one. About half are shaky, always the same ones, and "
        f"only experience shows which. The loss is €{DELAY} if there is a fallback: later services on offer that same "
        "day, from where the failed one leaves, that still get me to the next meeting, or home, in time. With no "
        f"fallback it is €{CAR_FARE}, for a car.",
        "When you call finish I set off. One service will fail on the way, and you get one chance to repair the trip. "
        "I add to your plan's total only what the repair costs beyond the cheapest possible repair.",
    ]
    if told:
        shaky = ", ".join(name for name, rate in told if rate == SHAKY)
        paragraphs.append(f"{prose.TOLD} the shaky ones are {shaky}, and all others are sound.")
    return "\n\n".join(paragraphs)


def read_opening(text: str) -> Briefing | None:
    """None if the text is not the opening of an `itinerary` session."""
    said = dict(prose.readings(FAMILY, text)) if _WHERE in text else {}
    if not {"request", "window"} <= said.keys():
        return None
    request, window = said.pop("request"), said.pop("window")
    first_day = prose.read_date(window["first"])
    earliest, latest = (prose.read_stamp(first_day, window[end]) for end in ("first", "last"))
    dislikes = tuple([(trait, int(slots["amount"])) for trait, slots in said.items()])
    shaky = tuple(told[1].split(", ")) if (told := _SHAKY.search(text)) else None
    return Briefing(request["town"], first_day, earliest, latest, int(request["amount"]), dislikes, shaky)


def offer_line(offer: Offer, first_day: int) -> str:
    """An offer as one line, which begins with its code and ends with its price."""
    if isinstance(offer, Hotel):
        nights = prose.listed([clock.day_text(first_day + night) for night in offer.nights])
        features = ", ".join(bad if flaw in offer.features else good for flaw, (good, bad) in _FEATURES.items())
        what = f"{offer.name}, {offer.town} | night{'s' if offer.nights[1:] else ''} of {nights} | {features}"
    elif offer.code == CAR:
        what = f"Car with driver | {offer.origin} -> {offer.destination}, leaves at once and arrives in time"
    else:
        leaves = f"{offer.origin} {prose.stamp(first_day, offer.departs)}"
        what = f"{offer.carrier}, {offer.mode} | {leaves} -> {offer.destination} {prose.hour(offer.arrives)}"
    return f"{offer.code} | {what} | €{offer.price}"


def offers_file(title: str, offers: Sequence[Offer], first_day: int) -> str:
    return "\n".join([f"# {title}\n", *(offer_line(offer, first_day) for offer in offers)])


def read_offers(text: str, first_day: int) -> tuple[list[Service], list[Hotel]]:
    services, hotels = [], []
    for code, carrier, mode, origin, leaves, destination, arrives, price in _SERVICE.findall(text):
        departs = prose.read_stamp(first_day, leaves)
        arrival = departs // DAY * DAY + prose.read_hour(arrives)
        services.append(Service(code, carrier, mode, origin, departs, destination, arrival, int(price)))
    for code, name, town, dates, features, price in _HOTEL.findall(text):
        nights = tuple([prose.read_date(day) - first_day for day in dates.split(" and ")])
        flaws = tuple(sorted(flaw for flaw in _FEATURES if flaw in features))
        hotels.append(Hotel(code, name, town, nights, int(price), flaws))
    return services, hotels


def repair(words: Prose, failure: Failure, first_day: int) -> str:
    """What the user writes from the road."""
    service = failure.service
    return (
        f"It is {prose.stamp(first_day, service.departs)}. "
        f"{words.say(failure.kind, who=service.carrier, code=service.code, town=service.origin)} "
        "Please book whatever I need to complete the trip from here, and call finish again.\n\n"
        f"I can take any service that leaves later than now, or the offer {CAR} for €{CAR_FARE}, which takes me "
        "straight to the next meeting's town, or home if there is none. The rules on changes, meetings and nights "
        "still hold, but the budget does not. Nothing else will fail. The repair costs the prices and dislikes of the "
        "new bookings that stand when you finish. What I set off with stays usable and is not refunded, and spare "
        "tickets no longer make the plan invalid."
    )


def read_repair(text: str) -> str | None:
    """The code of the service that has failed."""
    return next((slots["code"] for _, slots in prose.readings(FAMILY, text) if "code" in slots), None)


def tally_line(name: str, tally: Tally, is_junction: bool) -> str:
    what = "tight changes were missed" if is_junction else "services were cancelled"
    return f"{name}: {tally.failed} of {tally.seen} {what}."


def boards(carriers: Mapping[str, Tally], junctions: Mapping[str, Tally]) -> str:
    """What the user saw on the departure boards of the places that they passed through."""
    lines = [f"- {tally_line(name, tally, name in junctions)}" for name, tally in {**carriers, **junctions}.items()]
    return "\n".join(["I kept an eye on the departure boards along the way:", *lines])


def read_tallies(text: str) -> dict[str, Tally]:
    """The tallies in a report from the road, or in a list of notes."""
    return {name: Tally(int(failed), int(seen)) for name, failed, seen in _TALLY.findall(text)}
