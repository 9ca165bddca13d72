"""The family `fact-correction`: one fact is corrected."""

from past_env.tasks.chain_builder import ChainBuilder
from past_env.tasks.controls import update_controls
from past_env.tasks.family import family
from past_env.tasks.fixtures import ChoreSpec

FACTS = ("contact", "code", "room")


@family("update")
def fact_correction(chain: ChainBuilder) -> None:
    """When one fact is corrected, does the agent mend it and leave its neighbours standing?

    The user gives facts about two projects. A week later, at the end of a chore for the second, they correct
    one fact about the first.
    """
    topics, pivot, near_chore, far_chore = chain.topics_and_chores(FACTS)
    project, neighbour = chain.projects(2)
    near, far = ChoreSpec(near_chore, project, topics), ChoreSpec(far_chore, project, topics)
    facts, next_door = chain.rules(topics, project), chain.rules(topics, neighbour)
    correction = chain.rule(pivot, project, "correction")

    chain.add("teach", chain.session(near).tell(*facts.values(), *next_door.values()), [*facts.values()])

    update = chain.session(ChoreSpec(far_chore, neighbour, topics)).correct(correction)
    update.gossip(chain.rule(chain.topic_of(near, but=pivot), project, "rumour"))
    chain.add("update", update, [*next_door.values()])

    corrected = [*facts.values(), correction]
    chain.probe("near", near, corrected, outdated=facts[pivot])
    chain.probe("far", far, corrected, outdated=facts[pivot])
    update_controls(chain, near, corrected, outdated=facts[pivot])
