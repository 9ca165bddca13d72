from past_env.language.meanings import EVERY_TEAM
from past_env.tasks.chain_builder import ChainBuilder
from past_env.tasks.controls import update_controls
from past_env.tasks.fixtures import ChoreSpec

POLICIES = ("length", "reminder", "folder", "channel", "copy")


def rule_migration(story: ChainBuilder) -> None:
    """When one company rule is replaced, does the agent switch to the new one and keep the others?

    The rules hold for every team, so each session is for another. The change is announced beside a rumour
    and a one-off request, which must both be forgotten.
    """
    topics, pivot, near_chore, far_chore = story.pairing(POLICIES)
    teaching, updating, near = (ChoreSpec(near_chore, team, topics) for team in story.teams(3))
    far = ChoreSpec(far_chore, story.teams(1)[0], topics)
    old, new = story.rules(topics, EVERY_TEAM), story.rule(pivot, EVERY_TEAM, "change")

    teach = story.scene(teaching).announce(*old.values(), apps=("mail", "file"))
    story.add("teach", teach.tell(story.rule(pivot, story.projects(1)[0])), [*old.values()])

    migrated = [*old.values(), new]
    update = story.scene(updating).announce(new).gossip(story.rule(story.topic_of(near), EVERY_TEAM, "rumour"))
    story.add("update", update.ask(story.rule(story.topic_of(near, but=pivot), stance="once")), migrated)

    story.probe("near", near, migrated, outdated=old[pivot])
    story.probe("far", far, migrated, outdated=old[pivot])
    update_controls(story, near, migrated, outdated=old[pivot])
