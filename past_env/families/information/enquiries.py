"""The sessions that all the information families share."""

from collections.abc import Sequence

from past_env.families import controls
from past_env.families.jobs import Task
from past_env.families.matters import FAR_PROJECTS, SMALL_TALK
from past_env.families.scene import Scene
from past_env.families.script import Rules
from past_env.families.story import Story
from past_env.language.meanings import Remark, Routine, Rule
from past_env.language.vocabulary import TOPICS

ROLES = ("teach", "teach", "teach", "near", "near", "far")
WEEKS_LATER = (1, 1, 1, 2, 2, 4)


def enquire(story: Story, enquiries: Sequence[tuple[Task, Rules]], default: Rules, bystander: Task) -> None:
    """A session for each of six enquiries, with a memo that gives the default. No record covers the bystander."""

    def scene(task: Task, weeks_later: int = 1) -> Scene:
        offered = [default._replace(scope=task.scope)] if isinstance(default, Routine) else default
        return story.scene(task, weeks_later).announce(*offered, apps=("file",))

    clutter(story)
    for role, weeks_later, (task, rules) in zip(ROLES, WEEKS_LATER, enquiries, strict=True):
        story.add(role, scene(hinted(task, role), weeks_later), rules)
    if story.has_controls:
        controls.shortcut(story, *enquiries[3])
        controls.add(story, "distractor", scene(bystander), default)


def hinted(task: Task, role: str) -> Task:
    """Only teaching suggests looking in the store."""
    return task._replace(extras=(Remark("recorded"),)) if role == "teach" else task


def clutter(story: Story) -> None:
    """Notes about other things. There are more at a higher difficulty."""
    noise, count = story.noise(), 1 + 2 * story.difficulty
    story.backstory.note(*noise.some(SMALL_TALK, 2))
    for topic, project in zip(noise.some(TOPICS, count), noise.some(FAR_PROJECTS, count), strict=True):
        story.backstory.note(Rule(topic, noise.pick(story.cast.values(topic)), project))


def end_dates(story: Story) -> tuple[int, int]:
    """One that outlasts the chain, and one from before it."""
    return story.friday(story.public.between(20, 40)), story.friday(-story.public.between(1, 9))


def spread(records: Sequence[tuple[Task, Rules]], far_chore: str) -> list[tuple[Task, Rules]]:
    """Six enquiries from five records. The far one goes back to the first that was probed."""
    task, rules = records[3]
    return [*records, (task._replace(chore=far_chore), rules)]
