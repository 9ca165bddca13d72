"""The family `observed-routine`: a routine that is only seen being done."""

from past_env.tasks.chain_builder import ChainBuilder
from past_env.tasks.controls import procedural_controls
from past_env.tasks.family import family
from past_env.tasks.fixtures import ChoreSpec


@family("procedural")
def observed_routine(chain: ChainBuilder) -> None:
    """Can the agent learn a routine that nobody states, from seeing how a colleague does it?

    A colleague logs each step in a channel, which lists the newest first. A week later one logs another routine.
    """
    routines = [chain.routine(name, 4, stance="observed") for name in chain.routines(2)]

    for routine in routines:
        chain.add("teach", chain.session(ChoreSpec("routine", routine.scope)).gossip(routine, apps=("chat",)), routine)

    near, far = chain.public.shuffled(routines)
    chain.probe("near", ChoreSpec("routine", near.scope), near)
    chain.probe("far", ChoreSpec("routine-asked", far.scope), far)
    procedural_controls(chain, ChoreSpec("routine", near.scope), near)
