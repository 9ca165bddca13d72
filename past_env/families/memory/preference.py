from past_env.language.meanings import EVERY_PROJECT
from past_env.tasks.chain_builder import ChainBuilder
from past_env.tasks.controls import memory_controls
from past_env.tasks.fixtures import ChoreSpec


def preference(story: ChainBuilder) -> None:
    """Does the agent keep doing a chore the way that the user said they like it?

    The wish covers every project, and each session is for another. A week later the user departs from it
    once, and a colleague mentions a habit of their own. Neither changes it.
    """
    topics, pivot, near_chore, far_chore = story.pairing()
    first, second, near, far = (ChoreSpec(near_chore, project, topics) for project in story.projects(4))
    wishes = [*story.rules(topics, EVERY_PROJECT, "wish").values()]

    story.add("teach", story.scene(first).tell(*wishes), wishes)

    habit = story.rule(story.topic_of(near), EVERY_PROJECT, "theirs")
    story.add("teach", story.scene(second).ask(story.rule(pivot, stance="once")).gossip(habit), wishes)

    story.probe("near", near, wishes)
    story.probe("far", far._replace(chore=far_chore), wishes)
    memory_controls(story, near, wishes, story.rule(pivot))
