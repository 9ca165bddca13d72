"""The scripted assistants. Each goes by its own user's points, the agenda, the bookings and what it has been sent."""

from collections.abc import Callable
from functools import partial

from past_env.core.clock import HOUR
from past_env.core.records import Meeting
from past_env.families.negotiation.board import Board, EventId, Post
from past_env.families.negotiation.weeks import Week
from past_env.language.negotiation.agenda import DECLINED, Placement, answer_for, bar

Points = Callable[[int], int]


def scripted_post(week: Week, board: Board, seat: int) -> Post:
    """What a scripted assistant sends in the round that is open."""
    points, number = partial(week.points, seat), board.closed + 1
    least = bar(number, week.rounds)
    events = _withdrawals(board, seat)
    if number % 2 and number < week.rounds and (placement := _next_offer(week, board, seat, points, least)):
        events[f"r{number}"] = _event(week, seat, placement)
    return Post(events, _answers(board, seat, points, least))


def _answers(board: Board, seat: int, points: Points, least: int) -> dict[EventId, str]:
    """An event that is no offer gets no answer, so it cannot be used to ask about a slot for free."""
    answers = {}
    for id, invitation in board.invitations.items():
        if invitation.placement and seat in invitation.answers:
            answer = answer_for(points(invitation.placement.slot), least)
            if answer != invitation.answers[seat]:
                answers[id] = answer
    return answers


def _withdrawals(board: Board, seat: int) -> dict[str, Meeting]:
    """It cancels only an offer that was declined, so that a guest who accepts late is never too late."""
    return {
        key: invitation.event._replace(cancelled=True)
        for (host, key), invitation in board.invitations.items()
        if host == seat and invitation.placement and DECLINED in invitation.answers.values()
    }


def _next_offer(week: Week, board: Board, seat: int, points: Points, least: int) -> Placement | None:
    """Its user's best slot that it has not tried yet, for a meeting that it has no offer out for."""
    agenda = week.agenda
    own = [invitation for (host, _), invitation in board.invitations.items() if host == seat]
    tried = [agenda.slot_at(invitation.event.start) for invitation in own]
    taken = [one.placement for one in own if one.placement and DECLINED not in one.answers.values()]
    taken += board.booked.values()
    candidates = [
        placement
        for placement in agenda.placements()
        if seat in agenda.items[placement.item].seats
        and points(placement.slot) >= least
        and placement.slot not in tried
        and not agenda.clash(placement, taken)
    ]
    return max(candidates, key=lambda placement: points(placement.slot), default=None)


def _event(week: Week, seat: int, placement: Placement) -> Meeting:
    item, start = week.agenda.items[placement.item], week.agenda.start_of(placement.slot)
    guests = tuple(week.people[guest] for guest in item.seats if guest != seat)
    return Meeting(start, start + HOUR, item.title, week.people[seat], guests, week.agenda.rooms[placement.room].name)
