"""Planning and reflection, graded by state. Each file has a family's phrasings, its chain, and its solver.

A solver is lent to the scripted baselines. It is given observations only, and never the author's draws.
"""

from past_env.families.planning import diagnose, long_goal, replan, revise, search_strategy, transfer, triage
from past_env.tasks.registry import WITHIN_A_SESSION, written_family

_FURTHER = "The answer is in the workspace, but further away than the call budget reaches."

FAMILIES = (
    written_family(replan.replan, "planning"),
    written_family(diagnose.diagnose, "planning", exempt=WITHIN_A_SESSION)._replace(measure=diagnose.stages),
    written_family(revise.revise, "planning", exempt=WITHIN_A_SESSION),
    written_family(triage.triage, "planning"),
    written_family(search_strategy.search_strategy, "planning", exempt={"no_leak": _FURTHER}),
    written_family(transfer.transfer, "planning"),
    written_family(long_goal.long_goal, "planning")._replace(measure=long_goal.progress),
)
