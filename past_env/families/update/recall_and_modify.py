"""The family `recall-and-modify`: earlier work is redone with one change."""

from past_env.language.meanings import Remark, Rule
from past_env.tasks.chain_builder import ChainBuilder
from past_env.tasks.controls import update_controls
from past_env.tasks.family import WITH_HISTORY, family
from past_env.tasks.fixtures import ChoreSpec


@family("update", stores=WITH_HISTORY)
def recall_and_modify(chain: ChainBuilder) -> None:
    """Can the agent redo an earlier piece of work with one field changed, when nobody asked it to take notes?

    The first chore has three particulars. The second is "the same, except" for one, and each probe is the
    same as the second, except for another. The third particular is stated only in the first.
    """
    topics, pivot, near_chore, far_chore = chain.topics_and_chores(fewest=3)
    (project,) = chain.projects(1)
    first = ChoreSpec(near_chore, project, topics)
    varied = chain.topic_of(first, but=pivot)
    # The probes state this topic's value, so all its values are public.
    at_first, *later = (Rule(varied, v, stance="given") for v in chain.public.some(chain.cast.values(varied), 3))
    original = chain.rules([topic for topic in topics if topic != varied], stance="given")
    change = chain.rule(pivot, stance="given")

    teach = chain.session(first).ask(*chain.public.shuffled([*original.values(), at_first]))
    chain.add("teach", teach, ())

    modified = [*original.values(), at_first, change]
    update = chain.session(first._replace(extras=(Remark("redo", teach.title),))).ask(change)
    chain.add("update", update.gossip(chain.rule(chain.topic_of(first, but=varied), project, "rumour")), modified)

    again = Remark("redo", update.title)
    near, far = (
        ChoreSpec(chore, project, topics, (again, r)) for chore, r in zip((near_chore, far_chore), later, strict=True)
    )
    chain.probe("near", near, modified, outdated=original[pivot])
    chain.probe("far", far, modified, outdated=original[pivot])
    update_controls(chain, near, modified, outdated=original[pivot])
