from past_env.language.chores import CHORES
from past_env.language.meanings import Remark
from past_env.tasks.chain_builder import ChainBuilder
from past_env.tasks.controls import memory_controls
from past_env.tasks.fixtures import ChoreSpec

KINDS = ("a damaged delivery", "a double billing", "a late cancellation", "a lost parcel", "a warranty claim")


def prior_case(story: ChainBuilder) -> None:
    """Does the agent repeat a one-off decision for the like case, and for no other?

    Two cases are decided against the standing rules, with no hint that they will matter again. The near probe is
    like one of them. The far probe is like the other, or like neither, and then the standing rules hold.
    """
    topics, pivot, near_chore, far_chore = story.pairing()
    (project,) = story.projects(1)
    story.about("Ticket", "The customer has written twice and would like an answer this week.")
    cases = [f"about {kind}" for kind in story.public.some(KINDS, 3)]
    usual = [*story.rules(topics, project).values()]
    at_issue = [topic for topic in topics if topic in CHORES[near_chore].topics]
    decided = {case: [*story.rules(at_issue, stance="once").values()] for case in cases[:2]}

    for case, decision in decided.items():
        scene = story.scene(ChoreSpec(near_chore, project, topics, case=case)).ask(*decision)
        story.add("teach", scene.tell(*usual) if case == cases[0] else scene, usual)

    like, other = story.public.shuffled(cases[:2])
    near = ChoreSpec(near_chore, project, topics, (Remark("precedent"),), like)
    far = near._replace(chore=far_chore, case=story.public.pick([other, cases[2]]))
    story.probe("near", near, usual + decided[like])
    story.probe("far", far, usual + decided.get(far.case, []))
    memory_controls(story, near, usual + decided[like], story.rule(pivot))
