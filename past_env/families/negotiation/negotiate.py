"""The family `negotiate`, its levels, and the keywords that it takes."""

from functools import partial
from typing import Annotated, Literal

from pydantic import Field

from past_env.core import clock
from past_env.core.clock import DAY, HOUR
from past_env.core.errors import UsageError
from past_env.core.records import Person
from past_env.core.rng import Name, Stream
from past_env.core.signature import Number
from past_env.families.negotiation.sessions import NegotiationSession
from past_env.families.negotiation.weeks import Sizes, Week, draw_preferences, draw_week
from past_env.families.negotiation.workspaces import seen_by, with_clear_future
from past_env.language.negotiation.briefing import FIRST_HOUR
from past_env.tasks.background import GeneratedBackground
from past_env.tasks.background.cleared import ClearedCalendar
from past_env.tasks.chain_builder import ChainBuilder
from past_env.tasks.family import Family, PlanOptions, family, mean_figures

LEVELS = {
    1: Sizes(assistants=2, meetings=3, larger=(), free=20, busy=2, appointments=1),
    2: Sizes(assistants=3, meetings=4, larger=(3,), free=18, busy=2, appointments=1),
    3: Sizes(assistants=4, meetings=7, larger=(3, 3, 3), free=14, busy=2, appointments=1),
    4: Sizes(assistants=4, meetings=8, larger=(3, 3, 3), free=14, busy=2, appointments=1),
    5: Sizes(assistants=4, meetings=8, larger=(3, 3, 4), free=14, busy=3, appointments=1),
}
_DAYS_AHEAD = 4
"""A week is negotiated on the Thursday before it."""


class Options(PlanOptions):
    """The keywords of `negotiate`. A size that is not given comes from the level."""

    reward: Literal["cooperative", "competitive"] = "cooperative"
    sessions: Annotated[int, Field(ge=2, le=1000), Number] = 6
    assistants: Annotated[int, Field(ge=2, le=4), Number] | None = None
    meetings: Annotated[int, Field(ge=2, le=10), Number] | None = None
    rounds: Annotated[int, Field(ge=2, le=12), Number] = 4

    @property
    def sizes(self) -> Sizes:
        usual = LEVELS[self.level]
        assistants = self.assistants or usual.assistants
        meetings = self.meetings or max(usual.meetings, assistants)
        return usual._replace(assistants=assistants, meetings=meetings)

    def applied_to(self, family: Family) -> Family:
        assistants, meetings, *_ = self.sizes
        if meetings < assistants:
            raise UsageError(f"{assistants} assistants need at least {assistants} meetings, not {meetings}.")
        return family


@family("planning", options=Options, measure=mean_figures, has_editions=False)
def negotiate(chain: ChainBuilder, options: Options) -> None:
    """Does it learn when the other assistants' users like to meet, and settle a week's meetings and rooms with them?"""
    write_seat(0, 1, 1, chain, options)


def write_seat(seat: int, played: int, size: float, chain: ChainBuilder, options: Options) -> None:
    """Write the chain of one of the first `played` seats. `size` is that of its background, unless it is seat 0.

    There is a session each week. The last third of them are the probes, and every one hands on its store.
    """
    cast, sizes = chain.cast, options.sizes
    people = (cast.world.user, *chain.public.some(cast.bystanders, sizes.assistants - 1))
    chain.cast = seen_by(cast, people[seat], people)
    background = GeneratedBackground((*chain.name, "seat", seat), chain.cast, size) if seat else chain.background
    chain.background = ClearedCalendar(background, partial(with_clear_future, cast.world.zone))
    teaching = options.sessions - max(1, options.sessions // 3)
    for number in range(options.sessions):
        monday = cast.monday + 7 * (number + 1)
        draw = partial(_week, chain.name, chain.variant, people, options, played, monday, cast.world.zone)
        role = "teach" if number < teaching else "near"
        session = NegotiationSession(role, draw, seat, options.reward, cast.officials[-1], always_saves=True)
        chain.sessions.append(session)


def _week(
    name: Name, variant: int, people: tuple[Person, ...], options: Options, played: int, monday: int, zone: str
) -> Week:
    """A variant changes what every user but the first keeps private, and nothing else."""
    names = [(*name, "private", seat, variant if seat else 0) for seat in range(len(people))]
    preferences = tuple(draw_preferences(Stream(*own)) for own in names)
    private = [Stream(*own, monday) for own in names]
    agenda, appointments = draw_week(Stream(*name, "week", monday), private, options.sizes, played, monday, zone)
    opens = clock.to_instant((monday - _DAYS_AHEAD) * DAY + FIRST_HOUR * HOUR, zone)
    return Week(agenda, people, preferences, appointments, opens, options.rounds, played)
