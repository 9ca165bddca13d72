from past_env.families.information.enquiries import enquire, spread
from past_env.language.meanings import EVERY_RELEASE
from past_env.tasks.chain_builder import ChainBuilder
from past_env.tasks.fixtures import ChoreSpec


def release_decision(story: ChainBuilder) -> None:
    """Does the agent dig out what was decided for this release, and not for its neighbour or in a failed proposal?

    The history has ten sessions about five releases of two projects: for each, one decision and one proposal.
    """
    topics, _, near_chore, far_chore = story.pairing()
    defaults = story.defaults(topics, EVERY_RELEASE)
    major = story.public.between(2, 8)
    names = [f"the {name} {major}.{minor} release" for name in story.cast.projects[:2] for minor in (1, 2, 3)]
    *releases, undecided = story.public.shuffled(names)
    decisions = {release: [*story.rules(topics, release, "decision").values()] for release in releases}
    proposals = [[story.rival(rule, stance="proposal") for rule in decision] for decision in decisions.values()]

    for said in story.public.shuffled([*decisions.values(), *proposals]):
        story.seeded_store.session(said[0].scope, *said)

    records = [(ChoreSpec(near_chore, release, topics), decision) for release, decision in decisions.items()]
    enquire(story, spread(records, far_chore), defaults, ChoreSpec(near_chore, undecided, topics))
