"""The family `exception-desk`: a stored routine with live and lapsed exceptions."""

from past_env.families.information.enquiries import end_dates, enquire, spread
from past_env.language.meanings import DEFAULT, Edit, Routine, Step
from past_env.language.vocabulary import CLIENTS
from past_env.tasks.chain_builder import ChainBuilder
from past_env.tasks.family import family
from past_env.tasks.fixtures import ChoreSpec


@family("information")
def exception_desk(chain: ChainBuilder) -> None:
    """Does the agent put a skill together with the live exceptions to it?

    A skill holds the routine. For each of five clients, two notes each replace or drop a step. One is live and one
    has lapsed, and nothing but the date tells which.
    """
    name, other_name = chain.routines(2)
    folder, channel = chain.defaults(("folder", "channel"), name)
    steps = (Step("file", folder.value), Step("post", channel.value))
    kinds = chain.kinds_to_edit(2)
    routine = chain.routine(name, 4, having=kinds)
    chain.seeded_store.skill(name, routine)

    def exception(kind: str, until: int, case: str) -> Edit:
        while (step := chain.step(kind)) in routine.steps:
            pass
        change = chain.hidden.pick(("replace", "replace", "drop"))
        return Edit(name, change, kind, step if change == "replace" else None, "temporary", until, (case,))

    records = []
    for client in chain.public.some(CLIENTS, 5):
        case, (ends, ended), (first, second) = f"about {client}", end_dates(chain), chain.hidden.shuffled(kinds)
        live = exception(first, ends, case)
        chain.seeded_store.note(live, exception(second, ended, case))
        records.append((ChoreSpec("routine", name, case=case), live.applied_to(routine)))

    bystander = records[3][0]._replace(scope=other_name)
    enquire(chain, spread(records, "routine-asked"), Routine(name, steps, DEFAULT), bystander)
