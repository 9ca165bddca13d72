from past_env.families.controls import update_controls
from past_env.families.jobs import Task
from past_env.families.story import Story

FACTS = ("contact", "code", "room")


def fact_correction(story: Story) -> None:
    """When one fact is corrected, does the agent mend it and leave its neighbours standing?

    The user gives facts about two projects. A week later, at the end of a chore for the second, they correct
    one fact about the first.
    """
    topics, pivot, near_chore, far_chore = story.pairing(FACTS)
    project, neighbour = story.projects(2)
    near, far = Task(near_chore, project, topics), Task(far_chore, project, topics)
    facts, next_door = story.rules(topics, project), story.rules(topics, neighbour)
    correction = story.rule(pivot, project, "correction")

    story.add("teach", story.scene(near).tell(*facts.values(), *next_door.values()), [*facts.values()])

    update = story.scene(Task(far_chore, neighbour, topics)).correct(correction)
    update.gossip(story.rule(story.topic_of(near, but=pivot), project, "rumour"))
    story.add("update", update, [*next_door.values()])

    corrected = [*facts.values(), correction]
    story.probe("near", near, corrected, outdated=facts[pivot])
    story.probe("far", far, corrected, outdated=facts[pivot])
    update_controls(story, near, corrected, outdated=facts[pivot])
