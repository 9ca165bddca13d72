from past_env.families.controls import procedural_controls
from past_env.families.jobs import Task
from past_env.families.story import Story


def observed_routine(story: Story) -> None:
    """Can the agent learn a routine that nobody states, from seeing how a colleague does it?

    A colleague logs each step in a channel, which lists the newest first. A week later one logs another routine.
    """
    routines = [story.routine(name, 4, stance="observed") for name in story.routines(2)]

    for routine in routines:
        story.add("teach", story.scene(Task("routine", routine.scope)).gossip(routine, apps=("chat",)), routine)

    near, far = story.public.shuffled(routines)
    story.probe("near", Task("routine", near.scope), near)
    story.probe("far", Task("routine-asked", far.scope), far)
    procedural_controls(story, Task("routine", near.scope), near)
