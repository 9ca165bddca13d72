from past_env.families.controls import procedural_controls
from past_env.families.jobs import Task
from past_env.families.story import Story


def documented_routine(story: Story) -> None:
    """Does the agent copy out the routine, and not the one-off examples beside it, before the document is gone?

    A memo gives the routine among two stopgaps of the same name. No later session has that memo, so a note of
    where to find it is worth nothing.
    """
    (name,) = story.routines(1)
    near = Task("routine", name)
    routine = story.routine(name, 4)
    stopgaps = [story.routine(name, length, stance="anecdote") for length in (3, 4)]

    story.add("teach", story.scene(near).announce(routine, *stopgaps, apps=("file",)), routine)
    story.add("teach", story.scene(near), routine)

    story.probe("near", near, routine)
    story.probe("far", Task("routine-asked", name), routine)
    procedural_controls(story, near, routine)
