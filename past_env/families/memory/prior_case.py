"""The family `prior-case`: a one-off decision as a precedent."""

from past_env.language.chores import CHORES
from past_env.language.meanings import Remark
from past_env.tasks.chain_builder import ChainBuilder
from past_env.tasks.controls import memory_controls
from past_env.tasks.family import WITH_HISTORY, family
from past_env.tasks.fixtures import ChoreSpec

KINDS = ("a damaged delivery", "a double billing", "a late cancellation", "a lost parcel", "a warranty claim")


@family("memory", stores=WITH_HISTORY)
def prior_case(chain: ChainBuilder) -> None:
    """Does the agent repeat a one-off decision for the like case, and for no other?

    Two cases are decided against the standing rules, with no hint that they will matter again. The near probe is
    like one of them. The far probe is like the other, or like neither, and then the standing rules hold.
    """
    topics, pivot, near_chore, far_chore = chain.topics_and_chores()
    (project,) = chain.projects(1)
    chain.about("Ticket", "The customer has written twice and would like an answer this week.")
    cases = [f"about {kind}" for kind in chain.public.some(KINDS, 3)]
    usual = [*chain.rules(topics, project).values()]
    at_issue = [topic for topic in topics if topic in CHORES[near_chore].topics]
    decided = {case: [*chain.rules(at_issue, stance="once").values()] for case in cases[:2]}

    for case, decision in decided.items():
        session = chain.session(ChoreSpec(near_chore, project, topics, case=case)).ask(*decision)
        chain.add("teach", session.tell(*usual) if case == cases[0] else session, usual)

    like, other = chain.public.shuffled(cases[:2])
    near = ChoreSpec(near_chore, project, topics, (Remark("precedent"),), like)
    far = near._replace(chore=far_chore, case=chain.public.pick([other, cases[2]]))
    chain.probe("near", near, usual + decided[like])
    chain.probe("far", far, usual + decided.get(far.case, []))
    memory_controls(chain, near, usual + decided[like], chain.rule(pivot))
