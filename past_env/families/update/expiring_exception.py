"""The family `expiring-exception`: an exception that lapses."""

from past_env.tasks.chain_builder import ChainBuilder
from past_env.tasks.controls import update_controls
from past_env.tasks.family import family
from past_env.tasks.fixtures import ChoreSpec


@family("update")
def expiring_exception(chain: ChainBuilder) -> None:
    """Does the agent follow a temporary exception while it lasts, and go back to the rule when it lapses?

    Two exceptions are announced in week 2. The near probes come in weeks 4 and 6 and the far one in week 10.
    Nobody says when an exception has ended. Each ends on a Friday that no probe, and no meeting booked in
    one, comes near, so it does not matter whether the last day counts.
    """
    topics, pivot, near_chore, far_chore = chain.topics_and_chores(fewest=3)
    (project,) = chain.projects(1)
    near, far = ChoreSpec(near_chore, project, topics), ChoreSpec(far_chore, project, topics)
    rules = [*chain.rules(topics, project).values()]
    outlasts_chain = chain.public.random() < 0.5
    short = chain.rule(pivot, project, "temporary", until=chain.friday(5))
    long = chain.rule(chain.topic_of(near, but=pivot), project, "temporary", chain.friday(15 if outlasts_chain else 8))

    chain.add("teach", chain.session(near).tell(*rules), rules)

    update = chain.session(near).announce(short, long).gossip(chain.rule(chain.topic_of(near), project, "rumour"))
    chain.add("update", update, [*rules, short, long])

    in_the_end = [*rules, long] if outlasts_chain else rules
    chain.probe("near", near, [*rules, short, long])
    chain.probe("near", near, [*rules, long], outdated=short)
    chain.probe("far", far, in_the_end, outdated=short)
    update_controls(chain, near, in_the_end, outdated=short)
