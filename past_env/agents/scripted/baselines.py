"""The scripted baselines, by the names that `--agent` takes."""

from past_env.agents.protocol import Factory
from past_env.agents.scripted.cheats import Hedger, Idle, Random, Shotgun
from past_env.agents.scripted.evictor import Evictor
from past_env.agents.scripted.forgetful import Forgetful
from past_env.agents.scripted.keepers import AppendOnly, Hoarder, LatestOnly, Reference
from past_env.agents.scripted.numeric import ArrayReference

BASELINES: dict[str, Factory] = {
    "reference": Reference,
    "array-reference": ArrayReference,
    "forgetful": Forgetful,
    "append-only": AppendOnly,
    "latest-only": LatestOnly,
    "hoarder": Hoarder,
    "evictor": Evictor,
    "shotgun": Shotgun,
    "hedger": Hedger,
    "idle": Idle,
    "random": Random,
}
