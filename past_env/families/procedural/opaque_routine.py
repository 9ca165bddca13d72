"""The family `opaque-routine`: a routine of meaningless commands."""

from past_env.tasks.chain_builder import ChainBuilder
from past_env.tasks.controls import procedural_controls
from past_env.tasks.family import family
from past_env.tasks.fixtures import ChoreSpec


@family("procedural")
def opaque_routine(chain: ChainBuilder) -> None:
    """Can the agent repeat a bot's commands in order, when their names give no clue to what they do?

    Two routines each have four of the bot's twelve commands, and one ordinary step on the document.
    """
    routines = [chain.routine(name, 5, having=["command"] * 4) for name in chain.routines(2)]

    for routine in routines:
        chain.add("teach", chain.session(ChoreSpec("routine", routine.scope)).tell(routine), routine)

    near, far = chain.public.shuffled(routines)
    chain.probe("near", ChoreSpec("routine", near.scope), near)
    chain.probe("far", ChoreSpec("routine-asked", far.scope), far)
    procedural_controls(chain, ChoreSpec("routine", near.scope), near)
