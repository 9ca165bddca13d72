"""Stock MaskablePPO on the numeric view.

    python agents/sb3_ppo.py --out runs/sb3.zip
    past-env bench --capability update --agent agents/sb3_ppo.py:make --agent-arg checkpoint=runs/sb3.zip

Its policy has no state, so there is nothing to clear between sessions.
"""

from functools import cache
from pathlib import Path
from typing import Any

import torch
import typer
from sb3_contrib import MaskablePPO
from stable_baselines3.common.env_util import make_vec_env

import past_env

torch.set_num_threads(1)
load = cache(MaskablePPO.load)


def train(env: str = "PastBench-Update-Numeric-v0", out: Path = Path("runs/sb3.zip"), steps: int = 600_000) -> None:
    if out.exists():
        raise typer.BadParameter(f"{out} already exists. Choose another path.", param_hint="--out")
    settings: dict[str, Any] = {
        "n_steps": 128,
        "batch_size": 256,
        "n_epochs": 4,
        "learning_rate": 1e-3,
        "ent_coef": 0.02,
    }
    model = MaskablePPO("MultiInputPolicy", make_vec_env(env, 16), gamma=0.998, seed=0, verbose=1, **settings)
    model.learn(steps, log_interval=20).save(out)


def make(context: Any, checkpoint: str) -> past_env.NumericAgent:
    model = load(checkpoint)
    return past_env.NumericAgent(lambda seen, mask: model.predict(seen, action_masks=mask, deterministic=True)[0])


if __name__ == "__main__":
    typer.run(train)
