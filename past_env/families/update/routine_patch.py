"""The family `routine-patch`: one step of a routine is replaced."""

from past_env.language.meanings import Edit
from past_env.language.vocabulary import STEPS
from past_env.tasks.chain_builder import ChainBuilder
from past_env.tasks.controls import update_controls
from past_env.tasks.family import family
from past_env.tasks.fixtures import ChoreSpec


@family("update")
def routine_patch(chain: ChainBuilder) -> None:
    """When one step of a routine is replaced, does the agent patch that step and keep the rest in order?

    The update names only the step that changes, so the rest must come from the first session. A second
    routine is taught alongside and stays as it is.
    """
    name, other_name = chain.routines(2)
    near, far = ChoreSpec("routine", name), ChoreSpec("routine-asked", name)
    (kind,) = chain.kinds_to_edit(1)
    old, other = chain.routine(name, 4, having=[kind]), chain.routine(other_name, 3)
    kept = [step.kind for step in old.steps if step.kind != kind]
    patch = Edit(name, "replace", kind, chain.step(chain.hidden.pick([new for new in STEPS if new not in kept])))
    new = patch.applied_to(old)

    chain.add("teach", chain.session(near).tell(old, other), old)

    rumour = Edit(name, "drop", chain.hidden.pick(kept), stance="rumour")
    chain.add("update", chain.session(near).tell(patch).gossip(rumour), new, stale=old)

    chain.probe("near", near, new, outdated=old)
    chain.probe("far", far, new, outdated=old)
    update_controls(chain, near, new, outdated=old)
