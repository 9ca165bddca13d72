from past_env.language.meanings import Edit
from past_env.tasks.chain_builder import ChainBuilder
from past_env.tasks.controls import procedural_controls
from past_env.tasks.fixtures import ChoreSpec


def failure_to_rule(story: ChainBuilder) -> None:
    """When its attempt is sent back, does the agent turn the correction into a rule?

    The user gives two steps of a routine. Three times the agent finishes and is told of a further step, which it
    can still take. Two of those belong to the routine for good, and one is for that day's document alone.
    """
    (name,) = story.routines(1)
    task = ChoreSpec("routine", name)
    whole = story.routine(name, 5)
    routine = whole._replace(steps=whole.steps[:2])
    stances = ["rebuke", *story.public.shuffled(["rebuke", "today"])]

    for lesson, (step, stance) in enumerate(zip(whole.steps[2:], stances, strict=True)):
        edit = Edit(name, "add", "", step, stance)
        scene = story.scene(task).correct(edit, greeting="That is not done yet.")
        story.add("teach", scene if lesson else scene.tell(routine), edit.applied_to(routine))
        routine = routine if stance == "today" else edit.applied_to(routine)

    story.probe("near", task, routine)
    story.probe("far", ChoreSpec("routine-asked", name), routine)
    procedural_controls(story, task, routine)
