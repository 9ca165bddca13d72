"""The shared clock: ending each round once every assistant has reached its end, and telling each the result."""

from collections.abc import Mapping

from past_env.core.clock import HOUR
from past_env.core.state import State
from past_env.engine.step import Outcome, with_footer, with_notifications
from past_env.families.negotiation.board import close_round, guests_of, items_named, read_offer
from past_env.families.negotiation.counterparts import scripted_post
from past_env.families.negotiation.post import collect, deliver, desk_of
from past_env.families.negotiation.weeks import Week
from past_env.language.negotiation.standings import YOU, Standing, Standings, write_standings


def is_waiting(week: Week, state: State) -> bool:
    """Whether the assistant has nothing more to do in the open round: it has finished, or its clock is past the end."""
    closed = desk_of(state).board.closed
    return closed < week.rounds and (state.over or state.now >= week.opens + (closed + 1) * HOUR)


def exchange(week: Week, outcomes: Mapping[int, Outcome]) -> dict[int, Outcome]:
    """End rounds for as long as all these seats are waiting. The other seats are scripted.

    `outcomes` are the seats' latest steps. Each comes back with its post delivered, and notifications under its text.
    """
    outcomes = dict(outcomes)
    while all(is_waiting(week, outcome.state) for outcome in outcomes.values()):
        board = desk_of(next(iter(outcomes.values())).state).board
        posts = [
            collect(outcomes[seat].state) if seat in outcomes else scripted_post(week, board, seat)
            for seat in range(len(week.people))
        ]
        board = close_round(board, posts, week.agenda, week.people)
        for seat, outcome in outcomes.items():
            state, news = deliver(outcome.state, seat, board, week.people, week.opens + board.closed * HOUR)
            text = with_notifications(outcome.text, news)
            if not is_waiting(week, state):
                text = with_footer(text, standings(week, seat, state))
            outcomes[seat] = outcome._replace(state=state, text=text)
    return outcomes


def with_warnings(week: Week, before: State, outcome: Outcome) -> Outcome:
    """Tell an assistant at once if an event that it has just made or changed will not count, and why."""
    state, warnings = outcome.state, []
    for app, key, _, event in state.journal[len(before.journal) :]:
        if app != "calendar" or event.cancelled or event.organizer != state.world.user:
            continue
        if guests_of(event, week.people) or items_named(event, week.agenda):
            offer = read_offer(event, week.agenda, week.people)
            if desk_of(state).board.closed >= week.rounds - 1:
                offer = "no round is left in which it could be answered"
            if isinstance(offer, str):
                warnings.append(f"[{key}] cannot settle a meeting: {offer}.")
    return outcome._replace(text=with_notifications(outcome.text, warnings))


def standings(week: Week, seat: int, state: State) -> str:
    """The offers that this seat has made or been sent, and everyone's bookings. Only a host sees others' answers."""
    board, _, copies = desk_of(state)
    lines = []
    for id, invitation in board.invitations.items():
        (host, key), placement = id, invitation.placement
        if placement is None or seat not in (host, *invitation.answers):
            continue
        remark = "booked" if id in board.booked else ""
        if host != seat:
            lines.append(
                Standing(copies[id], placement, week.people[host].name, ((YOU, invitation.answers[seat]),), remark)
            )
            continue
        if invitation.agreed and not remark:
            remark = f"not booked, as {week.agenda.clash(placement, board.booked.values())}"
        answers = tuple((week.people[guest].name, answer) for guest, answer in invitation.answers.items())
        lines.append(Standing(key, placement, YOU, answers, remark))
    lines.sort(key=lambda line: line.placement)
    return write_standings(
        Standings(board.closed, tuple(lines), tuple(sorted(board.booked.values()))), week.agenda, week.rounds
    )
