from past_env.language.meanings import Edit
from past_env.tasks.chain_builder import ChainBuilder
from past_env.tasks.controls import procedural_controls
from past_env.tasks.fixtures import ChoreSpec


def report_routine(story: ChainBuilder) -> None:
    """Can the agent repeat four to six steps across files, mail and chat, in order, from one telling?

    A second routine is taught a week later, along with a rumour about the first.
    """
    name, (other_name,) = "the reporting routine", story.routines(1)
    story.about("Report", "Orders are up on the month before, and returns are flat.")
    length = story.public.between(4, 6)
    routine = story.routine(name, length, having=["file", "send", "post", *["post"] * (length == 6)])
    other = story.routine(other_name, 3)

    story.add("teach", story.scene(ChoreSpec("routine", name)).tell(routine), routine)

    rumour = Edit(name, "drop", story.public.pick(("file", "send")), stance="rumour")
    story.add("teach", story.scene(ChoreSpec("routine", other_name)).tell(other).gossip(rumour), other)

    story.probe("near", ChoreSpec("routine", name), routine)
    story.probe("far", ChoreSpec("routine-asked", name), routine)
    procedural_controls(story, ChoreSpec("routine", name), routine)
