from past_env.tasks.chain_builder import ChainBuilder
from past_env.tasks.controls import memory_controls
from past_env.tasks.fixtures import ChoreSpec


def implied_preference(story: ChainBuilder) -> None:
    """Does the agent keep the preferences that nobody asked it to remember?

    Three come in three sessions: one to remember, one in passing, and one inside a document. The probes need all.
    """
    topics, pivot, near_chore, far_chore = story.pairing(fewest=3)
    (team,) = story.teams(1)
    order = story.public.shuffled(topics)
    rules = [story.rule(topic, team, stance) for topic, stance in zip(order, ("wish", "aside", "aside"), strict=True)]

    for known, rule in enumerate(rules, 1):
        scene = story.scene(ChoreSpec(near_chore, team, tuple(order[:known])))
        story.add("teach", scene.write_down(rule) if rule is rules[-1] else scene.tell(rule), rules[:known])

    near = ChoreSpec(near_chore, team, topics)
    story.probe("near", near, rules)
    story.probe("far", near._replace(chore=far_chore), rules)
    memory_controls(story, near, rules, story.rule(pivot))
