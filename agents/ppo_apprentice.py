"""PPO on the apprentice suite as arrays, in one file.

    python agents/ppo_apprentice.py --level 1 --out runs/level-1
    past-env bench --suite apprentice --env-arg level=1 \\
        --agent agents/ppo_apprentice.py:make --agent-arg checkpoint=runs/level-1/policy.pt

The policy has no state. It attends over the rows in its store, so all that it knows of a chain is what it has kept.
It learns from the env's reward alone, with no imitation and no shaping. The network is built for the job: it compares
the case with stored rows feature by feature, and scores every answer, and every slot, with the same weights. So it is
small, and one checkpoint fits every level.
"""

import csv
import time
from functools import cache
from pathlib import Path
from typing import Annotated, Any

import gymnasium as gym
import torch
import typer
from torch import Tensor, nn
from torch.distributions import Categorical

from past_env.agents.scripted.apprentice.baselines import AlsoApprentice
from past_env.agents.scripted.apprentice.learners import Apprentice
from past_env.agents.scripted.apprentice.notebook import PastCase, Week
from past_env.agents.scripted.forgetful import Forgetful

ENV = "PastBench-Apprentice-Numeric-v0"
LEGEND: Any = gym.make(ENV).unwrapped
TASTE_FAMILIES = torch.tensor([name in ("bookings", "invitations") for name in LEGEND.family_names])
VALUES = 1 + max(LEGEND.attribute_sizes)  # With -1, which is padding.

WIDTH, HEADS = 16, 4
EPOCHS, MINIBATCH, CLIP = 2, 512, 0.2
# Reward comes once a session, so credit fades from one session to the next, and not within one.
GAMMA, LAMBDA = 0.7, 0.6

Observation = dict[str, Tensor]


@cache
def feature_table(attributes: int, device: torch.device) -> Tensor:
    """A row for each attribute and each of its values from -1, with the yes-or-no features that this value settles.

    A quantity has a feature for each threshold, and any other attribute has one for each value.
    """
    values, blocks = torch.arange(-1, VALUES - 1)[:, None], []
    for attribute, size in enumerate(LEGEND.attribute_sizes[:attributes]):
        if attribute in LEGEND.ordered_attributes or size == 2:
            holds = values >= torch.arange(1, size)
        else:
            holds = values == torch.arange(size)
        blocks.append(torch.where(holds, 1.0, -1.0).masked_fill(values < 0, 0))
    return torch.block_diag(*blocks).to(device)


def features(values: Tensor) -> Tensor:
    """Raw attributes `[..., attributes]` as `[..., features]`: 1 where a feature holds, -1 where not, 0 for padding."""
    attributes = values.shape[-1]
    rows = values.flatten(0, -2).int() + 1 + VALUES * torch.arange(attributes, dtype=torch.int32, device=values.device)
    found = nn.functional.embedding_bag(rows, feature_table(attributes, values.device), mode="sum")
    return found.unflatten(0, values.shape[:-1])


def select(batch: Observation, indices: Tensor) -> Observation:
    return {name: array.index_select(0, indices) for name, array in batch.items()}


def labels(outcomes: Tensor, choices: int) -> Tensor:
    """What rows say of each answer, as `[batch, rows, choices, 2]`: that it was wanted, and that it was not."""
    answer, verdict, correction, _ = outcomes[..., None].unbind(dim=2)
    choice = torch.arange(choices, device=outcomes.device)
    wanted = (correction == choice) | ((verdict == 1) & (answer == choice))
    unwanted = (wanted.any(dim=2, keepdim=True) & ~wanted) | ((verdict == 0) & (answer == choice))
    return torch.stack([wanted, unwanted], dim=3).float()


def mlp(inputs: int, outputs: int, width: int = 2 * WIDTH) -> nn.Sequential:
    """A network whose outputs start near zero, so that an untrained policy acts at random."""
    layers = nn.Sequential(nn.Linear(inputs, width), nn.ReLU(), nn.Linear(width, outputs))
    nn.init.orthogonal_(layers[-1].weight, 0.01)
    nn.init.zeros_(layers[-1].bias)
    return layers


class Reader(nn.Module):
    """It scores the answers to a case, by reading the store twice.

    The first reading is linear attention, with a head for each feature: it tallies the labels of the stored items that
    share that feature with the query, and of those that do not. A small network turns the tallies into weights for the
    second reading, which is softmax attention over the items that are like the query in the features that matter.
    """

    def __init__(self) -> None:
        super().__init__()
        all_features = feature_table(len(LEGEND.attribute_sizes), torch.device("cpu")).shape[1]
        self.identity = nn.Parameter(0.1 * torch.randn(all_features, WIDTH))
        self.tally = nn.Linear(5, WIDTH)
        self.across_answers = nn.Linear(WIDTH, WIDTH)
        self.relevance = nn.Linear(WIDTH, HEADS)
        self.score = mlp(2 * WIDTH + HEADS, 1)

    def forward(self, queries: Tensor, keys: Tensor, labels: Tensor) -> Tensor:
        """Logits `[batch, choices]`. An axis of length 1 is shared by all the choices.

        queries: `[batch, choices or 1, features]`
        keys: `[batch, items, features]`
        labels: `[batch, choices or 1, 2, items]`
        """
        totals = labels.sum(dim=3, keepdim=True)
        sharing = (totals + queries[:, :, None] * torch.einsum("bcli,bif->bclf", labels, keys)) / 2
        own = queries[:, :, None].expand(-1, sharing.shape[1], -1, -1)
        tallies = torch.cat([(sharing + 0.5).log(), (totals - sharing + 0.5).log(), own], dim=2).transpose(2, 3)
        hidden = self.tally(tallies - self.centre(totals)) + self.identity[: keys.shape[2]]
        hidden = (hidden + self.across_answers(hidden.relu().mean(dim=1, keepdim=True))).relu()

        weights = self.relevance(hidden) * queries[..., None]
        likeness = torch.einsum("bcfh,bif->bchi", weights, keys)
        wanted, unwanted = labels[:, :, None].unbind(dim=3)
        attention = (likeness + 1e4 * (wanted + unwanted - 1)).softmax(dim=3)
        votes = 4 * (attention * (wanted - unwanted)).sum(dim=3)
        pooled = [hidden.sum(dim=2) / 4, hidden.amax(dim=2)]
        summary = torch.cat([*pooled, votes], dim=2)
        return self.score(summary - summary.mean(dim=1, keepdim=True)).squeeze(2)

    @staticmethod
    def centre(totals: Tensor) -> Tensor:
        """The tallies of a feature that half of the items share, whatever their labels."""
        half = (totals / 2 + 0.5).log().transpose(2, 3)
        return torch.cat([half, half, torch.zeros_like(half[..., :1])], dim=3)


class Policy(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.rule_reader, self.taste_reader = Reader(), Reader()
        self.keep, self.drop = mlp(10, 1, WIDTH), mlp(4, 1, WIDTH)

    def forward(self, seen: Observation) -> Categorical:
        """Each observation goes to the one part of the network that it needs."""
        family, _, reviewing, _, _ = seen["progress"].long().unbind(dim=1)
        taste, reviewing = TASTE_FAMILIES.to(family.device)[family], reviewing == 1
        mask = seen["action_mask"]
        drop = mask.shape[1] - 1 - seen["stored_outcomes"].shape[1]
        logits = torch.zeros(mask.shape, device=mask.device)
        for chosen, part, first_action in (
            (~reviewing & ~taste, self.answer_by_rules, 0),
            (~reviewing & taste, self.answer_by_taste, 0),
            (reviewing, self.review, drop),
        ):
            if chosen.any():
                scores = part(select(seen, chosen.nonzero()[:, 0]))
                logits[chosen, first_action : first_action + scores.shape[1]] = scores
        return Categorical(logits=logits.masked_fill(mask == 0, -1e9), validate_args=False)

    def answer_by_rules(self, seen: Observation) -> Tensor:
        """The query is the case, and an item is a stored case, which has a label for each answer."""
        told = labels(seen["stored_outcomes"], choices=int(seen["action_mask"].sum(dim=1).max()))
        keys = features(seen["stored_cases"][:, : told.shape[1]])
        return self.rule_reader(features(seen["case"][:, :1]), keys, told.permute(0, 2, 3, 1))

    def answer_by_taste(self, seen: Observation) -> Tensor:
        """Each offer is a query, and an item is a stored offer, which has one label."""
        offers, lines = seen["case"].shape[1], seen["stored_cases"]
        told = labels(seen["stored_outcomes"][:, : lines.shape[1] // offers], offers).flatten(1, 2)
        told = told * (lines[:, :, :1] >= 0)
        return self.taste_reader(features(seen["case"]), features(lines), told.transpose(1, 2)[:, None])

    def review(self, seen: Observation) -> Tensor:
        """Logits for dropping the row under review, and for each slot that it could take."""
        outcomes = torch.cat([seen["outcome"][:, None], seen["stored_outcomes"]], dim=1)
        _, verdict, correction, agreed = outcomes.unbind(dim=2)
        kinds = torch.stack([agreed < 0, verdict == 0, verdict == 1, correction >= 0], dim=2).float()
        own, slots = kinds[:, :1], kinds[:, 1:]
        # Only under rules is a line a whole row, so only there does a slot have a likeness to the case.
        by_rules = ~TASTE_FAMILIES.to(own.device)[seen["progress"][:, :1].long()]
        likeness = (seen["stored_cases"][:, : slots.shape[1]] == seen["case"][:, :1]).float().mean(dim=2)
        pair = torch.stack([likeness, correction[:, 1:] == correction[:, :1]], dim=2) * by_rules[..., None]
        return 4 * torch.cat([self.drop(own), self.keep(torch.cat([own.expand_as(slots), slots, pair], 2))], 1)[..., 0]


class Critic(nn.Module):
    """It sees a summary of the policy's observation, and nothing more."""

    def __init__(self) -> None:
        super().__init__()
        self.layers = nn.Sequential(nn.Linear(11, 64), nn.Tanh(), mlp(64, 1, 64))

    def forward(self, seen: Observation) -> Tensor:
        family, session, reviewing, case, cases = seen["progress"].unbind(dim=1)
        _, verdicts, _, agreed = seen["stored_outcomes"].unbind(dim=2)
        stored = (agreed >= 0).sum(dim=1)
        summary = [
            *(family == number for number in range(len(TASTE_FAMILIES))),
            session / 6 - 1,
            reviewing,
            case / cases,
            2 * seen["outcome"][:, 3].clamp(min=0) / cases,
            stored / agreed.shape[1],
            (verdicts == 1).sum(dim=1) / (stored + 1),
            agreed.clamp(min=0).sum(dim=1) / (stored + 1) / cases,
        ]
        return self.layers(torch.stack(summary, dim=1)).squeeze(1)


def tensors(observation: dict[str, Any], device: torch.device | str = "cpu") -> Observation:
    return {name: torch.as_tensor(array, device=device) for name, array in observation.items()}


@torch.no_grad()
def collect(policy: Policy, critic: Critic, envs: Any, seen: Observation) -> tuple[Observation, Observation]:
    """Two sessions' worth of steps from every env, flattened, and the observation that comes next."""
    device, steps = seen["case"].device, []
    for _ in range(4 * envs.unwrapped.layout.cases):
        distribution = policy(seen)
        action = distribution.sample()
        observation, reward, terminated, _, _ = envs.step(action.cpu().numpy())
        result = tensors({"reward": reward.astype("float32"), "terminated": terminated}, device)
        steps.append(seen | result | {"action": action, "log_prob": distribution.log_prob(action)})
        seen = tensors(observation, device)
    rollout = {name: torch.cat([step[name] for step in steps]) for name in steps[0]}

    values = critic(rollout).view(len(steps), -1)
    advantages = torch.zeros_like(values)
    advantage, following, following_value = 0, seen, critic(seen)
    for t in reversed(range(len(steps))):
        session_ends = following["new_session"][:, 0] == 1
        gamma = torch.where(session_ends, GAMMA, 1.0).masked_fill(steps[t]["terminated"], 0)
        error = steps[t]["reward"] + gamma * following_value - values[t]
        advantage = advantages[t] = error + gamma * torch.where(session_ends, LAMBDA, 1.0) * advantage
        following, following_value = steps[t], values[t]
    return rollout | {"advantage": advantages.flatten(), "return": (advantages + values).flatten()}, seen


def improve(policy: Policy, critic: Critic, optimizer: Any, rollout: Observation, entropy_bonus: float) -> None:
    for _ in range(EPOCHS):
        for indices in torch.randperm(len(rollout["action"]), device=rollout["action"].device).split(MINIBATCH):
            batch = select(rollout, indices)
            distribution = policy(batch)
            ratio = (distribution.log_prob(batch["action"]) - batch["log_prob"]).exp()
            advantage = (batch["advantage"] - batch["advantage"].mean()) / (batch["advantage"].std(correction=0) + 1e-8)
            surrogate = torch.minimum(ratio * advantage, ratio.clamp(1 - CLIP, 1 + CLIP) * advantage).mean()
            value_loss = (critic(batch) - batch["return"]).square().mean()
            optimizer.zero_grad()
            (value_loss - surrogate - entropy_bonus * distribution.entropy().mean()).backward()
            for network in (policy, critic):
                nn.utils.clip_grad_norm_(network.parameters(), 1.0)
            optimizer.step()


@torch.no_grad()
def act(policy: Policy, seen: Observation, generator: torch.Generator) -> Tensor:
    """How a trained policy plays: the likeliest answer, and a sampled slot, since many slots are equally good."""
    probabilities = policy(seen).probs.cpu()
    sampled = torch.multinomial(probabilities, 1, generator=generator)[:, 0]
    return torch.where(seen["progress"][:, 2].cpu() == 1, sampled, probabilities.argmax(dim=1))


def evaluate(policy: Policy, chains: int, **keywords: Any) -> float:
    """The mean completion in the first chains of `test`. A chain's first session is no probe, and is left out."""
    envs = gym.make_vec(ENV, chains, **{"split": "test"} | keywords)
    device, generator = next(policy.parameters()).device, torch.Generator().manual_seed(0)
    observation, _ = envs.reset(seed=0)
    running, earned = torch.ones(chains, dtype=torch.bool), 0.0
    while running.any():
        seen = tensors(observation, device)
        observation, reward, terminated, _, _ = envs.step(act(policy, seen, generator).numpy())
        earned += torch.from_numpy(reward)[running & (seen["progress"][:, 1].cpu() > 0)].sum().item()
        running &= ~torch.from_numpy(terminated)
    return earned / chains / (envs.unwrapped.layout.sessions - 1)


def train(
    out: Annotated[Path, typer.Option(help="Where policy.pt and curve.csv go.")] = Path("runs/ppo-apprentice"),
    level: Annotated[int, typer.Option(min=1, max=10)] = 1,
    family: Annotated[list[str] | None, typer.Option(help="Repeat it for several. By default, all four.")] = None,
    steps: Annotated[int, typer.Option(min=1, max=10**12)] = 200_000,
    seed: Annotated[int, typer.Option(min=0, max=10**6)] = 0,
    num_envs: Annotated[int, typer.Option(min=1, max=2**16)] = 64,
    learning_rate: Annotated[float, typer.Option(min=0, max=1)] = 4e-3,
    entropy_bonus: Annotated[float, typer.Option(min=0, max=1)] = 0.01,
    checks: Annotated[int, typer.Option(min=1, max=10**6, help="How often to evaluate and save.")] = 10,
    check_chains: Annotated[int, typer.Option(min=1, max=2**16, help="Test chains in each evaluation.")] = 64,
    start_from: Annotated[Path | None, typer.Option(help="A checkpoint to take the first weights from.")] = None,
    resume: Annotated[bool, typer.Option(help="Carry on from the checkpoint in --out.")] = False,
    device: str = "cuda" if torch.cuda.is_available() else "cpu",
    threads: Annotated[int, typer.Option(min=1, max=1024)] = 1,
) -> None:
    """Train a policy, and record its completion on `test` as it goes."""
    checkpoint = out / "policy.pt"
    if checkpoint.exists() != resume:
        problem = "holds no policy to resume" if resume else "holds a policy. Add --resume, or choose another folder"
        raise typer.BadParameter(f"{out} {problem}.", param_hint="--out")
    torch.set_num_threads(threads)
    torch.manual_seed(seed)
    policy, critic = Policy().to(device), Critic().to(device)
    optimizer = torch.optim.Adam([*policy.parameters(), *critic.parameters()], eps=1e-5, fused=True)
    parts = {"policy": policy, "critic": critic, "optimizer": optimizer}
    task = {"level": level, "family": family or None}
    curve: list[dict[str, float]] = []
    if resume:
        saved = torch.load(checkpoint, device, weights_only=True)
        if saved["task"] != task:
            raise typer.BadParameter(f"{out} was trained with {saved['task']}. To change that, use --start-from.")
        for name, part in parts.items():
            part.load_state_dict(saved[name])
        curve = saved["curve"]
    elif start_from:
        policy.load_state_dict(torch.load(start_from, device, weights_only=True)["policy"])

    done, seconds = (int(curve[-1]["steps"]), curve[-1]["seconds"]) if curve else (0, 0)
    began = time.process_time() - seconds
    envs = gym.make_vec(ENV, num_envs, autoreset_mode="SameStep", **task)
    seen = tensors(envs.reset(seed=seed * 10**12 + done)[0], device)  # A resumed run begins new chains.

    def check() -> None:
        completion = round(evaluate(policy, check_chains, **task), 3)
        curve.append({"steps": done, "seconds": round(time.process_time() - began), "completion": completion})
        print("{steps:>11,} steps, {seconds:>5} s: completion on test {completion}".format(**curve[-1]), flush=True)
        save({name: part.state_dict() for name, part in parts.items()} | {"task": task, "curve": curve}, out)

    if not resume:
        check()
    while done < steps:
        remaining = 1 - done / steps
        optimizer.param_groups[0]["lr"] = learning_rate * min(1, 2 * remaining)
        rollout, seen = collect(policy, critic, envs, seen)
        improve(policy, critic, optimizer, rollout, entropy_bonus * remaining)
        before, done = done, done + len(rollout["action"])
        if done * checks // steps > before * checks // steps:
            check()


def save(state: dict[str, Any], out: Path) -> None:
    out.mkdir(parents=True, exist_ok=True)
    torch.save({"format": 1, **state}, out / "policy.tmp")
    (out / "policy.tmp").replace(out / "policy.pt")  # An interrupted save leaves the last checkpoint whole.
    with (out / "curve.csv").open("w", newline="") as file:
        csv.writer(file).writerows([state["curve"][0].keys(), *(point.values() for point in state["curve"])])


@cache
def load(checkpoint: str) -> tuple[Policy, dict[str, int]]:
    """A trained policy, and the slots that each family has at the level that it was trained on."""
    torch.set_num_threads(1)
    saved, policy = torch.load(checkpoint, "cpu", weights_only=True), Policy()
    policy.load_state_dict(saved["policy"])
    envs = {name: gym.make(ENV, family=name, level=saved["task"]["level"]) for name in LEGEND.family_names}
    return policy, {name: env.unwrapped.layout.slots for name, env in envs.items()}


class TextPlayer(Apprentice):
    """The policy in one session of the text env. Its base reads the cases from the text, and makes the tool calls.

    Between sessions the rows are in the ordinary store: their cases as the notebook's one week, and their outcomes as
    its spare bytes. If the store is too small for all the cases, the last are lost.
    """

    remembers = True

    def __init__(self, briefing: Any, stream: Any, policy: Policy, slots: int) -> None:
        super().__init__(briefing, stream)
        self.policy = policy
        self.generator = torch.Generator().manual_seed(stream.between(0, 2**31))
        self.choices = len(briefing.answers)
        offers = self.choices if briefing.job.offer else 1
        self.cases = torch.full((slots, offers, briefing.attributes), -1, dtype=torch.int8)
        self.outcomes = torch.full((slots, 4), -1, dtype=torch.int8)

    def session(self, opening: str) -> Any:
        self.is_corrected = "what I wanted for each" in opening
        return super().session(opening)

    def answer(self, cases: list[Any]) -> list[int]:
        kept = [case.rows for week in self.notebook.weeks for case in week.cases]
        outcomes = torch.tensor(self.notebook.hypothesis).view(-1, 4) - 1
        for slot, rows, outcome in zip(range(len(self.cases)), kept, outcomes, strict=False):
            self.cases[slot], self.outcomes[slot] = torch.tensor(rows), outcome
        return [self.choose(case.rows, None) for case in cases]

    def learn(self, cases: list[Any], answers: list[int], agreed: int, outcomes: Any) -> None:
        for case, answer in zip(cases, answers, strict=True):
            verdict = correction = -1
            if told := outcomes.get(case.number):
                verdict = int(told.right)
                if self.is_corrected:
                    correction = answer if told.right else self.briefing.answers.index(told.wanted)
            outcome = [answer, verdict, correction, agreed]
            slot = self.choose(case.rows, outcome) - self.choices - 1
            if slot >= 0:
                self.cases[slot], self.outcomes[slot] = torch.tensor(case.rows), torch.tensor(outcome)
        filled = self.outcomes[:, 3] >= 0
        self.notebook.weeks = [Week(tuple(PastCase(rows, 0, False) for rows in self.cases[filled].tolist()))]
        self.notebook.hypothesis = (self.outcomes[filled] + 1).flatten().tolist()

    def choose(self, rows: Any, outcome: list[int] | None) -> int:
        """The action for a case to answer, or with an outcome, for a row to review."""
        reviewing = outcome is not None
        seen = {
            "case": torch.tensor(rows, dtype=torch.int8),
            "outcome": torch.tensor(outcome or [-1] * 4, dtype=torch.int8),
            "stored_cases": self.cases.flatten(0, 1),
            "stored_outcomes": self.outcomes,
            "progress": torch.tensor([LEGEND.family_names.index(self.briefing.job.family), 0, reviewing, 0, 0]),
            "action_mask": torch.tensor([not reviewing] * self.choices + [reviewing] * (1 + len(self.cases))),
        }
        return int(act(self.policy, {name: array[None] for name, array in seen.items()}, self.generator))


class TextAgent(AlsoApprentice, Forgetful):
    def __init__(self, context: Any, checkpoint: str) -> None:
        super().__init__(context)
        self.policy, self.slots = load(checkpoint)

    def apprentice(self, briefing: Any) -> TextPlayer:
        return TextPlayer(briefing, self.stream, self.policy, self.slots[briefing.job.family])


def make(context: Any, checkpoint: str) -> TextAgent:
    """A trained policy as an agent for `past-env bench --suite apprentice`."""
    return TextAgent(context, checkpoint)


if __name__ == "__main__":
    typer.run(train)
