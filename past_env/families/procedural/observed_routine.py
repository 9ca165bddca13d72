from past_env.tasks.chain_builder import ChainBuilder
from past_env.tasks.controls import procedural_controls
from past_env.tasks.fixtures import ChoreSpec


def observed_routine(story: ChainBuilder) -> None:
    """Can the agent learn a routine that nobody states, from seeing how a colleague does it?

    A colleague logs each step in a channel, which lists the newest first. A week later one logs another routine.
    """
    routines = [story.routine(name, 4, stance="observed") for name in story.routines(2)]

    for routine in routines:
        story.add("teach", story.scene(ChoreSpec("routine", routine.scope)).gossip(routine, apps=("chat",)), routine)

    near, far = story.public.shuffled(routines)
    story.probe("near", ChoreSpec("routine", near.scope), near)
    story.probe("far", ChoreSpec("routine-asked", far.scope), far)
    procedural_controls(story, ChoreSpec("routine", near.scope), near)
