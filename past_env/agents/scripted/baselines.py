"""The scripted baselines, by the names that `--agent` takes."""

from past_env.agents.protocol import Factory
from past_env.agents.scripted.apprentice.baselines import (
    ForgetfulBaseline,
    GreedyBaseline,
    HedgerBaseline,
    NearestBaseline,
    ReferenceBaseline,
    ShotgunBaseline,
)
from past_env.agents.scripted.cheats import Idle, Random
from past_env.agents.scripted.evictor import Evictor
from past_env.agents.scripted.keepers import AppendOnly, Hoarder, LatestOnly
from past_env.agents.scripted.numeric import ArrayReference
from past_env.agents.scripted.terse import Terse
from past_env.agents.scripted.uncritical import Copier, Credulous

BASELINES: dict[str, Factory] = {
    "reference": ReferenceBaseline,
    "array-reference": ArrayReference,
    "forgetful": ForgetfulBaseline,
    "nearest": NearestBaseline,
    "greedy": GreedyBaseline,
    "append-only": AppendOnly,
    "latest-only": LatestOnly,
    "hoarder": Hoarder,
    "copier": Copier,
    "credulous": Credulous,
    "evictor": Evictor,
    "terse": Terse,
    "shotgun": ShotgunBaseline,
    "hedger": HedgerBaseline,
    "idle": Idle,
    "random": Random,
}
