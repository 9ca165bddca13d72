"""The family `waiver`: waivers by person, scope and date."""

from past_env.families.information.enquiries import end_dates, enquire
from past_env.language.meanings import EVERY_PROJECT
from past_env.tasks.chain_builder import ChainBuilder
from past_env.tasks.family import family
from past_env.tasks.fixtures import ChoreSpec

WITH_A_PERSON = ("book", "book-asked", "forward", "reply", "sort", "refile", "save")


@family("information")
def waiver(chain: ChainBuilder) -> None:
    """Does the agent apply a waiver only when its owner, its scope and its end date all match?

    Two people each have two waivers from the rules of each of two projects. One is live and one has lapsed, and
    nothing but the date tells which.
    """
    topics, _, near_chore, far_chore = chain.topics_and_chores(chores=WITH_A_PERSON)
    defaults = chain.defaults(topics, EVERY_PROJECT)
    *projects, uncovered = chain.projects(3)
    owners = chain.public.some(chain.cast.peers + chain.cast.outsiders, 2)

    cells = []
    for project in projects:
        usual = chain.rules(topics, project)
        chain.seeded_store.note(*usual.values())
        for owner in owners:
            task = ChoreSpec(near_chore, project, topics, person=owner)
            topic = chain.topic_of(task)
            live, lapsed = (
                chain.rival(usual[waived], stance="temporary", until=until, case=(owner.name,))
                for waived, until in zip((topic, chain.topic_of(task, but=topic)), end_dates(chain), strict=True)
            )
            chain.seeded_store.note(live, lapsed)
            cells.append((task, [*usual.values(), live]))

    taught, probed = (cells[0], cells[3]), (cells[1], cells[2])
    far = (probed[0][0]._replace(chore=far_chore), probed[0][1])
    enquire(chain, [*taught, taught[0], *probed, far], defaults, probed[0][0]._replace(scope=uncovered))
