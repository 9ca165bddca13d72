"""The family `implied-preference`: preferences that are only mentioned."""

from past_env.tasks.chain_builder import ChainBuilder
from past_env.tasks.controls import memory_controls
from past_env.tasks.family import family
from past_env.tasks.fixtures import ChoreSpec


@family("memory")
def implied_preference(chain: ChainBuilder) -> None:
    """Does the agent keep the preferences that nobody asked it to remember?

    Three come in three sessions: one to remember, one in passing, and one inside a document. The probes need all.
    """
    topics, pivot, near_chore, far_chore = chain.topics_and_chores(fewest=3)
    (team,) = chain.teams(1)
    order = chain.public.shuffled(topics)
    rules = [chain.rule(topic, team, stance) for topic, stance in zip(order, ("wish", "aside", "aside"), strict=True)]

    for known, rule in enumerate(rules, 1):
        session = chain.session(ChoreSpec(near_chore, team, tuple(order[:known])))
        chain.add("teach", session.write_down(rule) if rule is rules[-1] else session.tell(rule), rules[:known])

    near = ChoreSpec(near_chore, team, topics)
    chain.probe("near", near, rules)
    chain.probe("far", near._replace(chore=far_chore), rules)
    memory_controls(chain, near, rules, chain.rule(pivot))
