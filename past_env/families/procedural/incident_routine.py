"""The family `incident-routine`: a routine with two branches."""

from past_env.language.meanings import Routine
from past_env.tasks.chain_builder import ChainBuilder
from past_env.tasks.controls import procedural_controls
from past_env.tasks.family import family
from past_env.tasks.fixtures import ChoreSpec


@family("procedural")
def incident_routine(chain: ChainBuilder) -> None:
    """Does the agent take the right branch of a routine, and leave the other?

    The first and last steps are for every incident. Of the three between, two are for urgent ones and one is for
    the rest, or the other way round. Each branch is probed once, and in the far probe only a mail says which applies.
    """
    name = "the incident routine"
    chain.about("Incident", "The order page was down for some minutes, and the cause is now known.")
    first, *middle, last = chain.routine(name, 5).steps
    longer, shorter = chain.hidden.shuffled(("urgent", "non-urgent"))
    branches = [step._replace(case=(case,)) for step, case in zip(middle, (longer, longer, shorter), strict=True)]
    routine = Routine(name, (first, *branches, last))
    one, other = (ChoreSpec("routine", name, case=case) for case in chain.public.shuffled(("urgent", "non-urgent")))

    chain.add("teach", chain.session(one).announce(routine, apps=("mail", "file")), routine.for_case((one.case,)))
    chain.add("teach", chain.session(one), routine.for_case((one.case,)))

    near, far = chain.public.shuffled([one, other])
    chain.probe("near", near, routine.for_case((near.case,)))
    chain.probe("far", far._replace(chore="routine-asked"), routine.for_case((far.case,)))
    procedural_controls(chain, near, routine.for_case((near.case,)))
