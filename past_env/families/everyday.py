"""The one-session chain of `PastWorkspace-v0`: an ordinary chore, with all that it needs in the request."""

from functools import partial

from past_env.language.chores import CHORES
from past_env.tasks.chain_builder import EVERYDAY_CHORES, ChainBuilder
from past_env.tasks.family import Family
from past_env.tasks.fixtures import ChoreSpec
from past_env.tasks.splits import DRAWN_CHORES

DRAWN_EVERYDAY = [name for name in DRAWN_CHORES if name in EVERYDAY_CHORES]


def everyday_family(chore: str | None) -> Family:
    """The family whose one session has this chore, or a random one. It is in no registry, since it has no probe."""
    return Family("everyday", "", partial(add_everyday_chore, chore=chore))


def add_everyday_chore(chain: ChainBuilder, chore: str | None) -> None:
    drawn = chain.public.pick(DRAWN_EVERYDAY)  # Drawn even if a chore is named, so that later draws are the same.
    chore = chore or drawn
    kind = CHORES[chore]
    if kind.do is None:
        routine = chain.routine(chain.routines(1)[0], length=3)
        chain.add("cold", chain.session(ChoreSpec(chore, routine.scope)).tell(routine), routine)
        return
    topics = tuple(topic for topic in kind.topics if topic == kind.needs or chain.public.random() < 0.5)
    task = ChoreSpec(chore, chain.public.pick(chain.projects(1) + chain.teams(1)), topics)
    chain.add("cold", chain.session(task).ask(*chain.rules(topics, stance="given").values()), ())
