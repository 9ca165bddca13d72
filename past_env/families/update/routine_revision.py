from past_env.language.meanings import Edit
from past_env.tasks.chain_builder import ChainBuilder
from past_env.tasks.controls import update_controls
from past_env.tasks.fixtures import ChoreSpec


def routine_revision(story: ChainBuilder) -> None:
    """When a memo reorders a routine and drops a step, does the agent rewrite what it had learned?

    The memo comes while the agent is running another routine, so nothing that it does that day rehearses
    the revision.
    """
    name, other_name = story.routines(2)
    near, far = ChoreSpec("routine", name), ChoreSpec("routine-asked", name)
    old, other = story.routine(name, 5), story.routine(other_name, 3)
    moved, dropped, rumoured = story.kinds_to_edit(3)
    drop = Edit(name, "drop", dropped)
    shorter = drop.applied_to(old)
    ends = [end for end, step in (("first", shorter.steps[0]), ("last", shorter.steps[-1])) if step.kind != moved]
    move = Edit(name, story.hidden.pick(ends), moved)
    new = move.applied_to(shorter)

    story.add("teach", story.scene(near).announce(old, other, apps=("mail", "file")), old)

    update = story.scene(ChoreSpec("routine", other_name)).announce(drop, move, apps=("file",))
    story.add("update", update.gossip(Edit(name, "drop", rumoured, stance="rumour")), other)

    story.probe("near", near, new, outdated=old)
    story.probe("far", far, new, outdated=old)
    update_controls(story, near, new, outdated=old)
