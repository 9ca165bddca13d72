"""The family `report-routine`: a routine that is told once."""

from past_env.language.meanings import Edit
from past_env.tasks.chain_builder import ChainBuilder
from past_env.tasks.controls import procedural_controls
from past_env.tasks.family import family
from past_env.tasks.fixtures import ChoreSpec


@family("procedural")
def report_routine(chain: ChainBuilder) -> None:
    """Can the agent repeat four to six steps across files, mail and chat, in order, from one telling?

    A second routine is taught a week later, along with a rumour about the first.
    """
    name, (other_name,) = "the reporting routine", chain.routines(1)
    chain.about("Report", "Orders are up on the month before, and returns are flat.")
    length = chain.public.between(4, 6)
    kinds = ["file", "send", "post"]
    if length == 6:  # There are only five kinds of step.
        kinds.append("post")
    routine = chain.routine(name, length, having=kinds)
    other = chain.routine(other_name, 3)

    chain.add("teach", chain.session(ChoreSpec("routine", name)).tell(routine), routine)

    rumour = Edit(name, "drop", chain.public.pick(("file", "send")), stance="rumour")
    chain.add("teach", chain.session(ChoreSpec("routine", other_name)).tell(other).gossip(rumour), other)

    chain.probe("near", ChoreSpec("routine", name), routine)
    chain.probe("far", ChoreSpec("routine-asked", name), routine)
    procedural_controls(chain, ChoreSpec("routine", name), routine)
