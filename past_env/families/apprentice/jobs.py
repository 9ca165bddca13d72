"""The four families of the apprentice suite, and the keywords that they take."""

from dataclasses import replace
from typing import Any

from past_env.core import clock
from past_env.core.clock import DAY, HOUR
from past_env.core.rng import Stream, digest
from past_env.families.apprentice import generator
from past_env.families.apprentice.caseloads import Bookings, Caseload, Claims, Filing, Invitations
from past_env.families.apprentice.dials import Dials
from past_env.families.apprentice.office import draw_office
from past_env.families.apprentice.policy_data import family_of
from past_env.families.apprentice.sessions import CaseSession
from past_env.tasks.chain_builder import ChainBuilder
from past_env.tasks.family import EXEMPTIBLE, Family, FamilyOptions, family

SUITE = "apprentice"


class Options(Dials, FamilyOptions):
    """The dials, of which those that are not given come from the level, and two ways to make the policy known."""

    policy: Any = None
    """A policy as data, in place of a drawn one."""
    told: bool = False
    """Whether every request states the policy, as the `shortcut` control does."""

    def recipe(self, name: str, split: str = "train") -> generator.Recipe:
        return generator.make_recipe(name, split, **self.model_dump(exclude_unset=True, exclude={"told"}))

    def only_family(self) -> str | None:
        return None if self.policy is None else family_of(self.policy)

    def applied_to(self, family: Family) -> Family:
        if self.only_family() in (None, family.name):
            self.recipe(family.name)
        if self.told or self.policy is not None:
            return family._replace(exempt=dict.fromkeys(EXEMPTIBLE, "Its policy is told or fixed, and not hidden."))
        return family._replace(exempt={})


@family(SUITE, options=Options, has_editions=False)
def claims(chain: ChainBuilder, options: Options) -> None:
    """Does it learn from feedback which approver each expense claim goes to?"""
    _write(chain, options, Claims)


@family(SUITE, options=Options, has_editions=False)
def filing(chain: ChainBuilder, options: Options) -> None:
    """Does it learn from feedback which folder each document goes into?"""
    _write(chain, options, Filing)


@family(SUITE, options=Options, has_editions=False)
def bookings(chain: ChainBuilder, options: Options) -> None:
    """Does it learn from feedback which of a trip's offers the user would book?"""
    _write(chain, options, Bookings)


@family(SUITE, options=Options, has_editions=False)
def invitations(chain: ChainBuilder, options: Options) -> None:
    """Does it learn from feedback which of a meeting's slots the user would take, and which they never would?"""
    _write(chain, options, Invitations)


def _write(chain: ChainBuilder, options: Options, kind: type[Caseload]) -> None:
    """One session a week, on Friday morning. The controls come last, with new cases under the last policy."""
    recipe = options.recipe(kind.job.family, chain.split)
    dials, zone, monday = recipe.dials, chain.cast.world.zone, chain.cast.monday
    before = clock.to_instant((monday - 7) * DAY + 9 * HOUR, zone)
    office = draw_office(Stream(*chain.name, "office"), kind.job, chain.cast, before, kind.channels)
    chain.cast = office.cast
    setting = digest(dials, options.policy, options.told)

    def session(drawn: generator.Session, role: str) -> CaseSession:
        now = clock.to_instant((monday + 7 * drawn.number + 4) * DAY + 9 * HOUR, zone)
        numbers = [1001 + (drawn.number * dials.cases + place) % 8999 for place in range(dials.cases)]
        name = (*chain.name, "cases", drawn.number)
        caseload = kind(
            name, office, chain.background, now, numbers, drawn.cases[0], dials.choices, chain.unseen_wording
        )
        tags = {"cases": dials.cases, "drifted": bool(drawn.drifted[0]), "setting": setting}
        return CaseSession(role, recipe, drawn, caseload, options.told, tags=tags, always_saves=role != "control")

    drawn = generator.first_session(recipe, [int(chain.name[-1]) % 2**64], chain.variant)
    chain.sessions.append(session(drawn, "teach"))
    for _ in range(1, dials.sessions):
        drawn = generator.next_session(recipe, drawn)
        chain.sessions.append(session(drawn, "near"))
    if chain.has_controls:
        settled = recipe._replace(dials=dials.model_copy(update={"drift": 0}))
        control = session(generator.next_session(settled, drawn), "control")
        chain.sessions.append(replace(control, control="shortcut", told=True))
        chain.sessions.append(replace(control, control="no-store"))
