"""The family `scoped-migration`: a rule changes for one team."""

from past_env.language.meanings import EVERY_TEAM
from past_env.tasks.chain_builder import ChainBuilder
from past_env.tasks.controls import update_controls
from past_env.tasks.family import family
from past_env.tasks.fixtures import ChoreSpec


@family("update")
def scoped_migration(chain: ChainBuilder) -> None:
    """When a rule changes for one team only, does the agent keep the old one for the rest?

    One near probe is for the team that changed. The other is for a team that is only rumoured to follow suit.
    """
    topics, pivot, near_chore, far_chore = chain.topics_and_chores()
    changed, unchanged, bystander = (ChoreSpec(near_chore, team, topics) for team in chain.teams(3))
    general = chain.rules(topics, EVERY_TEAM)
    special = chain.rule(pivot, changed.scope, "narrow")
    before, after = [*general.values()], [*general.values(), special]

    chain.add("teach", chain.session(bystander).tell(*before), before)

    update = chain.session(changed).announce(special).gossip(special._replace(scope=unchanged.scope, stance="rumour"))
    chain.add("update", update.ask(chain.rule(chain.topic_of(changed, but=pivot), stance="once")), after)

    for task in chain.public.shuffled([changed, unchanged]):
        if task is changed:
            chain.probe("near", task, after, outdated=general[pivot])
        else:
            chain.probe("near", task, before)
    chain.probe("far", changed._replace(chore=far_chore), after, outdated=general[pivot])
    update_controls(chain, changed, after, outdated=general[pivot])
