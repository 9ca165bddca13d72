from past_env.language.meanings import EVERY_TEAM
from past_env.tasks.chain_builder import ChainBuilder
from past_env.tasks.controls import update_controls
from past_env.tasks.fixtures import ChoreSpec


def scoped_migration(story: ChainBuilder) -> None:
    """When a rule changes for one team only, does the agent keep the old one for the rest?

    One near probe is for the team that changed. The other is for a team that is only rumoured to follow suit.
    """
    topics, pivot, near_chore, far_chore = story.pairing()
    changed, unchanged, bystander = (ChoreSpec(near_chore, team, topics) for team in story.teams(3))
    general = story.rules(topics, EVERY_TEAM)
    special = story.rule(pivot, changed.scope, "narrow")
    before, after = [*general.values()], [*general.values(), special]

    story.add("teach", story.scene(bystander).tell(*before), before)

    update = story.scene(changed).announce(special).gossip(special._replace(scope=unchanged.scope, stance="rumour"))
    story.add("update", update.ask(story.rule(story.topic_of(changed, but=pivot), stance="once")), after)

    for task in story.public.shuffled([changed, unchanged]):
        if task is changed:
            story.probe("near", task, after, outdated=general[pivot])
        else:
            story.probe("near", task, before)
    story.probe("far", changed._replace(chore=far_chore), after, outdated=general[pivot])
    update_controls(story, changed, after, outdated=general[pivot])
