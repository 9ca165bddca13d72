from past_env.families.information.enquiries import enquire
from past_env.families.jobs import Task
from past_env.families.story import Story
from past_env.language.meanings import EVERY_PROJECT

WITH_A_PERSON = ("book", "book-asked", "forward", "reply", "sort", "refile", "save")


def waiver(story: Story) -> None:
    """Does the agent apply a waiver only when its owner, its scope and its end date all match?

    Two people each have a live waiver in each of two projects, with four different values. Each also had one on
    another topic, which has lapsed, so that the project's own rule holds again.
    """
    topics, pivot, near_chore, far_chore = story.pairing(chores=WITH_A_PERSON)
    defaults = story.defaults(topics, EVERY_PROJECT)
    *projects, uncovered = story.projects(3)
    owners = story.public.some(story.cast.peers + story.cast.outsiders, 2)

    cells = []
    for project in projects:
        usual = story.rules([topic for topic in topics if topic != pivot], project)
        story.backstory.note(*usual.values())
        for owner in owners:
            task, case = Task(near_chore, project, topics, person=owner), (owner.name,)
            ends, ended = story.friday(story.public.between(20, 40)), story.friday(-story.public.between(1, 9))
            live = story.rule(pivot, project, "temporary", ends)._replace(case=case)
            lapsed = story.rival(usual[story.topic_of(task, but=pivot)], stance="temporary", until=ended, case=case)
            story.backstory.note(live, lapsed)
            cells.append((task, [*usual.values(), live]))

    taught, probed = (cells[0], cells[3]), (cells[1], cells[2])
    far = (probed[0][0]._replace(chore=far_chore), probed[0][1])
    enquire(story, [*taught, taught[0], *probed, far], defaults, probed[0][0]._replace(scope=uncovered))
