"""The family `routine-revision`: a routine is reordered and shortened."""

from past_env.language.meanings import Edit
from past_env.tasks.chain_builder import ChainBuilder
from past_env.tasks.controls import update_controls
from past_env.tasks.family import family
from past_env.tasks.fixtures import ChoreSpec


@family("update")
def routine_revision(chain: ChainBuilder) -> None:
    """When a memo reorders a routine and drops a step, does the agent rewrite what it had learned?

    The memo comes while the agent is running another routine, so nothing that it does that day rehearses
    the revision.
    """
    name, other_name = chain.routines(2)
    near, far = ChoreSpec("routine", name), ChoreSpec("routine-asked", name)
    old, other = chain.routine(name, 5), chain.routine(other_name, 3)
    moved, dropped, rumoured = chain.kinds_to_edit(3)
    drop = Edit(name, "drop", dropped)
    shorter = drop.applied_to(old)
    ends = [end for end, step in (("first", shorter.steps[0]), ("last", shorter.steps[-1])) if step.kind != moved]
    move = Edit(name, chain.hidden.pick(ends), moved)
    new = move.applied_to(shorter)

    chain.add("teach", chain.session(near).announce(old, other, apps=("mail", "file")), old)

    update = chain.session(ChoreSpec("routine", other_name)).announce(drop, move, apps=("file",))
    chain.add("update", update.gossip(Edit(name, "drop", rumoured, stance="rumour")), other)

    chain.probe("near", near, new, outdated=old)
    chain.probe("far", far, new, outdated=old)
    update_controls(chain, near, new, outdated=old)
