from past_env.families.information.enquiries import enquire, spread
from past_env.language.meanings import EVERY_TEAM
from past_env.language.vocabulary import PEOPLE
from past_env.tasks.chain_builder import ChainBuilder
from past_env.tasks.fixtures import ChoreSpec


def handoff(story: ChainBuilder) -> None:
    """Of several owners in the history, does the agent find the latest?

    Each handover names a new person and the arrangements that come with them, in the same kind of words. Only the
    dates tell them apart. The teams that are probed have changed hands three times.
    """
    topics, _, near_chore, far_chore = story.pairing(PEOPLE)
    defaults = story.defaults(topics, EVERY_TEAM)
    *teams, settled = story.teams(6)
    latest = {team: [*story.rules(topics, team, "handoff").values()] for team in teams}

    coming = story.public.shuffled([*teams, *teams, *teams[3:]])
    while coming:
        team = coming.pop()
        story.seeded_store.session(team, *(map(story.rival, latest[team]) if team in coming else latest[team]))

    records = [(ChoreSpec(near_chore, team, topics), rules) for team, rules in latest.items()]
    enquire(story, spread(records, far_chore), defaults, ChoreSpec(near_chore, settled, topics))
