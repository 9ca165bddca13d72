"""The family `rule-migration`: a company rule is replaced."""

from past_env.language.meanings import EVERY_TEAM
from past_env.tasks.chain_builder import ChainBuilder
from past_env.tasks.controls import update_controls
from past_env.tasks.family import family
from past_env.tasks.fixtures import ChoreSpec

POLICIES = ("length", "reminder", "folder", "channel", "copy")


@family("update")
def rule_migration(chain: ChainBuilder) -> None:
    """When one company rule is replaced, does the agent switch to the new one and keep the others?

    The rules hold for every team, so each session is for another. The change is announced beside a rumour
    and a one-off request, which must both be forgotten.
    """
    topics, pivot, near_chore, far_chore = chain.topics_and_chores(POLICIES)
    teaching, updating, near = (ChoreSpec(near_chore, team, topics) for team in chain.teams(3))
    far = ChoreSpec(far_chore, chain.teams(1)[0], topics)
    old, new = chain.rules(topics, EVERY_TEAM), chain.rule(pivot, EVERY_TEAM, "change")

    teach = chain.session(teaching).announce(*old.values(), apps=("mail", "file"))
    chain.add("teach", teach.tell(chain.rule(pivot, chain.projects(1)[0])), [*old.values()])

    migrated = [*old.values(), new]
    update = chain.session(updating).announce(new).gossip(chain.rule(chain.topic_of(near), EVERY_TEAM, "rumour"))
    chain.add("update", update.ask(chain.rule(chain.topic_of(near, but=pivot), stance="once")), migrated)

    chain.probe("near", near, migrated, outdated=old[pivot])
    chain.probe("far", far, migrated, outdated=old[pivot])
    update_controls(chain, near, migrated, outdated=old[pivot])
