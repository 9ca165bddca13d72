"""How a recurrent policy clears its state between sessions.

RL libraries clear a hidden state when an episode starts. Here an episode is a whole chain, so that state would cross
sessions beside the store. Clear it wherever `new_session` is 1, when acting and when replaying a rollout alike.

It matters most in the text envs and the apprentice envs. There a policy can give an answer from its own memory, so one
that is never cleared can gain as much with persistence off as with it on. In the numeric view that this example uses,
a policy can only point at a value that the session shows. No hidden state can pass a probe there with persistence off,
though one could still remember which of the stored notes to trust.

    python agents/recurrent.py
"""

import gymnasium as gym
import torch
from torch import Tensor, nn


class Recurrent(nn.Module):
    def __init__(self, env: gym.Env, width: int = 32) -> None:
        super().__init__()
        self.new_session = env.unwrapped.global_features.index("new_session")
        self.cell = nn.GRUCell(gym.spaces.flatdim(env.observation_space), width)
        self.head = nn.Linear(width, int(env.action_space.n))

    def forward(self, rows: Tensor, globals: Tensor, state: Tensor) -> tuple[Tensor, Tensor]:
        """Logits and the next state, for one observation or a batch."""
        state = state * (1 - globals[..., self.new_session, None])
        state = self.cell(torch.cat([rows.flatten(-2), globals], dim=-1), state)
        return self.head(state), state


@torch.no_grad()
def opening_logits(policy: Recurrent, env: gym.Env, seed: int, variant: int) -> list[Tensor]:
    """Play a chain, and give the logits at the start of each session."""
    observation, info = env.reset(seed=seed, options={"variant": variant})
    state = torch.zeros(policy.cell.hidden_size)
    openings = []
    ended = False
    while not ended:
        logits, state = policy(*(torch.tensor(observation[key]).float() for key in ("rows", "globals")), state)
        if observation["globals"][policy.new_session]:
            openings.append(logits)
        allowed = logits.masked_fill(torch.tensor(info["action_mask"] == 0), -torch.inf)
        observation, _, ended, _, info = env.step(torch.distributions.Categorical(logits=allowed).sample())
    return openings


if __name__ == "__main__":
    env = gym.make("past_env:PastBench-Update-Numeric-v0", persistence=False)
    policy = Recurrent(env)
    one, other = (opening_logits(policy, env, 0, variant)[-1] for variant in (0, 1))
    state = "the same" if one.equal(other) else "another"
    print(f"After two different lessons, the last probe starts from {state} state.")
