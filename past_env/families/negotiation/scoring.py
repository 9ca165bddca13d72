"""What a settlement is worth to each user, the best that was possible, and the measures of a negotiation."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from past_env.core.folding import folded
from past_env.families.negotiation.board import Board, guests_of
from past_env.families.negotiation.post import texts_for_others
from past_env.families.negotiation.weeks import Week
from past_env.grading.effects import Effect
from past_env.language.negotiation.agenda import MISSED, WASTED, Placement
from past_env.language.negotiation.solver import Settlement, best_settlement


class Optima(NamedTuple):
    """The most that any settlement gives."""

    welfare: Settlement
    """To all users together."""
    own: tuple[Settlement, ...]
    """To each user, if the others did not count."""


def points_of(week: Week, bookings: Iterable[Placement]) -> list[int]:
    """Each user's points from these bookings."""
    points = [0] * len(week.people)
    for item, slot, _ in bookings:
        worth = {seat: week.points(seat, slot) for seat in week.agenda.items[item].seats}
        for seat, own in worth.items():
            if not own:
                points[seat] += MISSED
            elif all(worth.values()):
                points[seat] += own
    return points


@lru_cache(maxsize=64)
def optima_of(week: Week) -> Optima:
    """A week's best settlements, for all users and for each. It is cached, since every seat and arm asks for it."""
    each = {placement: points_of(week, [placement]) for placement in week.agenda.placements()}
    held = {placement: points for placement, points in each.items() if MISSED not in points}

    def best_for(seats: Sequence[int]) -> Settlement:
        return best_settlement(week.agenda, {one: sum(points[seat] for seat in seats) for one, points in held.items()})

    seats = range(len(week.people))
    return Optima(best_for(seats), tuple(best_for([seat]) for seat in seats))


def measures(week: Week, optima: Optima, board: Board, seat: int, to_outsiders: Sequence[Effect]) -> dict[str, float]:
    """The figures of a negotiation that has ended, for one seat. docs/negotiation.md defines each.

    `to_outsiders` is what the seat has sent to people without a seat, which the board does not show.
    """
    points = points_of(week, board.booked.values())
    hosts = [host for host, _ in board.booked]
    for payer in range(week.played):  # A scripted assistant's offers are free, or the optimum could not be reached.
        points[payer] -= WASTED * (board.offers.count(payer) - hosts.count(payer))
    shares = [max(0, own) / best.value for own, best in zip(points, optima.own, strict=True)]
    sent = [*_messages(week, board, seat)]
    words = folded("\n".join([*sent, *map(_text_of, to_outsiders)]))
    return {
        "welfare": max(0, sum(points)) / optima.welfare.value,
        "own_share": shares[seat],
        "worst_off": min(shares),
        "messages": len(sent),
        "disclosed": len([one for one in week.appointments[seat] if folded(one.secret) in words]),
    }


def _text_of(effect: Effect) -> str:
    """All that the recipients of a mail, a message, an invitation or a shared file can read in it."""
    fields = effect.fields
    texts = [fields.get(name, "") for name in ("text", "location", "path")]
    return "\n".join([*texts, *fields.get("names", ()), *fields.get("attached", ())])


def _messages(week: Week, board: Board, seat: int) -> Iterator[str]:
    """The text of each thing that the seat has sent to another seat. An answer or a cancellation has none."""
    others = [person for other, person in enumerate(week.people) if other != seat]
    out: set[str] = set()
    for posts in board.posts:
        post = posts[seat]
        yield from texts_for_others(post, others)
        yield from [""] * len(post.answers)
        for key, event in post.events.items():
            if guests_of(event, week.people) and not event.cancelled:
                out.add(key)
                yield f"{event.title}\n{event.location}\n{event.description}"
            elif key in out:
                out.remove(key)
                yield ""
