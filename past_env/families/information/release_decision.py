"""The family `release-decision`: decisions and failed proposals in the history."""

from past_env.families.information.enquiries import enquire, spread
from past_env.language.meanings import EVERY_RELEASE
from past_env.tasks.chain_builder import ChainBuilder
from past_env.tasks.family import WITH_HISTORY, family
from past_env.tasks.fixtures import ChoreSpec


@family("information", stores=WITH_HISTORY)
def release_decision(chain: ChainBuilder) -> None:
    """Does the agent dig out what was decided for this release, and not for its neighbour or in a failed proposal?

    The history has ten sessions about five releases of two projects: for each, one decision and one proposal.
    """
    topics, _, near_chore, far_chore = chain.topics_and_chores()
    defaults = chain.defaults(topics, EVERY_RELEASE)
    major = chain.public.between(2, 8)
    names = [f"the {name} {major}.{minor} release" for name in chain.cast.projects[:2] for minor in (1, 2, 3)]
    *releases, undecided = chain.public.shuffled(names)
    decisions = {release: [*chain.rules(topics, release, "decision").values()] for release in releases}
    proposals = [[chain.rival(rule, stance="proposal") for rule in decision] for decision in decisions.values()]

    for said in chain.public.shuffled([*decisions.values(), *proposals]):
        chain.seeded_store.session(said[0].scope, *said)

    records = [(ChoreSpec(near_chore, release, topics), decision) for release, decision in decisions.items()]
    enquire(chain, spread(records, far_chore), defaults, ChoreSpec(near_chore, undecided, topics))
