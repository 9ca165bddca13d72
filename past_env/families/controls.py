"""The sessions that `controls=True` adds. They are written last, so the rest of a chain is the same without them."""

from past_env.families.backstory import Backstory
from past_env.families.jobs import Task
from past_env.families.scene import Scene
from past_env.families.script import Rules, SceneSession
from past_env.families.story import Story, stale_rules
from past_env.language.meanings import Routine, Rule, values_of


def memory_controls(story: Story, task: Task, rules: list[Rule], rival: Rule) -> None:
    """The third has an old checklist with a rival value among the skills."""
    if story.has_controls:
        baseline_controls(story, task, rules)
        quote = rival._replace(scope=task.scope, stance="quote")
        add(story, "wrong-store", story.scene(task), rules, story.entries().skill(f"checklist for {task.scope}", quote))


def procedural_controls(story: Story, task: Task, routine: Routine) -> None:
    """The third has a routine with a like name and the same kinds of step among the skills."""
    if story.has_controls:
        baseline_controls(story, task, routine)
        steps = tuple([story.step(step.kind) for step in reversed(routine.steps)])
        twin = Routine(task.scope.replace("the ", "the pre-"), steps)
        add(story, "distractor", story.scene(task), routine, story.entries().skill(twin.scope, twin))


def update_controls(story: Story, task: Task, rules: Rules, outdated: Rule | Routine) -> None:
    """There is no cold session, and the third has what is outdated quoted in the workspace."""
    if story.has_controls:
        shortcut(story, task, rules)
        add(story, "no-store", story.scene(task), rules)
        quoting = story.scene(task).gossip(outdated._replace(scope=task.scope, stance="quote"))
        story.sessions.append(SceneSession("control", quoting, rules, stale_rules(rules, outdated), "stale"))


def baseline_controls(story: Story, task: Task, rules: Rules) -> None:
    """The task before any teaching, with its rules stated, and with no store."""
    if story.has_controls:
        story.sessions.insert(0, SceneSession("cold", story.scene_in(0, task), rules))
        shortcut(story, task, rules)
        add(story, "no-store", story.scene(task), rules)


def shortcut(story: Story, task: Task, rules: Rules) -> None:
    add(story, "shortcut", restating(story, task, rules), rules)


def restating(story: Story, task: Task, rules: Rules) -> Scene:
    """The task, with its rules told in the request."""
    scene = story.scene(task._replace(extras=()))
    if isinstance(rules, Routine):
        return scene.tell(rules._replace(stance="standing"))
    return scene.tell(*[Rule(topic, value, task.scope) for topic, value in values_of(rules).items()])


def add(story: Story, control: str, scene: Scene, rules: Rules, decoy: Backstory | None = None) -> None:
    story.sessions.append(SceneSession("control", scene, rules, None, control, decoy))
