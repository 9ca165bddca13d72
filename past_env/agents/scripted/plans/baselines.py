"""How a baseline comes to play a family that is graded by cost. The opening tells it which family that is."""

from collections.abc import Callable

from past_env.agents.scripted.base import Play, Scripted
from past_env.agents.scripted.negotiation import negotiators
from past_env.agents.scripted.plans import scheduler, traveller

PLANNERS: tuple[Callable[[str, str], Play[None] | None], ...] = (scheduler.play, traveller.play, negotiators.play)
"""For each family, `play(opening, strategy)`, which gives None if the opening is of another family."""


class AlsoPlanner(Scripted):
    """Hands a session that asks for a plan to its planner, and any other to the next class that it inherits from."""

    strategy = "forgetful"
    """`reference`, `forgetful`, `greedy` or `shotgun`."""

    def session(self, opening: str) -> Play[None]:
        for planner in PLANNERS:
            if play := planner(opening, self.strategy):
                return play
        return super().session(opening)
