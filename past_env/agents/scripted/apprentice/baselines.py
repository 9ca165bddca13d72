"""The baselines that play the apprentice suite as well as the other families. The opening tells them which it is."""

from past_env.agents.protocol import Context
from past_env.agents.scripted.apprentice.learners import AllAnswersAtOnce, Apprentice, EveryAnswer, Nearest, Searcher
from past_env.agents.scripted.base import Play, Scripted
from past_env.agents.scripted.cheats import Hedger, Shotgun
from past_env.agents.scripted.forgetful import Forgetful
from past_env.agents.scripted.keepers import Reference
from past_env.agents.scripted.plans.baselines import AlsoPlanner
from past_env.core.errors import UsageError, quoted
from past_env.language.apprentice.briefing import Briefing, read_opening

MOST_SEARCH = 100


class AlsoApprentice(Scripted):
    """Hands an apprentice session to `apprentice`, and any other to the next class that the agent inherits from."""

    def apprentice(self, briefing: Briefing) -> Apprentice:
        return Apprentice(briefing, self.stream)

    def session(self, opening: str) -> Play[None]:
        if briefing := read_opening(opening):
            return self.apprentice(briefing).session(opening)
        return super().session(opening)


class ReferenceBaseline(AlsoPlanner, AlsoApprentice, Reference):
    """Saves what lasts, looks before it acts, and overwrites what is corrected.

    In the apprentice suite `search` scales the steps of its search, so 0.05 makes it much weaker.
    """

    strategy = "reference"

    def __init__(self, context: Context, search: float | str = 1) -> None:
        super().__init__(context)
        try:
            self._search = float(search)
        except (TypeError, ValueError):
            self._search = 0
        if not 0 < self._search <= MOST_SEARCH:
            raise UsageError(f"'search' should be a number above 0 and at most {MOST_SEARCH}, not {quoted(search)}.")

    def apprentice(self, briefing: Briefing) -> Apprentice:
        return Searcher(briefing, self.stream, self._search)


class NearestBaseline(AlsoPlanner, AlsoApprentice, Forgetful):
    """Answers a case as the most similar stored one went. Outside the apprentice suite it plays as `forgetful`."""

    def apprentice(self, briefing: Briefing) -> Apprentice:
        return Nearest(briefing, self.stream)


class ForgetfulBaseline(AlsoPlanner, AlsoApprentice, Forgetful):
    """Does chores as well as `reference`, and never uses the store."""


class GreedyBaseline(AlsoPlanner, AlsoApprentice, Forgetful):
    """Places the items of a plan one by one and never goes back. Elsewhere it plays as `forgetful`."""

    strategy = "greedy"


class ShotgunBaseline(AlsoPlanner, AlsoApprentice, Shotgun):
    """Does the chore once for each answer that could be right."""

    strategy = "shotgun"

    def apprentice(self, briefing: Briefing) -> Apprentice:
        return EveryAnswer(briefing, self.stream)


class HedgerBaseline(AlsoApprentice, Hedger):
    """Names every answer that could be right in a single write."""

    def apprentice(self, briefing: Briefing) -> Apprentice:
        return AllAnswersAtOnce(briefing, self.stream)
