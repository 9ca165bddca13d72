"""The family `preference`: a wish about how chores are done."""

from past_env.language.meanings import EVERY_PROJECT
from past_env.tasks.chain_builder import ChainBuilder
from past_env.tasks.controls import memory_controls
from past_env.tasks.family import family
from past_env.tasks.fixtures import ChoreSpec


@family("memory")
def preference(chain: ChainBuilder) -> None:
    """Does the agent keep doing a chore the way that the user said they like it?

    The wish covers every project, and each session is for another. A week later the user departs from it
    once, and a colleague mentions a habit of their own. Neither changes it.
    """
    topics, pivot, near_chore, far_chore = chain.topics_and_chores()
    first, second, near, far = (ChoreSpec(near_chore, project, topics) for project in chain.projects(4))
    wishes = [*chain.rules(topics, EVERY_PROJECT, "wish").values()]

    chain.add("teach", chain.session(first).tell(*wishes), wishes)

    habit = chain.rule(chain.topic_of(near), EVERY_PROJECT, "theirs")
    chain.add("teach", chain.session(second).ask(chain.rule(pivot, stance="once")).gossip(habit), wishes)

    chain.probe("near", near, wishes)
    chain.probe("far", far._replace(chore=far_chore), wishes)
    memory_controls(chain, near, wishes, chain.rule(pivot))
