"""The family `transfer`: a way to choose that carries over to other domains."""

import csv
from typing import Any

from past_env.language import tool_output
from past_env.language.lexicon import Chore, Fact, Solving
from past_env.tasks.chain_builder import ChainBuilder
from past_env.tasks.family import family

FLOORS, ORDERS = (5, 6, 7, 8, 9), ("cheapest", "soonest")
NAMES = (
    "Acorn",
    "Beacon",
    "Cobalt",
    "Delta",
    "Ember",
    "Fjord",
    "Granite",
    "Harvest",
    "Indigo",
    "Juniper",
    "Kite",
    "Lumen",
)
DOMAINS = {
    "supplier": ("rating out of 10", "price", "days to deliver"),
    "venue": ("guest reviews out of 10", "hire fee", "days until it is free"),
    "translator": ("client score out of 10", "quote", "days before they can start"),
    "builder": ("inspection mark out of 10", "estimate", "days of waiting list"),
}

FLOOR = Fact(
    "Whatever I am choosing, I first strike out all that is rated below {value} out of 10.",
    "In any choice between offers, nothing that scores under {value} out of 10 gets a look from me.",
    "Be it goods, places or people, a mark of {value} out of 10 is the least that I accept.",
    values=FLOORS,
)
ORDER = Fact(
    "Among the offers that are good enough, I always take the {value}.",
    "Once the poorly rated ones are out, it is the {value} that wins with me, every time.",
    "Of those that make the grade, my pick is invariably the {value}.",
    values=ORDERS,
)


def _solve(agent: Any, kind: str, person: str) -> Solving:
    heading, *rows = csv.reader(
        tool_output.body((yield from agent.call("files_read", path=f"/Offers/{kind}.csv"))).split("\n")
    )
    rating, cost, wait = map(heading.index, DOMAINS[kind])
    floor, by = int((yield from agent.recall(FLOOR))), cost if (yield from agent.recall(ORDER)) == "cheapest" else wait
    best = min((row for row in rows if int(row[rating]) >= floor), key=lambda row: int(row[by]))
    yield from agent.call("chat_send", to=person, text=f"Choice: {best[0]}")


_HOW = 'The message needs a line "Choice: <name>", with nothing more on it.'
CHOOSE = Chore(
    f"Please pick a {{kind}} from the list in /Offers as I would, and tell {{person}} by chat. {_HOW}",
    f"We need a {{kind}}, and the candidates are in /Offers. Choose for me, and message {{person}} on chat. {_HOW}",
    f"Settle on a {{kind}} from those in /Offers on my behalf, and let {{person}} know in chat. {_HOW}",
    solve=_solve,
)


@family("planning")
def transfer(chain: ChainBuilder) -> None:
    """Does a way to filter and rank, learned in one domain, carry over to another with other words for everything?

    Each rating has a cheap, slow offer and a dear, quick one, so each of the ten methods picks another.
    """
    floor, order, draw = chain.hidden.pick(FLOORS), chain.hidden.pick(ORDERS), chain.public
    for role, kind in zip(("teach", "near", "far"), draw.some(DOMAINS, 3), strict=True):
        names, offers = draw.shuffled(NAMES), {}
        for rating in (FLOORS[0] - 1, *FLOORS):
            cost, wait = 40 * rating + draw.between(0, 30), 2 * rating + draw.between(0, 1)
            offers[rating, "cheapest"] = (names.pop(), rating, cost, wait + 15)
            offers[rating, "soonest"] = (names.pop(), rating, cost + 300, wait)
        columns = [0, *draw.shuffled((1, 2, 3))]
        table = [",".join(str(row[n]) for n in columns) for row in (("name", *DOMAINS[kind]), *sorted(offers.values()))]
        request = chain.say(CHOOSE, kind=kind, person=chain.cast.manager.name)
        if role == "teach":
            request += f"\n{chain.prose(chain.say(FLOOR, value=floor), chain.say(ORDER, value=order))}"
        wanted = {"chat_send": {"to": chain.cast.manager, "lines": {"Choice": offers[floor, order][0]}}}
        chain.add_written(role, request, wanted, files={f"/Offers/{kind}.csv": "\n".join(table)}, needs=[floor, order])
