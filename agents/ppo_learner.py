"""PPO as a learner, continued from round to round.

    past-env evolve --learner agents/ppo_learner.py:PPO --capability update --rounds 4 --out studies/ppo

It learns from the batch's environment, and ships the version with the best validation score. A snapshot's policy.pt is
a checkpoint for agents/ppo.py too.
"""

from functools import partial
from pathlib import Path
from typing import Any

import ppo
import torch


class PPO:
    def __init__(self, home: Path, steps: int = 300_000, seed: int = 0) -> None:
        """`steps` are those of one round."""
        self.path = home / "policy.pt"
        self.seed = int(seed)
        self.updates = max(1, int(steps) // (ppo.ENVS * ppo.HORIZON))
        if not self.path.exists():
            self.save(self.new_parts(0), {})

    def update(self, batch: Any) -> int:
        parts = self.new_parts(batch.round)
        saved = torch.load(self.path, weights_only=True)
        for name, part in parts.items():
            part.load_state_dict(saved[name])
        chains = ppo.Chains(batch.env, ppo.ENVS, torch.initial_seed() * 10**6, numeric=True)
        for done in range((batch.round - 1) * self.updates, batch.round * self.updates):
            ppo.advance(*parts.values(), chains, 1 - done / (batch.rounds * self.updates))
        scores = saved["scores"]
        self.save(parts, scores)
        if batch.queries_left:
            scores[batch.round] = batch.validate()
            self.save(parts, scores)
        return max(reversed(scores), key=scores.get, default=batch.round)

    def agent(self) -> Any:
        return partial(ppo.make, checkpoint=str(self.path))

    def new_parts(self, round: int) -> dict[str, Any]:
        torch.set_num_threads(1)
        torch.manual_seed(self.seed * 1000 + round)  # So that a round that is made again comes out the same.
        return ppo.new_parts("features")

    def save(self, parts: dict[str, Any], scores: dict[int, float]) -> None:
        states = {name: part.state_dict() for name, part in parts.items()}
        torch.save({"format": 1, "scores": scores, **states}, self.path)
