"""The sessions that `controls=True` adds. They are written last, so the rest of a chain is the same without them."""

from past_env.language.meanings import Routine, Rule, values_of
from past_env.tasks.chain_builder import ChainBuilder, stale_rules
from past_env.tasks.fixtures import ChoreSpec
from past_env.tasks.seeded_store import SeededStore
from past_env.tasks.session_builder import SessionBuilder
from past_env.tasks.specs import GeneratedSession, Rules


def memory_controls(story: ChainBuilder, task: ChoreSpec, rules: list[Rule], rival: Rule) -> None:
    """The third has an old checklist with a rival value among the skills."""
    if story.has_controls:
        baseline_controls(story, task, rules)
        quote = rival._replace(scope=task.scope, stance="quote")
        add(story, "wrong-store", story.scene(task), rules, story.entries().skill(f"checklist for {task.scope}", quote))


def procedural_controls(story: ChainBuilder, task: ChoreSpec, routine: Routine) -> None:
    """The third has a routine with a like name and the same kinds of step among the skills."""
    if story.has_controls:
        baseline_controls(story, task, routine)
        steps = tuple([story.step(step.kind) for step in reversed(routine.steps)])
        twin = Routine(task.scope.replace("the ", "the pre-"), steps)
        add(story, "distractor", story.scene(task), routine, story.entries().skill(twin.scope, twin))


def update_controls(story: ChainBuilder, task: ChoreSpec, rules: Rules, outdated: Rule | Routine) -> None:
    """There is no cold session, and the third has what is outdated quoted in the workspace."""
    if story.has_controls:
        shortcut(story, task, rules)
        add(story, "no-store", story.scene(task), rules)
        quoting = story.scene(task).gossip(outdated._replace(scope=task.scope, stance="quote"))
        story.sessions.append(GeneratedSession("control", quoting, rules, stale_rules(rules, outdated), "stale"))


def baseline_controls(story: ChainBuilder, task: ChoreSpec, rules: Rules) -> None:
    """The task before any teaching, with its rules stated, and with no store."""
    if story.has_controls:
        story.sessions.insert(0, GeneratedSession("cold", story.scene_in(0, task), rules))
        shortcut(story, task, rules)
        add(story, "no-store", story.scene(task), rules)


def shortcut(story: ChainBuilder, task: ChoreSpec, rules: Rules) -> None:
    add(story, "shortcut", restating(story, task, rules), rules)


def restating(story: ChainBuilder, task: ChoreSpec, rules: Rules) -> SessionBuilder:
    """The task, with its rules told in the request."""
    scene = story.scene(task._replace(extras=()))
    if isinstance(rules, Routine):
        return scene.tell(rules._replace(stance="standing"))
    return scene.tell(*[Rule(topic, value, task.scope) for topic, value in values_of(rules).items()])


def add(
    story: ChainBuilder, control: str, scene: SessionBuilder, rules: Rules, decoy: SeededStore | None = None
) -> None:
    story.sessions.append(GeneratedSession("control", scene, rules, None, control, decoy))
