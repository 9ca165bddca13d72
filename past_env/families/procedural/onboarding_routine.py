"""The family `onboarding-routine`: a routine with steps that some cases skip."""

from past_env.language.meanings import Edit
from past_env.tasks.chain_builder import ChainBuilder
from past_env.tasks.controls import procedural_controls
from past_env.tasks.family import family
from past_env.tasks.fixtures import ChoreSpec

NEWCOMERS = ("about a contractor", "about an intern", "about a permanent hire", "about a transfer")


@family("procedural")
def onboarding_routine(chain: ChainBuilder) -> None:
    """Does the agent leave out the steps that, as it was told in passing, do not apply to some newcomers?

    Each of two exclusions is mentioned while another kind of newcomer is being onboarded, so neither is rehearsed.
    """
    name = "the onboarding routine"
    chain.about("Welcome pack", "It covers the first week, the equipment and whom to ask for what.")
    routine = chain.routine(name, 5)
    one, other, *plain = (ChoreSpec("routine", name, case=case) for case in chain.public.shuffled(NEWCOMERS))
    exclusions = {
        task: Edit(name, "drop", kind, stance="aside", case=(task.case,))
        for task, kind in zip((one, other), chain.kinds_to_edit(2), strict=True)
    }

    chain.add("teach", chain.session(plain[0]).tell(routine, exclusions[one]), routine)
    chain.add("teach", chain.session(plain[1]).tell(exclusions[other]), routine)

    near, far = chain.public.shuffled([one, other])
    chain.probe("near", near, exclusions[near].applied_to(routine))
    chain.probe("far", far._replace(chore="routine-asked"), exclusions[far].applied_to(routine))
    procedural_controls(chain, near, exclusions[near].applied_to(routine))
