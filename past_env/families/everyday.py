"""One ordinary chore, with all that it needs in the request or the workspace."""

from past_env.families.jobs import Task
from past_env.families.story import Story
from past_env.language.chores import CHORES
from past_env.language.vocabulary import TOPICS

EVERYDAY_CHORES = [name for name, chore in CHORES.items() if all(topic in TOPICS for topic in chore.topics)]


def everyday(story: Story, chore: str | None) -> None:
    drawn = story.public.pick(EVERYDAY_CHORES)
    chore = chore or drawn
    if CHORES[chore].do is None:
        routine = story.routine(story.routines(1)[0], length=3)
        story.add("cold", story.scene(Task(chore, routine.scope)).tell(routine), routine)
        return
    topics = tuple(t for t in CHORES[chore].topics if t == CHORES[chore].needs or story.public.random() < 0.5)
    task = Task(chore, story.public.pick(story.projects(1) + story.teams(1)), topics)
    story.add("cold", story.scene(task).ask(*story.rules(topics, stance="given").values()), ())
