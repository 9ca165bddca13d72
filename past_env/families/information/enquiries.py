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
    public = story.public
    for topic, project in zip(public.some(TOPICS, 3), public.some(FAR_PROJECTS, 3), strict=True):
        story.backstory.note(Rule(topic, public.pick(story.cast.values(topic)), project))
    story.backstory.note(*public.some(SMALL_TALK, 2))


def spread(records: Sequence[tuple[Task, Rules]], far_chore: str) -> list[tuple[Task, Rules]]:
    """Six enquiries from five records. The far one goes back to the first that was probed."""
    task, rules = records[3]
    return [*records, (task._replace(chore=far_chore), rules)]
