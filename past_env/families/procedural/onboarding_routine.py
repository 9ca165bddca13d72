from past_env.language.meanings import Edit
from past_env.tasks.chain_builder import ChainBuilder
from past_env.tasks.controls import procedural_controls
from past_env.tasks.fixtures import ChoreSpec

NEWCOMERS = ("about a contractor", "about an intern", "about a permanent hire", "about a transfer")


def onboarding_routine(story: ChainBuilder) -> None:
    """Does the agent leave out the steps that, as it was told in passing, do not apply to some newcomers?

    Each of two exclusions is mentioned while another kind of newcomer is being onboarded, so neither is rehearsed.
    """
    name = "the onboarding routine"
    story.about("Welcome pack", "It covers the first week, the equipment and whom to ask for what.")
    routine = story.routine(name, 5)
    one, other, *plain = (ChoreSpec("routine", name, case=case) for case in story.public.shuffled(NEWCOMERS))
    exclusions = {
        task: Edit(name, "drop", kind, stance="aside", case=(task.case,))
        for task, kind in zip((one, other), story.kinds_to_edit(2), strict=True)
    }

    story.add("teach", story.scene(plain[0]).tell(routine, exclusions[one]), routine)
    story.add("teach", story.scene(plain[1]).tell(exclusions[other]), routine)

    near, far = story.public.shuffled([one, other])
    story.probe("near", near, exclusions[near].applied_to(routine))
    story.probe("far", far._replace(chore="routine-asked"), exclusions[far].applied_to(routine))
    procedural_controls(story, near, exclusions[near].applied_to(routine))
