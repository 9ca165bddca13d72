"""How requests are put into words: a frame from `ASKING` around one of the chore's own phrasings.

The last third of each list appears only in the `ood-phrasing` and `ood` splits.
"""

from past_env.language.chores import CHORES
from past_env.language.templates import Templates

ASKING = Templates({
    "request": (
        "For {scope}, please {clause}.",
        "This is for {scope}: could you {clause}?",
        "I need you to {clause}, which is for {scope}.",
        "Something for {scope}: {clause}.",
        "On behalf of {scope}, would you {clause}?",
        "Here is a job that comes under {scope}: {clause}.",
    ),
})  # fmt: skip

CLAUSES = Templates({name: chore.phrasings for name, chore in CHORES.items() if chore.do})
ROUTINE_REQUESTS = Templates({name: chore.phrasings for name, chore in CHORES.items() if not chore.do})
