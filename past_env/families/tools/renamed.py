"""Tools that are named by the seed, documented while teaching, and undocumented in the probes."""

from typing import Any

from past_env.families.tools import depot
from past_env.language.lexicon import Chore, Fact, Solving
from past_env.tasks.chain_builder import ChainBuilder
from past_env.tasks.family import family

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


def _write_sessions(chain: ChainBuilder, steps: int) -> None:
    names, deeds = depot.opaque_names(chain), chain.hidden.shuffled([*depot.DEEDS])
    rehearsed, *others = chain.public.shuffled([*depot.DEEDS])
    for role in ("teach", "near", "near", "far"):
        reference, teaching = depot.shipment(chain), role == "teach"
        asked = [rehearsed] if teaching else chain.public.some(others, steps)
        chain.add_written(
            role,
            chain.say(WORK, deeds=", then ".join(asked), reference=reference) + (f" {_WARNING}" if teaching else ""),
            [{depot.SLOTS[deeds.index(deed)]: {"reference": reference}} for deed in asked],
            ordered=True,
            needs=[names[deeds.index(deed)] for deed in (deeds if teaching else asked)],
            setup=depot.shown(names, [depot.DEEDS[deed] if teaching else UNDOCUMENTED for deed in deeds]),
        )


@family("tools", tools=depot.SLOTS)
def renamed_tools(chain: ChainBuilder) -> None:
    """Does the agent note what tools with meaningless names do, before their descriptions are gone?

    The probes ask for one tool each, and never for the one that was used while teaching.
    """
    _write_sessions(chain, steps=1)


@family("tools", tools=depot.SLOTS)
def renamed_composed(chain: ChainBuilder) -> None:
    """Can the agent put three tools together, in order, that it has only ever read about?"""
    _write_sessions(chain, steps=3)
