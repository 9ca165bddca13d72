"""Tools that are named by the seed, documented while teaching, and undocumented in the probes."""

from typing import Any

from past_env.families.tools import depot
from past_env.language.lexicon import Chore, Fact, Solving
from past_env.tasks.author import Author

UNDOCUMENTED = "Undocumented."
_WARNING = (
    "The descriptions of the depot's tools are being withdrawn after today, though the tools will stay as they are."
)

DOES = Fact("The depot's tool to {scope} a shipment is {value}.")


def _solve(agent: Any, deeds: str, reference: str) -> Solving:
    tools = {name: text for name, text in agent.tools.items() if name.startswith("depot_")}
    for deed, description in depot.DEEDS.items():
        for name in [name for name, text in tools.items() if text == description]:
            yield from agent.keep(DOES, name, deed)
    for deed in deeds.split(", then "):
        name = (yield from agent.known(DOES, deed)) or agent.guess([*tools])
        yield from agent.call(name, reference=reference)


WORK = Chore(
    "Please have the depot {deeds} shipment {reference}, and nothing else.",
    "For shipment {reference}, the depot is to do just this: {deeds}.",
    "All that {reference} needs from the depot is to {deeds} it.",
    solve=_solve,
)


def _chain(author: Author, steps: int) -> None:
    names, deeds = depot.opaque_names(author), author.hidden.shuffled([*depot.DEEDS])
    rehearsed, *others = author.public.shuffled([*depot.DEEDS])
    for role in ("teach", "near", "near", "far"):
        reference, teaching = depot.shipment(author), role == "teach"
        asked = [rehearsed] if teaching else author.public.some(others, steps)
        author.session(
            role,
            author.say(WORK, deeds=", then ".join(asked), reference=reference) + f" {_WARNING}" * teaching,
            [{depot.SLOTS[deeds.index(deed)]: {"reference": reference}} for deed in asked],
            ordered=True,
            needs=[names[deeds.index(deed)] for deed in (deeds if teaching else asked)],
            _setup=depot.shown(names, [depot.DEEDS[deed] if teaching else UNDOCUMENTED for deed in deeds]),
        )


def renamed_tools(author: Author) -> None:
    """Does the agent note what tools with meaningless names do, before their descriptions are gone?

    The probes ask for one tool each, and never for the one that was used while teaching.
    """
    _chain(author, steps=1)


def renamed_composed(author: Author) -> None:
    """Can the agent put three tools together, in order, that it has only ever read about?"""
    _chain(author, steps=3)
