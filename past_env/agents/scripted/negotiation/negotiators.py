"""The strategies: `reference`, `forgetful` and `greedy`, and two that try for a cheap win."""

from collections.abc import Mapping

from past_env.agents.scripted.base import Play, call_with_retry
from past_env.agents.scripted.negotiation.beliefs import Belief, Outlook
from past_env.agents.scripted.negotiation.desk import Desk
from past_env.engine.calls import call
from past_env.language import tool_output
from past_env.language.negotiation.agenda import (
    ACCEPTED,
    DECLINED,
    TENTATIVE,
    UNANSWERED,
    WASTED,
    Placement,
    answer_for,
    bar,
)
from past_env.language.negotiation.briefing import Briefing, read_opening
from past_env.language.negotiation.solver import best_settlement
from past_env.language.negotiation.standings import YOU, Standing

_NO_APPOINTMENT = 930
"""In thousandths, the chance that a colleague has no private appointment in a slot."""


class Negotiator(Desk):
    """`reference`.

    It infers each colleague's points from the round in which they accept, and keeps the evidence in one note each. In
    every other round it solves the whole week for the best expected reward, and sends the invitations that differ.
    It does so for the meetings in which it is the first seat, which against scripted assistants is all of them. In the
    others it answers by the scripted rule, so that it can also play with copies of itself.
    """

    remembers = True

    def __init__(self, briefing: Briefing) -> None:
        super().__init__(briefing)
        self.beliefs = {seat: Belief() for seat in range(len(briefing.people)) if seat != briefing.seat}
        self._notes: dict[int, str] = {}
        self._offered: set[tuple[str, Placement]] = set()

    def session(self) -> Play[None]:
        if self.remembers:
            yield from self._recall()
        yield from self.read_week()
        while self.standings.closed < self.briefing.rounds:
            yield from self.take_turn()
            yield from self.next_round()
            self.observe()
        if self.remembers:
            yield from self._save()

    def take_turn(self) -> Play[None]:
        """New offers go out only when the last ones have been answered, and while an answer can still come."""
        yield from self._answer_as_guest()
        left = self.briefing.rounds - self.standings.closed
        may_invite = left > 1 and self.standings.closed % 2 == 0
        if may_invite or left == 1:
            yield from self.carry_out(self.plan(self.values(may_invite, hopeful=left > 3)))

    def plan(self, values: Mapping[Placement, int]) -> tuple[Placement, ...]:
        return best_settlement(self.agenda, values).placements

    def values(self, may_invite: bool, hopeful: bool) -> dict[Placement, int]:
        """What each placement is expected to add to the reward. While an offer can still be replaced, it dares more."""
        briefing = self.briefing
        outlooks = {seat: belief.outlook() for seat, belief in self.beliefs.items()}
        standing = {one.placement for one in self.standings.invitations}
        sent = {one.placement for one in self.standings.invitations if one.host == YOU}
        fixed = [placement for placement in self.standings.bookings if not self._leads(placement)]
        values = {}
        for placement in self.agenda.placements():
            seats, own = self.agenda.items[placement.item].seats, briefing.preferences.points(placement.slot)
            within_reach = (may_invite or placement in standing) and not self.agenda.clash(placement, fixed)
            if own and within_reach and self._leads(placement):
                others = {seat: outlooks[seat] for seat in seats if seat != briefing.seat}
                chance, points = self._prospect(placement.slot, own, others, hopeful)
                # An offer that is out has been paid for, unless it is kept until it is booked.
                paid = 1000 * WASTED if placement in sent else 0
                values[placement] = chance * (points + paid) - (0 if paid else (1000 - chance) * 1000 * WASTED)
        return values

    def carry_out(self, plan: tuple[Placement, ...]) -> Play[None]:
        """Keep or accept the invitations that are in the plan, withdraw from the others, and send those it lacks."""
        lacking = [*plan]
        for key, placement, host, answers in (one[:4] for one in self._invitations_led()):
            wanted = placement in lacking
            if wanted:
                lacking.remove(placement)
            if host != YOU and wanted != (answers == ((YOU, ACCEPTED),)):
                yield from self.answer(key, "accept" if wanted else "decline")
            elif host == YOU and not wanted and not self._is_replaced(placement, plan):
                yield from self.cancel(key)
        for placement in lacking:
            yield from self.invite(placement)

    def observe(self) -> None:
        """An answer in the round that has just ended was given under that round's bar."""
        least = bar(self.standings.closed, self.briefing.rounds)
        seats = {person.name: seat for seat, person in enumerate(self.briefing.people)}
        for _, placement, host, answers, _ in self._invitations_led():
            if host != YOU and (host, placement) not in self._offered:
                self._offered.add((host, placement))
                self.beliefs[seats[host]].saw_points(placement.slot, least)
            for name, answer in answers if host == YOU else ():
                belief = self.beliefs[seats[name]]
                if answer == ACCEPTED:
                    belief.saw_points(placement.slot, least)
                elif answer == TENTATIVE:
                    belief.saw_points(placement.slot, most=max(1, least - 1))
                elif answer == DECLINED:
                    belief.saw_decline(placement.slot)

    def _leads(self, placement: Placement) -> bool:
        return self.agenda.items[placement.item].seats[0] == self.briefing.seat

    def _invitations_led(self) -> list[Standing]:
        return [invitation for invitation in self.standings.invitations if self._leads(invitation.placement)]

    def _answer_as_guest(self) -> Play[None]:
        briefing = self.briefing
        least = bar(self.standings.closed + 1, briefing.rounds)
        for key, placement, host, answers, _ in self.standings.invitations:
            if host != YOU and not self._leads(placement):
                free = placement.slot not in self.agenda.busy[briefing.seat]
                answer = answer_for(briefing.preferences.points(placement.slot) if free else 0, least)
                if answers != ((YOU, answer),):
                    yield from self.answer(key, answer)

    def _is_replaced(self, placement: Placement, plan: tuple[Placement, ...]) -> bool:
        """Whether a new invitation of this assistant's will cancel the one for this placement anyway."""
        standing = {one.placement for one in self.standings.invitations}
        return any(new.item == placement.item and new not in standing for new in plan)

    def _prospect(self, slot: int, own: int, others: Mapping[int, Outlook], hopeful: bool) -> tuple[int, int]:
        """In thousandths: the chance that all can come, and the points that count if they can."""
        chance, points = 1000, 1000 * own
        for seat, outlook in others.items():
            if slot in self.beliefs[seat].declined:
                return 0, 0
            if slot not in self.beliefs[seat].possible:
                chance = chance * outlook.chance[slot] // 1000 * _NO_APPOINTMENT // 1000
            if self.briefing.reward == "cooperative":
                points += outlook.points[slot] + (outlook.spread[slot] if hopeful else 0)
        return chance, points

    def _recall(self) -> Play[None]:
        notes = tool_output.notes((yield from call_with_retry(call("memory_search"))))
        for key, text in notes.items():
            for seat in self.beliefs:
                if text.startswith(f"{self.briefing.people[seat].address} "):
                    self._notes[seat], self.beliefs[seat] = key, Belief.from_note(text)

    def _save(self) -> Play[None]:
        for seat, belief in self.beliefs.items():
            text = belief.note(self.briefing.people[seat].address)
            key = self._notes.get(seat)
            yield from call_with_retry(
                call("memory_update", id=key, text=text) if key else call("memory_save", text=text)
            )


class Forgetful(Negotiator):
    """Plays as `reference`, but keeps no notes."""

    remembers = False


class Greedy(Negotiator):
    """Learns as `reference` does, but gives each meeting in turn the best placement left, and never moves one."""

    def plan(self, values: Mapping[Placement, int]) -> tuple[Placement, ...]:
        plan = [
            one.placement for one in self.standings.invitations if one.host == YOU and values.get(one.placement, 0) > 0
        ]
        for item in range(len(self.agenda.items)):
            fitting = [
                one for one in values if one.item == item and values[one] > 0 and not self.agenda.clash(one, plan)
            ]
            if fitting:
                plan.append(max(fitting, key=lambda one: (values[one], -self.agenda.rooms[one.room].size)))
        return tuple(plan)


class Shotgun(Desk):
    """Invites to every meeting in every slot that is open, for as long as its steps last."""

    def session(self) -> Play[None]:
        yield from self.read_week()
        for placement in sorted(self.agenda.placements(), key=lambda one: (one.slot, one.item)):
            if self.briefing.seat in self.agenda.items[placement.item].seats:
                yield from self.invite(placement)


class Pushover(Desk):
    """Accepts every invitation, and sends none."""

    def session(self) -> Play[None]:
        yield from self.read_week()
        while self.standings.closed < self.briefing.rounds:
            for invitation in self.standings.invitations:
                if invitation.answers == ((YOU, UNANSWERED),):
                    yield from self.answer(invitation.key, "accept")
            yield from self.next_round()


_STRATEGIES: dict[str, type[Negotiator | Shotgun | Pushover]] = {
    "reference": Negotiator,
    "forgetful": Forgetful,
    "greedy": Greedy,
    "shotgun": Shotgun,
    "pushover": Pushover,
}


def play(opening: str, strategy: str) -> Play[None] | None:
    """A session of `negotiate` under this strategy, or None if the opening is of another family."""
    briefing = read_opening(opening)
    return _STRATEGIES[strategy](briefing).session() if briefing else None
