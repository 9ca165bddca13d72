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
        self.path, self.seed = home / "policy.pt", int(seed)
        self.updates = max(1, int(steps) // (ppo.ENVS * ppo.HORIZON))
        torch.set_num_threads(1)
        torch.manual_seed(self.seed)
        self.policy, self.critic = ppo.Policy(), ppo.Critic()
        self.optimizer = torch.optim.Adam([*self.policy.parameters(), *self.critic.parameters()], eps=1e-5, fused=True)
        self.parts = {"weights": self.policy, "critic": self.critic, "optimizer": self.optimizer}
        self.scores: dict[int, float] = {}
        if not self.path.exists():
            self.save()
        saved = torch.load(self.path, weights_only=True)
        self.scores = saved["scores"]
        for name, part in self.parts.items():
            part.load_state_dict(saved[name])

    def update(self, batch: Any) -> int:
        stream = self.seed * 1000 + batch.round
        torch.manual_seed(stream)  # So that a round that is made again comes out the same.
        chains = ppo.Chains(batch.env, ppo.ENVS, stream * 10**6, numeric=True)
        for done in range((batch.round - 1) * self.updates, batch.round * self.updates):
            ppo.advance(self.policy, self.critic, self.optimizer, chains, 1 - done / (batch.rounds * self.updates))
        self.save()
        if batch.queries_left:
            self.scores[batch.round] = batch.validate()
            self.save()
        return max(reversed(self.scores), key=self.scores.__getitem__, default=batch.round)

    def agent(self) -> Any:
        return partial(ppo.make, checkpoint=str(self.path))

    def save(self) -> None:
        states = {name: part.state_dict() for name, part in self.parts.items()}
        torch.save({"format": 1, "scores": self.scores, **states}, self.path)
