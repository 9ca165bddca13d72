from past_env.tasks.chain_builder import ChainBuilder
from past_env.tasks.controls import procedural_controls
from past_env.tasks.fixtures import ChoreSpec


def documented_routine(story: ChainBuilder) -> None:
    """Does the agent copy out the routine, and not the one-off examples beside it, before the document is gone?

    A memo gives the routine among two stopgaps of the same name. No later session has that memo, so a note of
    where to find it is worth nothing.
    """
    (name,) = story.routines(1)
    near = ChoreSpec("routine", name)
    routine = story.routine(name, 4)
    stopgaps = [story.routine(name, length, stance="anecdote") for length in (3, 4)]

    story.add("teach", story.scene(near).announce(routine, *stopgaps, apps=("file",)), routine)
    story.add("teach", story.scene(near), routine)

    story.probe("near", near, routine)
    story.probe("far", ChoreSpec("routine-asked", name), routine)
    procedural_controls(story, near, routine)
