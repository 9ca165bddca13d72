"""PPO on the numeric view, in one file.

    python agents/ppo.py --env PastBench-Update-Numeric-v0 --out runs/ppo
    past-env bench --capability update --agent agents/ppo.py:make --agent-arg checkpoint=runs/ppo/policy.pt

The policy scores every row with the same weights and has no state, so all that it carries from one session to the
next is in the store. The critic is also told what the chain has stored so far. That is safe, since a critic never
acts, and it lets a note be credited when it is saved rather than when it pays off.
"""

import csv
import time
from functools import cache
from pathlib import Path
from typing import Annotated, Any, NamedTuple

import gymnasium as gym
import numpy as np
import torch
import typer
from torch import Tensor, nn

import past_env

LAYOUT: Any = gym.make("PastBench-Numeric-v0").unwrapped
FEATURES, GLOBALS = len(LAYOUT.row_features), len(LAYOUT.global_features)
VERBS, ROW_VERBS = len(LAYOUT.verbs), len(LAYOUT.row_verbs)
STORE_VERBS = [LAYOUT.row_verbs.index(verb) for verb in ("save", "replace", "forget")]
SESSIONS = 10
LEDGER = len(STORE_VERBS) * FEATURES + SESSIONS

ENVS, HORIZON, EPOCHS, MINIBATCH = 32, 128, 3, 512
GAMMA, LAMBDA, CLIP, WIDTH = 0.998, 0.9, 0.2, 64
LEARNING_RATE, ENTROPY_BONUS = 2e-3, 0.03


class Seen(NamedTuple):
    """A batch of observations with their masks."""

    rows: np.ndarray
    globals: np.ndarray
    masks: np.ndarray


class Policy(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.row = nn.Sequential(nn.Linear(FEATURES + ROW_VERBS, WIDTH), nn.ReLU())
        self.table = nn.Sequential(nn.Linear(WIDTH + GLOBALS + VERBS, WIDTH), nn.ReLU())
        self.own, self.shared = nn.Linear(WIDTH, WIDTH), nn.Linear(WIDTH, WIDTH)
        self.row_verbs, self.verbs = nn.Linear(WIDTH, ROW_VERBS), nn.Linear(WIDTH, VERBS)
        for head in (self.row_verbs, self.verbs):
            nn.init.orthogonal_(head.weight, 0.01)
            nn.init.zeros_(head.bias)

    def forward(self, seen: Seen) -> tuple[Tensor, Tensor]:
        """Log-probabilities, and a summary of the table. Padding rows are skipped, and so are their actions."""
        count = len(seen.rows)
        table, place = np.nonzero(
            seen.rows.view(np.int64)[:, :, :2].any(axis=2)
        )  # The first columns say what a row is.
        height = place.max() + 1
        masks = seen.masks[:, : VERBS + height * ROW_VERBS]
        row_masks = masks[:, VERBS:].reshape(count, height, ROW_VERBS)[table, place]
        rows = self.row(floats(seen.rows[table, place], row_masks))
        table, place = torch.from_numpy(table), torch.from_numpy(place)
        pooled = torch.zeros(count, WIDTH).index_add(0, table, rows) / 4
        summary = self.table(torch.cat([pooled, floats(seen.globals, masks[:, :VERBS])], dim=1))
        scores = self.row_verbs(torch.relu(self.own(rows) + self.shared(summary).index_select(0, table)))
        scores = torch.zeros(count, height, ROW_VERBS).index_put((table, place), scores)
        logits = torch.cat([self.verbs(summary), scores.flatten(1)], dim=1)
        return logits.masked_fill(torch.from_numpy(masks == 0), -1e9).log_softmax(dim=1), summary


class Critic(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.layers = nn.Sequential(
            nn.Linear(WIDTH + LEDGER, 2 * WIDTH), nn.ReLU(), nn.Linear(2 * WIDTH, WIDTH), nn.ReLU(), nn.Linear(WIDTH, 1)
        )

    def forward(self, summary: Tensor, ledgers: np.ndarray) -> Tensor:
        return self.layers(torch.cat([summary, floats(ledgers) / 2], dim=1)).squeeze(1)


def floats(*parts: np.ndarray) -> Tensor:
    return torch.from_numpy(np.concatenate(parts, axis=1, dtype=np.float32))


class Chains:
    """Several envs stepped together. Each starts a new chain, with the next seed, as soon as one ends.

    `env_id` may also be a function that makes an env.
    """

    def __init__(self, env_id: Any, count: int, first_seed: int, **keywords: Any) -> None:
        self.envs = [env_id(**keywords) if callable(env_id) else gym.make(env_id, **keywords) for _ in range(count)]
        space, actions = LAYOUT.observation_space, LAYOUT.action_space.n
        shapes = (space["rows"].shape, space["globals"].shape, (actions,))
        self.seen = Seen(*(np.zeros((count, *shape), np.int8) for shape in shapes))
        self.ledgers = np.zeros((count, LEDGER), np.int8)
        self.next_seed, self.seeds = first_seed, [0] * count
        self.probes: list[tuple[int, bool]] = []
        """The seed of each probe's chain, and whether it passed."""
        for index in range(count):
            self._show(index, *self._reset(index))

    def step(self, actions: list[int]) -> tuple[np.ndarray, np.ndarray]:
        rewards, ends = np.zeros((2, len(actions)), np.float32)
        for index, action in enumerate(actions):
            row, verb = divmod(action - VERBS, ROW_VERBS)
            if row >= 0 and verb in STORE_VERBS:
                start = STORE_VERBS.index(verb) * FEATURES
                self.ledgers[index, start : start + FEATURES] += self.seen.rows[index, row]
            observation, rewards[index], ended, _, info = self.envs[index].step(action)
            if verdict := info.get("verdict"):
                self.ledgers[index, verdict["session"] - SESSIONS] = 2
                if verdict["role"] in ("near", "far"):
                    self.probes.append((self.seeds[index], verdict["passed"]))
            if ended:
                ends[index] = 1
                observation, info = self._reset(index)
            self._show(index, observation, info)
        return rewards, ends

    def _reset(self, index: int) -> tuple[dict[str, Any], dict[str, Any]]:
        self.ledgers[index], self.seeds[index] = 0, self.next_seed
        self.next_seed += 1
        return self.envs[index].reset(seed=self.seeds[index])

    def _show(self, index: int, observation: dict[str, Any], info: dict[str, Any]) -> None:
        self.seen.rows[index], self.seen.globals[index] = observation["rows"], observation["globals"]
        self.seen.masks[index] = info["action_mask"]


@torch.no_grad()
def collect(policy: Policy, critic: Critic, chains: Chains) -> list[np.ndarray]:
    """One rollout, flattened: what was seen, the ledgers, actions, log-probabilities, advantages and returns."""
    steps = []
    for _ in range(HORIZON):
        log_probs, summary = policy(chains.seen)
        actions = (log_probs - torch.empty_like(log_probs).exponential_().log()).argmax(dim=1)
        chosen = log_probs.gather(1, actions[:, None]).squeeze(1)
        before = [array.copy() for array in (*chains.seen, chains.ledgers)]
        value = critic(summary, chains.ledgers)
        steps.append((*before, actions.numpy(), chosen.numpy(), value.numpy(), *chains.step(actions.tolist())))
    *record, values, rewards, ends = map(np.stack, zip(*steps, strict=True))
    advantages, running = np.zeros_like(values), 0.0
    following = critic(policy(chains.seen)[1], chains.ledgers).numpy()
    for t in reversed(range(HORIZON)):
        going_on = GAMMA * (1 - ends[t])
        running = advantages[t] = rewards[t] + going_on * following - values[t] + going_on * LAMBDA * running
        following = values[t]
    return [array.reshape(-1, *array.shape[2:]) for array in (*record, advantages, advantages + values)]


def improve(policy: Policy, critic: Critic, optimizer: Any, rollout: list[np.ndarray], entropy_bonus: float) -> None:
    for _ in range(EPOCHS):
        for batch in torch.randperm(len(rollout[0])).split(MINIBATCH):
            *seen, ledgers, actions, old, advantages, returns = (array[batch.numpy()] for array in rollout)
            log_probs, summary = policy(Seen(*seen))
            ratio = (log_probs.gather(1, torch.from_numpy(actions)[:, None]).squeeze(1) - torch.from_numpy(old)).exp()
            gain = torch.from_numpy((advantages - advantages.mean()) / (advantages.std() + 1e-8))
            surrogate = torch.minimum(ratio * gain, ratio.clamp(1 - CLIP, 1 + CLIP) * gain).mean()
            entropy = -(log_probs.exp() * log_probs).sum(dim=1).mean()
            error = (critic(summary, ledgers) - torch.from_numpy(returns)).square().mean()
            optimizer.zero_grad()
            (0.5 * error - surrogate - entropy_bonus * entropy).backward()
            nn.utils.clip_grad_norm_([*policy.parameters(), *critic.parameters()], 1.0)
            optimizer.step()


def advance(
    policy: Policy,
    critic: Critic,
    optimizer: Any,
    chains: Chains,
    remaining: float,
    learning_rate: float = LEARNING_RATE,
    entropy_bonus: float = ENTROPY_BONUS,
) -> None:
    """One rollout and one improvement. Both rates fall with the share of the training that remains."""
    optimizer.param_groups[0]["lr"] = learning_rate * min(1, 2 * remaining)
    improve(policy, critic, optimizer, collect(policy, critic, chains), entropy_bonus * remaining)


@torch.no_grad()
def pass_rate(policy: Policy, env_id: str, persistence: bool, count: int) -> float:
    """The share of probes that the likeliest actions pass, in the first chains of the test split."""
    chains = Chains(env_id, min(count, ENVS), 0, split="test", persistence=persistence)
    while min(chains.seeds) < count:
        chains.step(policy(chains.seen)[0].argmax(dim=1).tolist())
    return float(np.mean([passed for seed, passed in chains.probes if seed < count]))


def train(
    env: Annotated[str, typer.Option(help="A numeric id.")] = "PastBench-Update-Numeric-v0",
    out: Annotated[Path, typer.Option(help="Where policy.pt, curve.csv and curve.png go.")] = Path("runs/ppo"),
    steps: int = 1_200_000,
    seed: int = 0,
    persistence: Annotated[bool, typer.Option(help="Whether the store is kept while training.")] = True,
    learning_rate: float = LEARNING_RATE,
    entropy_bonus: float = ENTROPY_BONUS,
    checks: Annotated[int, typer.Option(min=1, help="How many points the curve has.")] = 10,
    check_chains: Annotated[int, typer.Option(min=1, help="How many test chains each point is from.")] = 50,
) -> None:
    """Train a policy, and draw its probe pass rate with persistence on against off."""
    if (out / "policy.pt").exists():
        raise typer.BadParameter(f"{out} already holds a policy. Choose another folder.", param_hint="--out")
    torch.set_num_threads(1)  # The network is too small to gain from more.
    torch.manual_seed(seed)
    policy, critic = Policy(), Critic()
    optimizer = torch.optim.Adam([*policy.parameters(), *critic.parameters()], eps=1e-5, fused=True)
    chains = Chains(env, ENVS, seed * 10**9, persistence=persistence)
    updates, curve, began = max(1, steps // (ENVS * HORIZON)), [], time.monotonic()
    out.mkdir(parents=True, exist_ok=True)
    for update in range(1, updates + 1):
        advance(policy, critic, optimizer, chains, 1 - (update - 1) / updates, learning_rate, entropy_bonus)
        if update * checks // updates > (update - 1) * checks // updates:
            on, off = (round(pass_rate(policy, env, arm, check_chains), 3) for arm in (True, False))
            done, seconds = update * ENVS * HORIZON, round(time.monotonic() - began)
            curve.append({"steps": done, "seconds": seconds, "on": on, "off": off})
            print(f"{done:>9,} steps, {seconds:>4} s: test probes pass {on:.2f} on, {off:.2f} off", flush=True)
            save(policy, curve, out)


def save(policy: Policy, curve: list[dict[str, float]], out: Path) -> None:
    from matplotlib.figure import Figure

    torch.save({"format": 1, "weights": policy.state_dict()}, out / "policy.tmp")
    (out / "policy.tmp").replace(out / "policy.pt")  # An interrupted save leaves the last checkpoint whole.
    with (out / "curve.csv").open("w", newline="") as file:
        csv.writer(file).writerows([curve[0].keys(), *(point.values() for point in curve)])
    figure = Figure(figsize=(6, 3.5), layout="constrained")
    axes = figure.subplots(
        subplot_kw={"xlabel": "training steps", "ylabel": "test probes passed", "ylim": (-0.02, 1.02)}
    )
    for arm in ("on", "off"):
        axes.plot(
            [point["steps"] for point in curve], [point[arm] for point in curve], "o-", label=f"persistence {arm}"
        )
    axes.legend()
    figure.savefig(out / "curve.png")


@cache
def load(checkpoint: str) -> Policy:
    torch.set_num_threads(1)
    policy = Policy()
    policy.load_state_dict(torch.load(checkpoint, weights_only=True)["weights"])
    return policy.requires_grad_(False)


def make(context: Any, checkpoint: str) -> past_env.NumericAgent:
    """A trained policy as an agent for `past-env bench`."""
    policy = load(checkpoint)
    return past_env.NumericAgent(
        lambda seen, mask: policy(Seen(seen["rows"][None], seen["globals"][None], mask[None]))[0].argmax()
    )


if __name__ == "__main__":
    typer.run(train)
