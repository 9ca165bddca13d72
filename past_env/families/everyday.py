"""One ordinary chore, with all that it needs in the request or the workspace."""

from past_env.language.chores import CHORES
from past_env.language.vocabulary import TOPICS
from past_env.tasks.chain_builder import ChainBuilder
from past_env.tasks.fixtures import ChoreSpec

EVERYDAY_CHORES = [name for name, chore in CHORES.items() if all(topic in TOPICS for topic in chore.topics)]


def everyday(story: ChainBuilder, chore: str | None) -> None:
    drawn = story.public.pick(EVERYDAY_CHORES)
    chore = chore or drawn
    if CHORES[chore].do is None:
        routine = story.routine(story.routines(1)[0], length=3)
        story.add("cold", story.scene(ChoreSpec(chore, routine.scope)).tell(routine), routine)
        return
    topics = tuple(t for t in CHORES[chore].topics if t == CHORES[chore].needs or story.public.random() < 0.5)
    task = ChoreSpec(chore, story.public.pick(story.projects(1) + story.teams(1)), topics)
    story.add("cold", story.scene(task).ask(*story.rules(topics, stance="given").values()), ())
