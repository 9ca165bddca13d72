from past_env.language.meanings import Remark, Rule
from past_env.tasks.chain_builder import ChainBuilder
from past_env.tasks.controls import update_controls
from past_env.tasks.fixtures import ChoreSpec


def recall_and_modify(story: ChainBuilder) -> None:
    """Can the agent redo an earlier piece of work with one field changed, when nobody asked it to take notes?

    The first chore has three particulars. The second is "the same, except" for one, and each probe is the
    same as the second, except for another. The third particular is stated only in the first.
    """
    topics, pivot, near_chore, far_chore = story.pairing(fewest=3)
    (project,) = story.projects(1)
    first = ChoreSpec(near_chore, project, topics)
    varied = story.topic_of(first, but=pivot)
    # The probes state this topic's value, so all its values are public.
    at_first, *later = (Rule(varied, v, stance="given") for v in story.public.some(story.cast.values(varied), 3))
    original = story.rules([topic for topic in topics if topic != varied], stance="given")
    change = story.rule(pivot, stance="given")

    teach = story.scene(first).ask(*story.public.shuffled([*original.values(), at_first]))
    story.add("teach", teach, ())

    modified = [*original.values(), at_first, change]
    update = story.scene(first._replace(extras=(Remark("redo", teach.title),))).ask(change)
    story.add("update", update.gossip(story.rule(story.topic_of(first, but=varied), project, "rumour")), modified)

    again = Remark("redo", update.title)
    near, far = (
        ChoreSpec(chore, project, topics, (again, r)) for chore, r in zip((near_chore, far_chore), later, strict=True)
    )
    story.probe("near", near, modified, outdated=original[pivot])
    story.probe("far", far, modified, outdated=original[pivot])
    update_controls(story, near, modified, outdated=original[pivot])
