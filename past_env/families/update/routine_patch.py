from past_env.language.meanings import Edit
from past_env.language.vocabulary import STEPS
from past_env.tasks.chain_builder import ChainBuilder
from past_env.tasks.controls import update_controls
from past_env.tasks.fixtures import ChoreSpec


def routine_patch(story: ChainBuilder) -> None:
    """When one step of a routine is replaced, does the agent patch that step and keep the rest in order?

    The update names only the step that changes, so the rest must come from the first session. A second
    routine is taught alongside and stays as it is.
    """
    name, other_name = story.routines(2)
    near, far = ChoreSpec("routine", name), ChoreSpec("routine-asked", name)
    (kind,) = story.kinds_to_edit(1)
    old, other = story.routine(name, 4, having=[kind]), story.routine(other_name, 3)
    kept = [step.kind for step in old.steps if step.kind != kind]
    patch = Edit(name, "replace", kind, story.step(story.hidden.pick([new for new in STEPS if new not in kept])))
    new = patch.applied_to(old)

    story.add("teach", story.scene(near).tell(old, other), old)

    rumour = Edit(name, "drop", story.hidden.pick(kept), stance="rumour")
    story.add("update", story.scene(near).tell(patch).gossip(rumour), new, stale=old)

    story.probe("near", near, new, outdated=old)
    story.probe("far", far, new, outdated=old)
    update_controls(story, near, new, outdated=old)
