"""Ways to give a model a memory. Each leaves the tools that read the store, since some families come with it filled."""

from past_env.agents.llm.component import Component
from past_env.agents.llm.designs.at_home import FullContext, Journal
from past_env.agents.llm.designs.in_store import KeyValue, Notes, Tools
from past_env.agents.llm.designs.reflect import Reflect
from past_env.agents.llm.designs.vector import Vector

DESIGNS: dict[str, type[Component]] = {
    "tools": Tools,
    "notes": Notes,
    "journal": Journal,
    "keyvalue": KeyValue,
    "vector": Vector,
    "full-context": FullContext,
    "reflect": Reflect,
}
