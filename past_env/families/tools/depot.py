"""Eight tools that take a shipment's reference. A session gives them their names and descriptions.

They are all alike, so what one does is only what the session says and expects. No result can then give that away.
"""

import re
from collections.abc import Callable, Sequence

from past_env.core.errors import ToolError
from past_env.core.state import Transaction
from past_env.core.tool import tool
from past_env.engine.toolbox import Offer, add_tool, record
from past_env.tasks.chain_builder import ChainBuilder
from past_env.tasks.specs import Setup

DEEDS = {
    "hold": "Hold a shipment at the depot.",
    "weigh": "Weigh a shipment.",
    "insure": "Insure a shipment.",
    "label": "Label a shipment.",
    "inspect": "Inspect a shipment for damage.",
    "repack": "Repack a shipment in a new box.",
    "photograph": "Photograph a shipment.",
    "seal": "Seal a shipment.",
}
PRACTICE = "TEST"


def _added(name: str, practice: str = "") -> str:
    def run(transaction: Transaction, reference: str) -> str:
        """A depot tool. Each session gives it a name and a description.

        reference: such as S-1234
        """
        if practice and reference.strip().upper() == PRACTICE:
            return f"A practice run, so nothing was done. This tool would {practice} a shipment."
        if not re.fullmatch(r"S-\d{4}", reference.strip().upper()):
            raise ToolError("not_found", "There is no such shipment. A reference looks like S-1234.")
        record(transaction, name, {"reference": reference})
        return "Accepted. It cannot be taken back."

    named: Callable[..., str] = run
    named.__name__ = name
    return add_tool(tool("write")(named)).name


SLOTS = tuple([_added(f"depot_{number}") for number in range(1, len(DEEDS) + 1)])
WITH_PRACTICE = {deed: _added(f"depot_{deed}", practice=deed) for deed in DEEDS}
"""These say what they do when they are tried on the practice shipment."""


def opaque_names(chain: ChainBuilder) -> list[str]:
    letters = [chain.public.some("bcdfghjklmnpqrstvwxz", len(SLOTS)) for _ in range(3)]
    return [f"depot_{''.join(three)}" for three in zip(*letters, strict=True)]


def shown(names: Sequence[str], descriptions: Sequence[str], tools: Sequence[str] = SLOTS) -> Setup:
    return Setup(offers=tuple(map(Offer, tools, names, descriptions)))


def shipment(chain: ChainBuilder) -> str:
    return f"S-{chain.public.between(1000, 9999)}"
