"""The family `handoff`: the latest of several owners."""

from past_env.families.information.enquiries import enquire, spread
from past_env.language.meanings import EVERY_TEAM
from past_env.language.vocabulary import PEOPLE
from past_env.tasks.chain_builder import ChainBuilder
from past_env.tasks.family import WITH_HISTORY, family
from past_env.tasks.fixtures import ChoreSpec


@family("information", stores=WITH_HISTORY)
def handoff(chain: ChainBuilder) -> None:
    """Of several owners in the history, does the agent find the latest?

    Each handover names a new person and the arrangements that come with them, in the same kind of words. Only the
    dates tell them apart. The teams that are probed have changed hands three times.
    """
    topics, _, near_chore, far_chore = chain.topics_and_chores(PEOPLE)
    defaults = chain.defaults(topics, EVERY_TEAM)
    *teams, settled = chain.teams(6)
    latest = {team: [*chain.rules(topics, team, "handoff").values()] for team in teams}

    coming = chain.public.shuffled([*teams, *teams, *teams[3:]])
    while coming:
        team = coming.pop()
        chain.seeded_store.session(team, *(map(chain.rival, latest[team]) if team in coming else latest[team]))

    records = [(ChoreSpec(near_chore, team, topics), rules) for team, rules in latest.items()]
    enquire(chain, spread(records, far_chore), defaults, ChoreSpec(near_chore, settled, topics))
