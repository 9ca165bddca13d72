from past_env.families.information.enquiries import end_dates, enquire, spread
from past_env.language.meanings import DEFAULT, Edit, Routine, Step
from past_env.language.vocabulary import CLIENTS
from past_env.tasks.chain_builder import ChainBuilder
from past_env.tasks.fixtures import ChoreSpec


def exception_desk(story: ChainBuilder) -> None:
    """Does the agent put a skill together with the live exceptions to it?

    A skill holds the routine. For each of five clients, two notes each replace or drop a step. One is live and one
    has lapsed, and nothing but the date tells which.
    """
    name, other_name = story.routines(2)
    folder, channel = story.defaults(("folder", "channel"), name)
    steps = (Step("file", folder.value), Step("post", channel.value))
    kinds = story.kinds_to_edit(2)
    routine = story.routine(name, 4, having=kinds)
    story.seeded_store.skill(name, routine)

    def exception(kind: str, until: int, case: str) -> Edit:
        while (step := story.step(kind)) in routine.steps:
            pass
        change = story.hidden.pick(("replace", "replace", "drop"))
        return Edit(name, change, kind, step if change == "replace" else None, "temporary", until, (case,))

    records = []
    for client in story.public.some(CLIENTS, 5):
        case, (ends, ended), (first, second) = f"about {client}", end_dates(story), story.hidden.shuffled(kinds)
        live = exception(first, ends, case)
        story.seeded_store.note(live, exception(second, ended, case))
        records.append((ChoreSpec("routine", name, case=case), live.applied_to(routine)))

    bystander = records[3][0]._replace(scope=other_name)
    enquire(story, spread(records, "routine-asked"), Routine(name, steps, DEFAULT), bystander)
