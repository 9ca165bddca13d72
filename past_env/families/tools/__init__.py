"""Mastering tools: choosing and calling them, learning them without their documents, and improving them."""

from past_env.families.tools import basics, depot, freight, improving, renamed
from past_env.tasks.registry import WITHIN_A_SESSION, written_family

FAMILIES = (
    written_family(basics.tool_choice, "tools", depot.SLOTS, exempt=WITHIN_A_SESSION),
    written_family(basics.tool_arguments, "tools", freight.TOOLS, exempt=WITHIN_A_SESSION)._replace(
        measure=basics.parts
    ),
    written_family(basics.tool_faults, "tools", freight.TOOLS, exempt=WITHIN_A_SESSION),
    written_family(renamed.renamed_tools, "tools", depot.SLOTS),
    written_family(renamed.renamed_composed, "tools", depot.SLOTS),
    written_family(improving.tool_descriptions, "tools", (*depot.SLOTS, "tool_describe"), stores=()),
    written_family(improving.tool_macros, "tools", (*depot.SLOTS, "macro_save", "macro_list", "macro_run"), stores=()),
)
