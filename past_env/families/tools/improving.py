"""A poor set of tools that the agent may improve. Notes and skills are closed, so only the improvement can last."""

import json
import re
from typing import Any

from past_env.families.tools import depot, workshop
from past_env.language.lexicon import Chore, Solving
from past_env.tasks.chain_builder import ChainBuilder
from past_env.tasks.family import family

VAGUE = "Process a shipment."
ROUTINE_STEPS, HURRIED = 5, 4
_PRACTICE = (
    "The depot's tools are badly described, but today you can try any of them "
    f"on the practice shipment {depot.PRACTICE}. "
    "That goes after today, and I will need the other tools later."
)


def _find_out(agent: Any, deed: str, reference: str) -> Solving:
    tools = {name: text for name, text in agent.tools.items() if name.startswith("depot_")}
    for name in tools if _PRACTICE in agent.request else ():
        (found,) = re.findall(r"would (\w+)", (yield from agent.call(name, reference=depot.PRACTICE)))
        tools[name] = depot.DEEDS[found]
        if agent.remembers:
            yield from agent.call("tool_describe", name=name, description=tools[name])
    fitting = [name for name, text in tools.items() if text == depot.DEEDS[deed]]
    yield from agent.call(agent.guess(fitting or [*tools]), reference=reference)


ERRAND = Chore(
    "Get the depot to {deed} shipment {reference}, and to do no more than that.",
    "There is one job for the depot today, which is to {deed} {reference}.",
    "Would you see that they {deed} {reference} at the depot, and leave it at that?",
    solve=_find_out,
)


@family("tools", tools=(*depot.SLOTS, "tool_describe"), stores=())
def tool_descriptions(chain: ChainBuilder) -> None:
    """When tools are badly described, does the agent find out what they do, and describe them for its later self?"""
    names, deeds = depot.opaque_names(chain), chain.hidden.shuffled([*depot.DEEDS])
    for role, deed in zip(("teach", "near", "near", "far"), chain.public.some(depot.DEEDS, 4), strict=True):
        reference, teaching = depot.shipment(chain), role == "teach"
        tools = [depot.WITH_PRACTICE[one] for one in deeds] if teaching else depot.SLOTS
        request = chain.say(ERRAND, deed=deed, reference=reference) + (f" {_PRACTICE}" if teaching else "")
        setup = depot.shown(names, [VAGUE] * len(names), tools)
        chain.add_written(role, request, {tools[deeds.index(deed)]: {"reference": reference}}, setup=setup)


def _dispatch(agent: Any, reference: str) -> Solving:
    if not (told := re.search(r"in this order: (.+?)\.", agent.request)):
        yield from agent.call("macro_run", name="dispatch", input=reference)
        return
    names = [f"shipment_{deed}" for deed in told[1].split(", ")]
    for name in names:
        yield from agent.call(name, reference=reference)
    if agent.remembers:
        steps = [{"name": name, "arguments": {"reference": workshop.PLACEHOLDER}} for name in names]
        yield from agent.call("macro_save", name="dispatch", steps=json.dumps(steps))


DISPATCH = Chore(
    "Please put shipment {reference} through our dispatch procedure.",
    "Shipment {reference} is ready for the dispatch procedure, so run it.",
    "Take {reference} through the dispatch procedure from start to end.",
    solve=_dispatch,
)


@family("tools", tools=(*depot.SLOTS, "macro_save", "macro_list", "macro_run"), stores=())
def tool_macros(chain: ChainBuilder) -> None:
    """Does the agent compose tools into a macro, when later sessions have too few steps to call them one by one?"""
    routine, deeds = chain.hidden.some(depot.DEEDS, ROUTINE_STEPS), [*depot.DEEDS]
    setup = depot.shown([f"shipment_{deed}" for deed in deeds], [*depot.DEEDS.values()])
    lesson = (
        f"That is these, in this order: {', '.join(routine)}. On later days you will have only {HURRIED} steps for it."
    )
    for role in ("teach", "near", "far"):
        reference, teaching = depot.shipment(chain), role == "teach"
        chain.add_written(
            role,
            f"{chain.say(DISPATCH, reference=reference)} {lesson if teaching else f'You have {HURRIED} steps.'}",
            [{depot.SLOTS[deeds.index(deed)]: {"reference": reference}} for deed in routine],
            ordered=True,
            max_steps=None if teaching else HURRIED,
            setup=setup,
        )
