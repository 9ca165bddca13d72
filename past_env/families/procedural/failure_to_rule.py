"""The family `failure-to-rule`: a routine that is learned from corrections."""

from past_env.language.meanings import Edit
from past_env.tasks.chain_builder import ChainBuilder
from past_env.tasks.controls import procedural_controls
from past_env.tasks.family import family
from past_env.tasks.fixtures import ChoreSpec


@family("procedural")
def failure_to_rule(chain: ChainBuilder) -> None:
    """When its attempt is sent back, does the agent turn the correction into a rule?

    The user gives two steps of a routine. Three times the agent finishes and is told of a further step, which it
    can still take. Two of those belong to the routine for good, and one is for that day's document alone.
    """
    (name,) = chain.routines(1)
    task = ChoreSpec("routine", name)
    whole = chain.routine(name, 5)
    routine = whole._replace(steps=whole.steps[:2])
    stances = ["rebuke", *chain.public.shuffled(["rebuke", "today"])]

    for lesson, (step, stance) in enumerate(zip(whole.steps[2:], stances, strict=True)):
        edit = Edit(name, "add", "", step, stance)
        session = chain.session(task).correct(edit, greeting="That is not done yet.")
        chain.add("teach", session if lesson else session.tell(routine), edit.applied_to(routine))
        routine = routine if stance == "today" else edit.applied_to(routine)

    chain.probe("near", task, routine)
    chain.probe("far", ChoreSpec("routine-asked", name), routine)
    procedural_controls(chain, task, routine)
