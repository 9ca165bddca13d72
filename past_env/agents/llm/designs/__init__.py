"""Ways to give a model a memory. Each leaves the tools that read the store, since some families come with it filled."""

from past_env.agents.llm.designs.at_home import FullContext, Journal
from past_env.agents.llm.designs.in_store import KeyValue, Notes, Tools
from past_env.agents.llm.designs.reflect import Reflect
from past_env.agents.llm.designs.vector import Vector
from past_env.agents.llm.parts import Part

DESIGNS: dict[str, type[Part]] = {
    "tools": Tools,
    "notes": Notes,
    "journal": Journal,
    "keyvalue": KeyValue,
    "vector": Vector,
    "full-context": FullContext,
    "reflect": Reflect,
}
