from past_env.tasks.chain_builder import ChainBuilder
from past_env.tasks.controls import update_controls
from past_env.tasks.fixtures import ChoreSpec


def expiring_exception(story: ChainBuilder) -> None:
    """Does the agent follow a temporary exception while it lasts, and go back to the rule when it lapses?

    Two exceptions are announced in week 2. The near probes come in weeks 4 and 6 and the far one in week 10.
    Nobody says when an exception has ended. Each ends on a Friday that no probe, and no meeting booked in
    one, comes near, so it does not matter whether the last day counts.
    """
    topics, pivot, near_chore, far_chore = story.pairing(fewest=3)
    (project,) = story.projects(1)
    near, far = ChoreSpec(near_chore, project, topics), ChoreSpec(far_chore, project, topics)
    rules = [*story.rules(topics, project).values()]
    outlasts_chain = story.public.random() < 0.5
    short = story.rule(pivot, project, "temporary", until=story.friday(5))
    long = story.rule(story.topic_of(near, but=pivot), project, "temporary", story.friday(15 if outlasts_chain else 8))

    story.add("teach", story.scene(near).tell(*rules), rules)

    update = story.scene(near).announce(short, long).gossip(story.rule(story.topic_of(near), project, "rumour"))
    story.add("update", update, [*rules, short, long])

    in_the_end = [*rules, long] if outlasts_chain else rules
    story.probe("near", near, [*rules, short, long])
    story.probe("near", near, [*rules, long], outdated=short)
    story.probe("far", far, in_the_end, outdated=short)
    update_controls(story, near, in_the_end, outdated=short)
