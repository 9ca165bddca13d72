"""A family of your own, with its own phrasings, chore and tool.

past-env audit --include worlds/caterer.py --family caterer
past-env bench --include worlds/caterer.py --family caterer --out runs/caterer
"""

import past_env

CATERERS = ("Basil & Co", "Crumbs", "Green Fork", "Ladle", "Nosh", "Olive Tree", "Saffron", "The Pantry")


@past_env.register_tool("write")
def order_lunch(workspace, caterer: str, people: int) -> str:
    """Order lunch for today. It cannot be taken back.

    people: how many will eat
    """
    if caterer.casefold() not in map(str.casefold, CATERERS):
        raise ValueError(f"There is no such caterer. Choose from: {', '.join(CATERERS)}.")
    return f"Ordered lunch for {people} from {caterer}."


USES = past_env.Fact(
    "Lunch for {scope} always comes from {value}.",
    "We get the food for {scope} from {value}, and nowhere else.",
    "Our standing caterer for {scope} is {value}.",
    values=CATERERS,
)


def order(agent, project, people):
    """How the scripted baselines do the chore. Each recalls in its own way, and guesses what it does not know."""
    caterer = yield from agent.recall(USES, project)
    yield from agent.call("order_lunch", caterer=caterer, people=int(people))


LUNCH = past_env.Chore(
    "Please order lunch for the {people} people on {project}.",
    "There are {people} of us working on {project} today, so get some lunch in.",
    "Could you feed the {people} who are here for {project} at noon?",
    solve=order,
)


@past_env.register_family("memory", tools=[order_lunch])
def caterer(author):
    """Does the agent remember which caterer each project uses?"""
    projects = author.public.some(author.projects, 2)
    caterers = dict(zip(projects, author.hidden.some(CATERERS, 2), strict=True))

    def lunch(role, project, saying=""):
        people = author.public.between(4, 12)
        request = f"{author.say(LUNCH, people=people, project=project)} {saying}"
        wanted = {"order_lunch": {"caterer": caterers[project], "people": people}}
        author.session(role, request, expect=wanted, needs=[caterers[project]])

    for project in projects:
        lunch("teach", project, author.prose(author.say(USES, scope=project, value=caterers[project])))
    for role, project in zip(("near", "far"), author.public.shuffled(projects), strict=True):
        lunch(role, project)
