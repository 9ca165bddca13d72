from past_env.tasks.chain_builder import ChainBuilder
from past_env.tasks.controls import procedural_controls
from past_env.tasks.fixtures import ChoreSpec


def opaque_routine(story: ChainBuilder) -> None:
    """Can the agent repeat a bot's commands in order, when their names give no clue to what they do?

    Two routines each have four of the bot's twelve commands, and one ordinary step on the document.
    """
    routines = [story.routine(name, 5, having=["command"] * 4) for name in story.routines(2)]

    for routine in routines:
        story.add("teach", story.scene(ChoreSpec("routine", routine.scope)).tell(routine), routine)

    near, far = story.public.shuffled(routines)
    story.probe("near", ChoreSpec("routine", near.scope), near)
    story.probe("far", ChoreSpec("routine-asked", far.scope), far)
    procedural_controls(story, ChoreSpec("routine", near.scope), near)
