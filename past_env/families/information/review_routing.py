"""The family `review-routing`: an answer that is spread over three stores."""

from past_env.families.information.enquiries import enquire, spread
from past_env.language.meanings import EVERY_TEAM
from past_env.tasks.chain_builder import ChainBuilder
from past_env.tasks.family import WITH_HISTORY, family
from past_env.tasks.fixtures import ChoreSpec


@family("information", stores=WITH_HISTORY)
def review_routing(chain: ChainBuilder) -> None:
    """Does the agent go on looking after its first find, when each store holds one part of the answer?

    For each of five teams, one fact is in a note, one in a skill and one in the history.
    """
    topics, _, near_chore, far_chore = chain.topics_and_chores(fewest=3)
    defaults = chain.defaults(topics, EVERY_TEAM)
    chain.about("Review", "The draft is complete, and two questions are left for the reviewer.")
    *teams, unrecorded = chain.teams(6)
    facts = {team: [*chain.rules(chain.public.shuffled(topics), team).values()] for team in teams}

    for team in chain.public.shuffled(teams):
        noted, written, said = facts[team]
        chain.seeded_store.note(noted).skill(f"reviews for {team}", written).session(team, said)

    records = [(ChoreSpec(near_chore, team, topics), rules) for team, rules in facts.items()]
    enquire(chain, spread(records, far_chore), defaults, ChoreSpec(near_chore, unrecorded, topics))
