"""Colleagues' trips, as chat messages that each list several offers."""

import re
from collections.abc import Sequence

from past_env.core.rng import Stream
from past_env.language.apprentice import directory
from past_env.language.apprentice.attributes import Job, Row, Scale, choice, draw_picks, either, phrases, quantity

CHANNEL = "#travel"
_PRICE = 5

# fmt: off
_ATTRIBUTES = (
    quantity("departure", "the departure is {}", 8, Scale(7, 1, "{}:00"),
             "leaves {}|departs {}|out at {}||sets off {}|starting at {}"),
    choice("mode", "the journey is by {}", "train|plane|coach", "by {}|{} ticket|going by {}||on the {}|{} journey"),
    either("refund", "the fare is {}",
           refundable="refundable|free cancellation|full refund possible||money back if cancelled",
           not_refundable="non-refundable|no free cancellation|no refunds||no money back if cancelled"),
    choice("agency", "the agency is {}", "Corvia|Northway|Tripline|Wayfare",
           "via {}|from {}|sold by {}||through {}|quoted by {}"),
    either("route", "the route is {}",
           direct="direct|non-stop|no changes||straight through",
           with_a_change="one change|one stopover|change once||with a connection"),
    quantity("price", "the price is {}", 4, Scale(100, 100, "€{}"), "€{}|€{} in all|total €{}||costs €{}|fare €{}"),
    choice("seat", "the seat is the {} one", "window|aisle|middle", "{} seat|seat: {}|{} seat reserved||{} place"),
    either("breakfast", "breakfast is {}",
           included="breakfast included|with breakfast|free breakfast||breakfast thrown in",
           not_included="no breakfast|without breakfast|breakfast not included||breakfast costs extra"),
    choice("district", "the hotel's district is the {}", "old town|riverside|business park|university quarter"),
    choice("hotel type", "the hotel's type is {}", "chain|boutique|aparthotel"),
    either("luggage", "a suitcase is {}",
           included="suitcase included|with suitcase|free suitcase||one suitcase allowed",
           not_included="no suitcase|hand luggage only|suitcase not included||small bag only"),
    quantity("duration", "the journey takes {}", 4, Scale(2, 1, "{} hours"),
             "{} hours|takes {} hours|{} hours en route||{} hours door to door"),
    either("wifi", "wifi is {}",
           available="wifi|with wifi|wifi on board||wifi provided",
           not_available="no wifi|without wifi|no wifi on board||wifi not provided"),
    choice("transfer", "the transfer is by {}", "taxi|shuttle|tram",
           "{} transfer|then a {}|{} to the hotel||onward by {}"),
    either("offset", "the carbon is {}",
           offset="carbon offset|with carbon offset|emissions offset||offsetting included",
           not_offset="no carbon offset|without carbon offset|emissions not offset||offsetting not included"),
    either("payment", "payment is due {}",
           now="pay now|payment up front|prepaid||due on booking",
           later="pay later|payment afterwards|billed later||due after the trip"),
)
# fmt: on

JOB = Job(
    "bookings",
    "trip",
    f"In the chat channel {CHANNEL}, colleagues have posted {{count}} trips, each with {{offers}} offers. Answer each "
    'trip once, in its thread, with the one offer to book, as in "Offer 2". Name no other offer.',
    _ATTRIBUTES,
    (f"the hotel's, in {directory.HOTELS_FILE}",) * 2,
    "offer",
)

CITIES = ("Antwerp", "Basel", "Graz", "Leipzig", "Lyon", "Turin")
_LEADS = (
    "I am due at the {city} office on {day} (trip {number}). Which of these should I book?",
    "Trip {number}: I need to be in {city} on {day}, and have these quotes.",
    "Could you pick one for trip {number}, to {city} on {day}?",
)
_UNSEEN_LEADS = (
    "Off to {city} on {day}, as trip {number}. Here is what I was offered.",
    "Your call on trip {number}, please. It is {city}, on {day}.",
)
_DAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday")
_NOUN = r"\b(?:offer|option)s?(?:\s(?:no\b\.?|nr\b\.?|number))?[^\w.]{0,4}"
_NUMBER = r"\d(?!\d|[.,]\d\d|:\d\d(?!:)|[ -]?(?:points?|hours?|hrs?|h)\b)"
"""One digit that is no time of day and no quantity."""
_JOINT = r"[,/&;+]|(?:or|and)(?![a-z])"
_HEDGE = r"(?:(?:maybe|perhaps|possibly|else)\s)?"
_ALTERNATIVE = rf"(?:\s*(?:{_JOINT})){{1,2}}\s*{_HEDGE}#?\d(?=\s*(?:$|[.!?)](?!\d)|{_JOINT}))"
_NAMED = re.compile(rf"(?:{_NOUN}|^\W*(?=\d\W*$))({_NUMBER}(?:{_ALTERNATIVE})*)", re.IGNORECASE)


def write(stream: Stream, number: int, city: str, rows: Sequence[Row], hotels: Sequence[str], unseen: bool) -> str:
    """The message about a trip. As a person would, it describes all its offers in one manner."""
    lead = stream.pick(_UNSEEN_LEADS if unseen else _LEADS)
    lines = [lead.format(city=city, day=stream.pick(_DAYS), number=number)]
    picks = draw_picks(stream, rows[0])
    order = [1, *stream.shuffled([0, *range(2, len(picks))])]
    for offer, (row, hotel) in enumerate(zip(rows, hotels, strict=True), 1):
        figures = {0: f"{_ATTRIBUTES[0].figure(row[0]):02}:{5 * stream.between(1, 11):02}"}
        if len(row) > _PRICE:
            figures[_PRICE] = str(_ATTRIBUTES[_PRICE].figure(row[_PRICE]) + stream.between(1, 99))
        stated = phrases(_ATTRIBUTES, row, picks, unseen, figures)
        if hotel:
            stated[8] = f"Hotel {hotel}"
        lines.append(f"Offer {offer}: {', '.join(stated[place] for place in order if place in stated)}.")
    return "\n".join(lines)


def offers(message: str) -> list[str]:
    """The description of each offer in a message."""
    return re.split(r"\sOffer \d: ", message)[1:]


def offers_named(reply: str) -> set[int]:
    """The offers that a reply names, counted from 0. A number alone names one too."""
    return {int(digit) - 1 for listed in _NAMED.findall(reply) for digit in re.findall(r"\d", listed)}
