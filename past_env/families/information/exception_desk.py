from past_env.families.information.enquiries import enquire, spread
from past_env.families.jobs import Task
from past_env.families.story import Story
from past_env.language.meanings import DEFAULT, Edit, Routine, Step
from past_env.language.vocabulary import CHANNELS, CLIENTS, FOLDERS


def exception_desk(story: Story) -> None:
    """Does the agent put a skill together with the live exceptions to it?

    A skill holds the routine. For each of five clients, one note changes a step for months to come, and another
    dropped a step until a date that has passed.
    """
    name, other_name = story.routines(2)
    steps = (Step("file", story.public.pick(FOLDERS)), Step("post", story.public.pick(CHANNELS)))
    kinds = story.kinds_to_edit(3)
    routine = story.routine(name, 4, having=kinds)
    story.backstory.skill(name, routine)

    records = []
    for client in story.public.some(CLIENTS, 5):
        case, kind = (f"about {client}",), story.hidden.pick(kinds[:1] if "share" in kinds else kinds)
        while (step := story.step(kind)) in routine.steps:
            pass
        live = Edit(name, "replace", kind, step, "temporary", story.friday(story.public.between(20, 40)), case)
        dropped = story.hidden.pick([other for other in kinds if other != kind])
        lapsed = Edit(name, "drop", dropped, None, "temporary", story.friday(-story.public.between(1, 9)), case)
        story.backstory.note(live, lapsed)
        records.append((Task("routine", name, case=case[0]), live.applied_to(routine)))

    bystander = records[3][0]._replace(scope=other_name)
    enquire(story, spread(records, "routine-asked"), Routine(name, steps, DEFAULT), bystander)
