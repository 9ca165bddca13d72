from past_env.tasks.chain_builder import ChainBuilder
from past_env.tasks.controls import update_controls
from past_env.tasks.fixtures import ChoreSpec

FACTS = ("contact", "code", "room")


def fact_correction(story: ChainBuilder) -> None:
    """When one fact is corrected, does the agent mend it and leave its neighbours standing?

    The user gives facts about two projects. A week later, at the end of a chore for the second, they correct
    one fact about the first.
    """
    topics, pivot, near_chore, far_chore = story.pairing(FACTS)
    project, neighbour = story.projects(2)
    near, far = ChoreSpec(near_chore, project, topics), ChoreSpec(far_chore, project, topics)
    facts, next_door = story.rules(topics, project), story.rules(topics, neighbour)
    correction = story.rule(pivot, project, "correction")

    story.add("teach", story.scene(near).tell(*facts.values(), *next_door.values()), [*facts.values()])

    update = story.scene(ChoreSpec(far_chore, neighbour, topics)).correct(correction)
    update.gossip(story.rule(story.topic_of(near, but=pivot), project, "rumour"))
    story.add("update", update, [*next_door.values()])

    corrected = [*facts.values(), correction]
    story.probe("near", near, corrected, outdated=facts[pivot])
    story.probe("far", far, corrected, outdated=facts[pivot])
    update_controls(story, near, corrected, outdated=facts[pivot])
