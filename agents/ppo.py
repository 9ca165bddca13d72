"""PPO on the numeric view, in one file. It learns from the view's features, or from its tokens.

    python agents/ppo.py --env PastBench-Update-Numeric-v0 --out runs/ppo
    python agents/ppo.py --env-arg observation=tokens --out runs/tokens
    past-env bench --capability update --agent agents/ppo.py:make --agent-arg checkpoint=runs/ppo/policy.pt

It differs from textbook PPO in three ways.

- The policy is a pointer network: it scores every row with the same weights. It has no state, so all that it carries
  from one session to the next is in the store.
- The critic sees more than the policy: a ledger of the features of what the chain has stored so far. That is safe,
  since a critic never acts, and it lets a note be credited when it is saved and not only when it pays off.
- From tokens, the policy first imitates the env's expert, while its text encoder also learns to predict each row's
  features. The features are only ever targets. The policy's input is the token observation alone.
"""

import csv
import json
import time
from functools import cache, partial
from pathlib import Path
from typing import Annotated, Any, NamedTuple

import gymnasium as gym
import numpy as np
import torch
import typer
from torch import Tensor, nn
from torch.nn import functional

import past_env

LAYOUT: Any = gym.make("PastBench-Numeric-v0").unwrapped
FEATURES, GLOBALS = len(LAYOUT.row_features), len(LAYOUT.global_features)
VERBS, ROW_VERBS = len(LAYOUT.verbs), len(LAYOUT.row_verbs)
STORE_VERBS = [LAYOUT.row_verbs.index(verb) for verb in ("save", "replace", "forget")]
SESSIONS = 10
"""The ledger marks each of so many finished sessions. After them, as in a lifelong stream, what it holds fades."""
LEDGER, FADING = len(STORE_VERBS) * FEATURES + SESSIONS, 0.8

ENVS, HORIZON, EPOCHS, MINIBATCH = 32, 128, 3, 512
GAMMA, LAMBDA, CLIP, WIDTH = 0.998, 0.9, 0.2, 64
LEARNING_RATE, ENTROPY_BONUS = 2e-3, 0.03

TOKEN_LAYOUT: Any = gym.make("PastBench-Numeric-v0", observation="tokens").unwrapped
WORD_WIDTH, TEXT_WIDTH = 32, 96
REACH = 3
"""The text encoder's convolutions see so many tokens to each side."""
RUN = 8
"""A minibatch of tokens is made of runs of so many steps. They show much the same rows, which are then read once."""
IMITATION_RATE, IMITATION_EPOCHS, IMITATION_MINIBATCH = 4e-3, 2, 128
OWN_ACTIONS = 0.2
"""While it imitates, the policy takes this share of the actions, so that it learns to recover from its own mistakes."""

FEATURE_DEFAULTS = {
    "imitation_steps": 0,
    "steps": 1_200_000,
    "learning_rate": LEARNING_RATE,
    "entropy_bonus": ENTROPY_BONUS,
}
TOKEN_DEFAULTS = {"imitation_steps": 60_000, "steps": 40_000, "learning_rate": 1e-4, "entropy_bonus": 0.0}


class Seen(NamedTuple):
    """A batch of observations of features, with their masks."""

    rows: np.ndarray
    globals: np.ndarray
    masks: np.ndarray

    @classmethod
    def of(cls, observation: dict[str, Any], mask: np.ndarray) -> "Seen":
        """A batch of one."""
        return cls(*(array.astype(np.int8)[None] for array in (observation["rows"], observation["globals"], mask)))


class SeenTokens(NamedTuple):
    """A batch of observations of tokens, with their masks."""

    rows: np.ndarray
    globals: np.ndarray
    masks: np.ndarray
    lengths: np.ndarray
    marks: np.ndarray

    @classmethod
    def of(cls, observation: dict[str, Any], mask: np.ndarray) -> "SeenTokens":
        """A batch of one, in small types, since a rollout holds thousands."""
        arrays = (observation["rows"], observation["globals"], mask, observation["lengths"], observation["marks"])
        return cls(*(array.astype(np.int16)[None] for array in arrays))


class Policy(nn.Module):
    """The policy for `observation="features"` and `"box"`."""

    def __init__(self) -> None:
        super().__init__()
        self.row = nn.Sequential(nn.Linear(FEATURES + ROW_VERBS, WIDTH), nn.ReLU())
        self.table = nn.Sequential(nn.Linear(WIDTH + GLOBALS + VERBS, WIDTH), nn.ReLU())
        self.own, self.shared = nn.Linear(WIDTH, WIDTH), nn.Linear(WIDTH, WIDTH)
        self.row_verbs, self.verbs = map(evened, (nn.Linear(WIDTH, ROW_VERBS), nn.Linear(WIDTH, VERBS)))

    def forward(self, seen: Seen) -> tuple[Tensor, Tensor]:
        """Log-probabilities, and a summary of the table. Padding rows are skipped, and so are their actions."""
        is_row = seen.rows.view(np.int64)[:, :, :2].any(axis=2)  # The first 16 columns say what kind of row it is.
        sample, place = np.nonzero(is_row)
        rows = self.row(floats(seen.rows[sample, place], row_masks(seen)[sample, place]))
        owner = torch.from_numpy(sample)
        pooled = torch.zeros(len(seen.rows), WIDTH).index_add(0, owner, rows) / 4
        summary = self.table(torch.cat([pooled, floats(seen.globals, seen.masks[:, :VERBS])], dim=1))
        scores = self.row_verbs(torch.relu(self.own(rows) + self.shared(summary).index_select(0, owner)))
        return masked_log_probs(self.verbs(summary), scores, sample, place, seen.masks), summary


class TextEncoder(nn.Module):
    """Turns each row's tokens into a vector: embeddings, two convolutions, and the maximum over the tokens.

    Each token is also told whether the request has it, alone and after the same token. So a name can be matched with
    the request's without having been seen in training.
    """

    def __init__(self, vocabulary_size: int) -> None:
        super().__init__()
        self.words = nn.Embedding(vocabulary_size, WORD_WIDTH)
        self.matches = nn.Linear(2, WORD_WIDTH, bias=False)
        self.near, self.far = nn.Linear(3 * WORD_WIDTH, 64), nn.Linear(3 * 64, TEXT_WIDTH)
        self.norm = nn.LayerNorm(TEXT_WIDTH)
        nn.init.normal_(self.words.weight, std=0.2)

    def forward(self, seen: SeenTokens, sample: np.ndarray, place: np.ndarray) -> Tensor:
        """A vector for each of these rows. Rows with the same text and the same request are read once."""
        rows, lengths = seen.rows[sample, place], seen.lengths[sample, place]
        requests = np.arange(len(rows)) - place  # For each row, which of them is its request.
        texts = numbered([row.tobytes() for row in rows])
        _, distinct, which = np.unique(texts * len(rows) + texts[requests], return_index=True, return_inverse=True)

        # The distinct rows end to end, each with enough padding that no token's convolutions reach another row.
        padded = np.pad(rows[distinct], ((0, 0), (0, REACH))).astype(np.int64)
        lengths = lengths[distinct].astype(np.int64)
        spans = lengths + REACH
        tokens = padded[np.arange(padded.shape[1]) < spans[:, None]]
        size = self.words.num_embeddings
        in_context = np.repeat(texts[requests[distinct]], spans) * size + tokens
        pairs = in_context * size + np.roll(tokens, 1)
        of_request = np.repeat(place[distinct] == 0, spans)
        matches = [np.isin(keys, keys[of_request]) & ~of_request & (tokens > 0) for keys in (in_context, pairs)]

        hidden = self.words(torch.from_numpy(tokens)) + self.matches(floats(np.stack(matches, axis=1)))
        hidden = self.near(with_neighbours(hidden, 1)).relu()
        hidden = self.far(with_neighbours(hidden, 2))
        starts = torch.from_numpy(lengths.cumsum() - lengths)
        pooled = functional.embedding_bag(torch.from_numpy(np.flatnonzero(tokens)), hidden, starts, mode="max")
        return self.norm(pooled).index_select(0, torch.from_numpy(which))


class Mixer(nn.Module):
    """Lets each row see the request, the whole table, and the rows before it."""

    def __init__(self) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(TEXT_WIDTH)
        self.message = nn.Linear(TEXT_WIDTH, WIDTH)
        self.own = nn.Linear(TEXT_WIDTH + WIDTH, 2 * WIDTH)
        self.shared = nn.Linear(TEXT_WIDTH + WIDTH, 2 * WIDTH)
        self.out = nn.Linear(2 * WIDTH, TEXT_WIDTH)

    def forward(self, rows: Tensor, owner: Tensor, requests: Tensor) -> Tensor:
        normed = self.norm(rows)
        messages = self.message(normed).relu() / 4
        pooled = torch.zeros(len(requests), WIDTH).index_add(0, owner, messages)
        running = messages.cumsum(dim=0) - messages
        earlier = running - running.index_select(0, requests[owner])
        shared = self.shared(torch.cat([normed.index_select(0, requests), pooled], dim=1))
        own = self.own(torch.cat([normed, earlier], dim=1))
        return rows + self.out(torch.relu(own + shared.index_select(0, owner)))


class TokenPolicy(nn.Module):
    """The policy for `observation="tokens"`, with the view's own vocabulary."""

    def __init__(self) -> None:
        super().__init__()
        self.encoder = TextEncoder(int(TOKEN_LAYOUT.observation_space["rows"].high.max()) + 1)
        self.marks = nn.Linear(len(TOKEN_LAYOUT.row_features) + ROW_VERBS, TEXT_WIDTH)
        self.globals = nn.Linear(len(TOKEN_LAYOUT.global_features) + VERBS, TEXT_WIDTH)
        self.mixers = nn.ModuleList([Mixer() for _ in range(3)])
        self.norm = nn.LayerNorm(TEXT_WIDTH)
        self.row_verbs = evened(nn.Linear(TEXT_WIDTH, ROW_VERBS))
        self.verbs = evened(nn.Linear(TEXT_WIDTH, VERBS))
        self.features = nn.Linear(TEXT_WIDTH, FEATURES)
        nn.init.normal_(self.marks.weight, std=0.5)
        nn.init.normal_(self.globals.weight, std=0.3)

    def forward(self, seen: SeenTokens) -> tuple[Tensor, Tensor]:
        """Log-probabilities, and a summary of the table. The critic's errors do not flow back through the summary."""
        log_probs, summary, _ = self.read(seen)
        return log_probs, summary.detach()

    def read(self, seen: SeenTokens) -> tuple[Tensor, Tensor, Tensor]:
        """Log-probabilities, the summary, and a vector for every row that is not padding."""
        sample, place = np.nonzero(seen.lengths)
        owner, requests = torch.from_numpy(sample), torch.from_numpy(np.flatnonzero(place == 0))
        rows = self.encoder(seen, sample, place)
        rows = rows + self.marks(floats(seen.marks[sample, place], row_masks(seen)[sample, place]))
        rows = rows.index_add(0, requests, self.globals(floats(seen.globals, seen.masks[:, :VERBS])))
        for mixer in self.mixers:
            rows = mixer(rows, owner, requests)
        rows = self.norm(rows)
        summary = rows.index_select(0, requests)
        log_probs = masked_log_probs(self.verbs(summary), self.row_verbs(rows), sample, place, seen.masks)
        return log_probs, summary, rows


class Critic(nn.Module):
    def __init__(self, summary_width: int = WIDTH) -> None:
        super().__init__()
        self.layers = nn.Sequential(
            nn.Linear(summary_width + LEDGER, 2 * WIDTH),
            nn.ReLU(),
            nn.Linear(2 * WIDTH, WIDTH),
            nn.ReLU(),
            nn.Linear(WIDTH, 1),
        )

    def forward(self, summary: Tensor, ledgers: np.ndarray) -> Tensor:
        return self.layers(torch.cat([summary, floats(ledgers) / 2], dim=1)).squeeze(1)


def evened(layer: nn.Linear) -> nn.Linear:
    """A last layer, set to start with all actions about equally likely."""
    nn.init.orthogonal_(layer.weight, 0.01)
    nn.init.zeros_(layer.bias)
    return layer


def floats(*parts: np.ndarray) -> Tensor:
    return torch.from_numpy(np.concatenate(parts, axis=1, dtype=np.float32))


def numbered(items: list[bytes]) -> np.ndarray:
    """A number for each item, which equal items share."""
    numbers: dict[bytes, int] = {}
    return np.array([numbers.setdefault(item, len(numbers)) for item in items])


def with_neighbours(tokens: Tensor, distance: int) -> Tensor:
    """Each token's vector, between those of the tokens at this distance before and after it."""
    return torch.cat([tokens.roll(distance, 0), tokens, tokens.roll(-distance, 0)], dim=1)


def row_masks(seen: Any) -> np.ndarray:
    return seen.masks[:, VERBS:].reshape(len(seen.masks), -1, ROW_VERBS)


def masked_log_probs(verbs: Tensor, scores: Tensor, sample: np.ndarray, place: np.ndarray, masks: np.ndarray) -> Tensor:
    """Log-probabilities of the actions up to the tallest table's, from the scores of the verbs and of the rows."""
    where = torch.from_numpy(sample), torch.from_numpy(place)
    scores = torch.zeros(len(verbs), place.max() + 1, ROW_VERBS).index_put(where, scores)
    logits = torch.cat([verbs, scores.flatten(1)], dim=1)
    return logits.masked_fill(torch.from_numpy(masks[:, : logits.shape[1]] == 0), -1e9).log_softmax(dim=1)


def sampled(log_probs: Tensor) -> Tensor:
    return (log_probs - torch.empty_like(log_probs).exponential_().log()).argmax(dim=1)


class Chains:
    """Several envs stepped together. Each starts a new chain, with the next seed, as soon as one ends.

    `env_id` may also be a function that makes an env.
    """

    def __init__(self, env_id: Any, count: int, first_seed: int, **keywords: Any) -> None:
        self.envs = [env_id(**keywords) if callable(env_id) else gym.make(env_id, **keywords) for _ in range(count)]
        if not hasattr(self.envs[0].unwrapped, "row_verbs"):
            raise ValueError(f"{env_id} has no rows to point at. Give a -Numeric id other than the apprentice suite's.")
        self.kind = SeenTokens if keywords.get("observation") == "tokens" else Seen
        self.ledgers = np.zeros((count, LEDGER), np.float32)
        self.next_seed = first_seed
        self.seeds = [0] * count
        self.probes: list[tuple[int, bool]] = []
        """The seed of each probe's chain, and whether it passed."""
        self.seen = self._batch([self._reset(index) for index in range(count)])

    def step(self, actions: list[int]) -> tuple[np.ndarray, np.ndarray]:
        rewards, ends = np.zeros((2, len(actions)), np.float32)
        shown = []
        for index, (env, action) in enumerate(zip(self.envs, actions, strict=True)):
            row, verb = divmod(action - VERBS, ROW_VERBS)
            if row >= 0 and verb in STORE_VERBS:
                start = STORE_VERBS.index(verb) * FEATURES
                self.ledgers[index, start : start + FEATURES] += env.unwrapped.features()["rows"][row]
            observation, rewards[index], ends[index], _, info = env.step(action)
            if "verdict" in info:
                self._end_session(index, info["verdict"]["role"] in ("near", "far"), info["verdict"]["passed"])
            elif info.get("graded"):  # The views "box" and "tokens" tell the same in numbers.
                self._end_session(index, info["probe"], info["passed"])
            shown.append(self._reset(index) if ends[index] else (observation, info))
        self.seen = self._batch(shown)
        return rewards, ends

    def _end_session(self, index: int, is_probe: bool, passed: bool) -> None:
        stored, finished = np.split(self.ledgers[index], [-SESSIONS])
        if finished.all():
            stored *= FADING
        else:
            finished[finished.argmin()] = 2
        if is_probe:
            self.probes.append((self.seeds[index], bool(passed)))

    def _reset(self, index: int) -> tuple[dict[str, Any], dict[str, Any]]:
        self.ledgers[index] = 0
        self.seeds[index] = self.next_seed
        self.next_seed += 1
        return self.envs[index].reset(seed=self.seeds[index])

    def _batch(self, shown: list[tuple[dict[str, Any], dict[str, Any]]]) -> Any:
        singles = [self.kind.of(observation, (info | observation)["action_mask"]) for observation, info in shown]
        return self.kind(*map(np.concatenate, zip(*singles, strict=True)))


def flattened(steps: list[tuple[np.ndarray, ...]]) -> list[np.ndarray]:
    """The parts of a rollout as arrays, with an entry for each env at each step."""
    return [np.concatenate(part) for part in zip(*steps, strict=True)]


def minibatches(count: int, size: int, run: int) -> list[np.ndarray]:
    """The indexes of a flattened rollout, shuffled in runs of one env's consecutive steps."""
    indexes = torch.arange(count)
    if run > 1:
        indexes = indexes.view(HORIZON, -1).T
    order = indexes.reshape(-1, run)[torch.randperm(count // run)]
    return [batch.numpy() for batch in order.flatten().split(size)]


def descend(optimizer: Any, loss: Tensor) -> None:
    optimizer.zero_grad()
    loss.backward()
    nn.utils.clip_grad_norm_([weights for group in optimizer.param_groups for weights in group["params"]], 1.0)
    optimizer.step()


def imitate(policy: Any, optimizer: Any, chains: Chains, remaining: float) -> None:
    """One rollout in which the expert labels every step, and a few passes over it. This is DAgger."""
    steps = []
    for _ in range(HORIZON):
        labels = [env.unwrapped.expert_action() for env in chains.envs]
        features = np.stack([env.unwrapped.features()["rows"] for env in chains.envs])
        steps.append((*chains.seen, np.array(labels), features))
        with torch.no_grad():
            chains.step(sampled(policy(chains.seen)[0]).tolist() if torch.rand(()) < OWN_ACTIONS else labels)
    rollout = flattened(steps)
    optimizer.param_groups[0]["lr"] = IMITATION_RATE * min(1, 1.5 * remaining)
    for _ in range(IMITATION_EPOCHS):
        for batch in minibatches(len(rollout[0]), IMITATION_MINIBATCH, RUN):
            *parts, actions, features = (array[batch] for array in rollout)
            seen = chains.kind(*parts)
            if isinstance(policy, TokenPolicy):
                log_probs, _, rows = policy.read(seen)
                targets = floats(features[seen.lengths > 0])
                loss = 10 * functional.binary_cross_entropy_with_logits(policy.features(rows), targets)
            else:
                log_probs, loss = policy(seen)[0], 0
            descend(optimizer, loss + functional.nll_loss(log_probs, torch.from_numpy(actions)))


@torch.no_grad()
def collect(policy: Any, critic: Critic, chains: Chains) -> list[np.ndarray]:
    """One rollout, flattened: what was seen, the ledgers, actions, log-probabilities, advantages and returns."""
    steps, outcomes = [], []
    for _ in range(HORIZON):
        log_probs, summary = policy(chains.seen)
        actions = sampled(log_probs)
        chosen = log_probs.gather(1, actions[:, None]).squeeze(1)
        steps.append((*chains.seen, chains.ledgers.copy(), actions.numpy(), chosen.numpy()))
        outcomes.append((critic(summary, chains.ledgers).numpy(), *chains.step(actions.tolist())))
    following = critic(policy(chains.seen)[1], chains.ledgers).numpy()
    advantages = 0.0
    for t in reversed(range(HORIZON)):
        values, rewards, ends = outcomes[t]
        going_on = GAMMA * (1 - ends)
        advantages = rewards + going_on * following - values + going_on * LAMBDA * advantages
        steps[t] += (advantages, advantages + values)
        following = values
    return flattened(steps)


def improve(policy: Any, critic: Critic, optimizer: Any, rollout: list[np.ndarray], entropy_bonus: float) -> None:
    """A few passes of PPO's clipped objective over one rollout."""
    kind, run = (SeenTokens, RUN) if isinstance(policy, TokenPolicy) else (Seen, 1)
    for _ in range(EPOCHS):
        for batch in minibatches(len(rollout[0]), MINIBATCH, run):
            *seen, ledgers, actions, old, advantages, returns = (array[batch] for array in rollout)
            log_probs, summary = policy(kind(*seen))
            ratio = (log_probs.gather(1, torch.from_numpy(actions)[:, None]).squeeze(1) - torch.from_numpy(old)).exp()
            gain = torch.from_numpy((advantages - advantages.mean()) / (advantages.std() + 1e-8))
            surrogate = torch.minimum(ratio * gain, ratio.clamp(1 - CLIP, 1 + CLIP) * gain).mean()
            entropy = -(log_probs.exp() * log_probs).sum(dim=1).mean()
            error = (critic(summary, ledgers) - torch.from_numpy(returns)).square().mean()
            descend(optimizer, 0.5 * error - surrogate - entropy_bonus * entropy)


def advance(
    policy: Any,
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
def pass_rate(policy: Any, env_id: str, persistence: bool, count: int, keywords: dict[str, Any] | None = None) -> float:
    """The share of probes that the likeliest actions pass, in the first chains of the test split."""
    chains = Chains(env_id, min(count, ENVS), 0, **(keywords or {}) | {"split": "test", "persistence": persistence})
    while min(chains.seeds) < count:
        chains.step(policy(chains.seen)[0].argmax(dim=1).tolist())
    return float(np.mean([passed for seed, passed in chains.probes if seed < count]))


def new_parts(observation: str) -> dict[str, Any]:
    """The policy, the critic and their optimizer, under the names that they have in a checkpoint."""
    if observation == "tokens":
        policy, critic = TokenPolicy(), Critic(TEXT_WIDTH)
        # The critic starts from nothing when the policy needs only small steps, so it keeps a rate of its own.
        groups = [{"params": policy.parameters()}, {"params": critic.parameters(), "lr": LEARNING_RATE}]
    else:
        policy, critic = Policy(), Critic()
        groups = [{"params": [*policy.parameters(), *critic.parameters()]}]
    return {"weights": policy, "critic": critic, "optimizer": torch.optim.Adam(groups, eps=1e-5, fused=True)}


def read_keywords(pairs: list[str]) -> dict[str, Any]:
    """As in `past-env bench`, a value is JSON if it can be, and text otherwise."""
    keywords = {}
    for pair in pairs:
        key, equals, text = pair.partition("=")
        if not equals:
            raise typer.BadParameter(f"It takes KEY=VALUE, not {pair!r}.", param_hint="--env-arg")
        try:
            keywords[key] = json.loads(text.lower() if text in ("True", "False") else text)
        except ValueError:
            keywords[key] = text
    return keywords


def train(
    env: Annotated[str, typer.Option(help="A numeric id.")] = "PastBench-Update-Numeric-v0",
    out: Annotated[Path, typer.Option(help="Where the checkpoints and the curve go.")] = Path("runs/ppo"),
    steps: Annotated[int | None, typer.Option(min=0, max=10**12, help="Steps of PPO.")] = None,
    seed: Annotated[int, typer.Option(min=0, max=10**9)] = 0,
    persistence: Annotated[bool, typer.Option(help="Whether the store is kept while training.")] = True,
    learning_rate: Annotated[float | None, typer.Option(min=0, max=1, help="PPO's, at its start.")] = None,
    entropy_bonus: Annotated[float | None, typer.Option(min=0, max=100, help="PPO's, at its start.")] = None,
    checks: Annotated[int, typer.Option(min=1, max=10**6, help="How many points the curve has.")] = 10,
    check_chains: Annotated[int, typer.Option(min=1, max=10**6, help="How many test chains each point is from.")] = 50,
    imitation_steps: Annotated[int | None, typer.Option(min=0, max=10**12, help="Steps of imitation first.")] = None,
    env_arg: Annotated[list[str] | None, typer.Option(metavar="KEY=VALUE", help="A keyword of the env.")] = None,
    store_reward: Annotated[float, typer.Option(min=0, max=1000, help="The weight of past_env.StoreReward.")] = 0.0,
    resume: Annotated[bool, typer.Option(help="Carry on from the last point of the run in --out.")] = False,
) -> None:
    """Train a policy, and draw its probe pass rate with persistence on against off.

    From features the default is 1,200,000 steps of PPO. From tokens it is 60,000 of imitation and 40,000 of PPO.
    """
    keywords = {"persistence": persistence} | read_keywords(env_arg or [])
    observation = keywords.get("observation", "features")
    given = {"imitation_steps": imitation_steps, "steps": steps}
    given |= {"learning_rate": learning_rate, "entropy_bonus": entropy_bonus}
    plan = TOKEN_DEFAULTS if observation == "tokens" else FEATURE_DEFAULTS
    plan = plan | {name: value for name, value in given.items() if value is not None}
    imitations, improvements = (rollouts_for(plan[name]) for name in ("imitation_steps", "steps"))
    updates = imitations + improvements

    torch.set_num_threads(1)  # The networks are too small to gain from more.
    torch.manual_seed(seed)
    parts = new_parts(observation)
    run = {"env": env, "keywords": keywords, "seed": seed, "store_reward": store_reward}
    progress = resumed(out, run, parts) if resume else started(out, seed)
    try:
        chains = Chains(
            partial(shaped, env, store_reward) if store_reward else env, ENVS, progress["next_seed"], **keywords
        )
    except (ValueError, gym.error.Error) as error:
        raise typer.BadParameter(str(error)) from None
    policy, critic, optimizer = parts.values()
    curve = progress["curve"]
    earlier = curve[-1] if curve else {"seconds": 0, "processor_seconds": 0}
    began = time.monotonic() - earlier["seconds"]
    processor_began = time.process_time() - earlier["processor_seconds"]

    for update in range(progress["updates"] + 1, updates + 1):
        if update <= imitations:
            imitate(policy, optimizer, chains, 1 - (update - 1) / imitations)
        else:
            remaining = 1 - (update - imitations - 1) / improvements
            advance(policy, critic, optimizer, chains, remaining, plan["learning_rate"], plan["entropy_bonus"])
        if update == imitations or update * checks // updates > (update - 1) * checks // updates:
            on, off = (round(pass_rate(policy, env, arm, check_chains, keywords), 3) for arm in (True, False))
            done, seconds = update * ENVS * HORIZON, round(time.monotonic() - began)
            used = round(time.process_time() - processor_began)
            curve.append({"steps": done, "seconds": seconds, "on": on, "off": off, "processor_seconds": used})
            print(f"{done:>9,} steps, {seconds:>4} s: test probes pass {on:.2f} on, {off:.2f} off", flush=True)
            if update == imitations:
                save_policy(policy, observation, out / "imitation.pt")
            save(policy, curve, out, observation)
            progress = {"updates": update, "next_seed": chains.next_seed, "curve": curve}
            states = {name: part.state_dict() for name, part in parts.items()}
            write({"format": 1, "run": run, "random": torch.get_rng_state(), **progress, **states}, out / "training.pt")


def shaped(env_id: str, weight: float, **keywords: Any) -> gym.Env:
    return past_env.StoreReward(gym.make(env_id, **keywords), weight)


def rollouts_for(steps: int) -> int:
    return max(1, steps // (ENVS * HORIZON)) if steps else 0


def started(out: Path, seed: int) -> dict[str, Any]:
    """The progress of a new run."""
    if (out / "policy.pt").exists():
        raise typer.BadParameter(f"{out} already holds a policy. Give --resume, or another folder.", param_hint="--out")
    return {"updates": 0, "next_seed": seed * 10**9, "curve": []}


def resumed(out: Path, run: dict[str, Any], parts: dict[str, Any]) -> dict[str, Any]:
    """Load the parts as they were at the curve's last point, and give the progress. Chains under way are dropped."""
    if not (out / "training.pt").exists():
        raise typer.BadParameter(f"{out} has no training.pt to carry on from.", param_hint="--resume")
    saved = torch.load(out / "training.pt", weights_only=True)
    if saved["run"] != run:
        raise typer.BadParameter(f"{out} was begun with {saved['run']}. Give the same.", param_hint="--resume")
    for name, part in parts.items():
        part.load_state_dict(saved[name])
    torch.set_rng_state(saved["random"])
    return saved


def write(checkpoint: dict[str, Any], path: Path) -> None:
    """An interrupted write leaves the last checkpoint whole."""
    path.parent.mkdir(parents=True, exist_ok=True)
    torch.save(checkpoint, path.with_suffix(".tmp"))
    path.with_suffix(".tmp").replace(path)


def save_policy(policy: Any, observation: str, path: Path) -> None:
    write({"format": 1, "observation": observation, "weights": policy.state_dict()}, path)


def save(policy: Any, curve: list[dict[str, float]], out: Path, observation: str = "features") -> None:
    """Write policy.pt, curve.csv and curve.png."""
    from matplotlib.figure import Figure

    save_policy(policy, observation, out / "policy.pt")
    with (out / "curve.csv").open("w", newline="") as file:
        csv.writer(file).writerows([curve[0].keys(), *(point.values() for point in curve)])
    figure = Figure(figsize=(6, 3.5), layout="constrained")
    axes = figure.subplots()
    axes.set(xlabel="training steps", ylabel="test probes passed", ylim=(-0.02, 1.02))
    steps = [point["steps"] for point in curve]
    for arm in ("on", "off"):
        axes.plot(steps, [point[arm] for point in curve], "o-", label=f"persistence {arm}")
    axes.legend()
    figure.savefig(out / "curve.png")


@cache
def load(checkpoint: str) -> Any:
    """The policy in a checkpoint. One that names no observation is of features."""
    torch.set_num_threads(1)
    saved = torch.load(checkpoint, weights_only=True)
    policy = TokenPolicy() if saved.get("observation") == "tokens" else Policy()
    policy.load_state_dict(saved["weights"])
    return policy.requires_grad_(False)


def make(context: Any, checkpoint: str) -> past_env.NumericAgent:
    """A trained policy as an agent for `past-env bench`."""
    policy = load(checkpoint)
    kind, observation = (SeenTokens, "tokens") if isinstance(policy, TokenPolicy) else (Seen, "features")
    return past_env.NumericAgent(lambda seen, mask: policy(kind.of(seen, mask))[0].argmax(), observation=observation)


if __name__ == "__main__":
    typer.run(train)
