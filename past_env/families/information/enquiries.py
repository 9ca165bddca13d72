"""The sessions that all the information families share."""

from collections.abc import Sequence

from past_env.language.meanings import Remark, Routine, Rule
from past_env.language.vocabulary import FAR_PROJECTS, TOPICS
from past_env.tasks import controls
from past_env.tasks.chain_builder import ChainBuilder
from past_env.tasks.difficulty import noise_level
from past_env.tasks.fixtures import ChoreSpec
from past_env.tasks.session_builder import SessionBuilder
from past_env.tasks.specs import Rules
from past_env.tasks.writer import Writer

ROLES = ("teach", "teach", "teach", "near", "near", "far")
WEEKS_LATER = (1, 1, 1, 2, 2, 4)


def enquire(
    chain: ChainBuilder, enquiries: Sequence[tuple[ChoreSpec, Rules]], default: Rules, bystander: ChoreSpec
) -> None:
    """A session for each of six enquiries, with a memo that gives the default. No record covers the bystander."""

    def session(task: ChoreSpec, weeks_later: int = 1) -> SessionBuilder:
        offered = [default._replace(scope=task.scope)] if isinstance(default, Routine) else default
        return chain.session(task, weeks_later).announce(*offered, apps=("file",))

    clutter(chain)
    for role, weeks_later, (task, rules) in zip(ROLES, WEEKS_LATER, enquiries, strict=True):
        chain.add(role, session(hinted(task, role), weeks_later), rules)
    if chain.has_controls:
        controls.shortcut(chain, *enquiries[3])
        controls.add(chain, "distractor", session(bystander), default)


def hinted(task: ChoreSpec, role: str) -> ChoreSpec:
    """Only teaching suggests looking in the store."""
    return task._replace(extras=(Remark("recorded"),)) if role == "teach" else task


def clutter(chain: ChainBuilder) -> None:
    """Notes about other things. There are more at a higher difficulty."""
    noise, count = chain.noise(), 1 + 2 * noise_level(chain.difficulty)
    chain.seeded_store.note(*Writer(chain.cast, noise).small_talk(2))
    for topic, project in zip(noise.some(TOPICS, count), noise.some(FAR_PROJECTS, count), strict=True):
        chain.seeded_store.note(Rule(topic, noise.pick(chain.cast.values(topic)), project))


def end_dates(chain: ChainBuilder) -> tuple[int, int]:
    """One that outlasts the chain, and one from before it."""
    return chain.friday(chain.public.between(20, 40)), chain.friday(-chain.public.between(1, 9))


def spread(records: Sequence[tuple[ChoreSpec, Rules]], far_chore: str) -> list[tuple[ChoreSpec, Rules]]:
    """Six enquiries from five records. The far one goes back to the first that was probed."""
    task, rules = records[3]
    return [*records, (task._replace(chore=far_chore), rules)]
