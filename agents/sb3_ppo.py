"""Stock MaskablePPO on the numeric view.

    python agents/sb3_ppo.py --out runs/sb3.zip
    past-env bench --capability update --agent agents/sb3_ppo.py:make --agent-arg checkpoint=runs/sb3.zip

An action points at a row, which a flat network has to learn anew for each position. So the features are a score for
each action, from weights that all rows share. `--flat` trains the library's default network instead.
Neither has any state, so there is nothing to clear between sessions.
"""

from functools import cache
from pathlib import Path
from typing import Any

import torch
import typer
from sb3_contrib import MaskablePPO
from stable_baselines3.common.env_util import make_vec_env
from stable_baselines3.common.torch_layers import BaseFeaturesExtractor
from torch import nn

import past_env

SETTINGS = {
    "n_steps": 128,
    "batch_size": 512,
    "n_epochs": 3,
    "learning_rate": 2e-3,
    "ent_coef": 0.02,
    "gae_lambda": 0.9,
}
torch.set_num_threads(1)
load = cache(MaskablePPO.load)


class Scores(BaseFeaturesExtractor):
    def __init__(self, space: Any) -> None:
        super().__init__(space, 6 + 5 * 64)
        self.row, self.table = nn.Linear(64, 48), nn.Linear(48 + 16, 48)
        self.verbs, self.row_verbs = nn.Linear(48, 6), nn.Linear(48, 5)

    def forward(self, seen: dict[str, torch.Tensor]) -> torch.Tensor:
        shown = seen["rows"].amax(dim=2, keepdim=True)
        height = int(shown.sum(dim=1).max())  # The rest is padding.
        rows = self.row(seen["rows"][:, :height])
        table = self.table(torch.cat([(rows.relu() * shown[:, :height]).sum(dim=1) / 4, seen["globals"]], dim=1))
        pointed = self.row_verbs((rows + table[:, None]).relu()) * shown[:, :height]
        return nn.functional.pad(
            torch.cat([self.verbs(table.relu()), pointed.flatten(1)], dim=1), (0, 5 * (64 - height))
        )


def train(
    env: str = "PastBench-Update-Numeric-v0", out: Path = Path("runs/sb3.zip"), steps: int = 400_000, flat: bool = False
) -> None:
    if out.exists():
        raise typer.BadParameter(f"{out} already exists. Choose another path.", param_hint="--out")
    scoring = {"features_extractor_class": Scores, "share_features_extractor": False, "ortho_init": False}
    network = {} if flat else scoring | {"net_arch": {"pi": [], "vf": [64]}}
    model = MaskablePPO(
        "MultiInputPolicy", make_vec_env(env, 32), gamma=0.998, policy_kwargs=network, seed=0, verbose=1, **SETTINGS
    )
    if not flat:  # The scores are the logits already.
        nn.init.eye_(model.policy.action_net.requires_grad_(False).weight)
    model.learn(steps, log_interval=10).save(out)


def make(context: Any, checkpoint: str) -> past_env.NumericAgent:
    model = load(checkpoint)
    return past_env.NumericAgent(lambda seen, mask: model.predict(seen, action_masks=mask, deterministic=True)[0])


if __name__ == "__main__":
    typer.run(train)
