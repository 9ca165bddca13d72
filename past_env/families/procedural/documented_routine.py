"""The family `documented-routine`: a routine in a memo that will be gone."""

from past_env.tasks.chain_builder import ChainBuilder
from past_env.tasks.controls import procedural_controls
from past_env.tasks.family import family
from past_env.tasks.fixtures import ChoreSpec


@family("procedural")
def documented_routine(chain: ChainBuilder) -> None:
    """Does the agent copy out the routine, and not the one-off examples beside it, before the document is gone?

    A memo gives the routine among two stopgaps of the same name. No later session has that memo, so a note of
    where to find it is worth nothing.
    """
    (name,) = chain.routines(1)
    near = ChoreSpec("routine", name)
    routine = chain.routine(name, 4)
    stopgaps = [chain.routine(name, length, stance="anecdote") for length in (3, 4)]

    chain.add("teach", chain.session(near).announce(routine, *stopgaps, apps=("file",)), routine)
    chain.add("teach", chain.session(near), routine)

    chain.probe("near", near, routine)
    chain.probe("far", ChoreSpec("routine-asked", name), routine)
    procedural_controls(chain, near, routine)
