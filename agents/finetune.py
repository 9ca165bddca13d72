"""Fine-tune a language model to use its memory: first on demonstrations, then on the rewards of its own chains.

    python agents/finetune.py --out runs/finetune
    past-env bench --agent agents/finetune.py:make --agent-arg checkpoint=runs/finetune/reward.pt \
        --family preference --env-arg controls=false --concurrency 64

It needs the `finetune` extra, and uses a GPU if there is one. The same command goes on from its last checkpoint.
The model is any Hugging Face chat model whose layers all use ordinary attention, such as SmolLM2, Llama or Qwen.
"""

import asyncio
import json
import queue
import random
import re
import threading
import time
from collections import defaultdict
from collections.abc import Iterator
from concurrent.futures import Future
from dataclasses import asdict, dataclass
from functools import cache
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from statistics import fmean
from typing import Annotated, Any

import gymnasium as gym
import torch
import torch.nn.functional as F
import typer
from torch import Tensor, nn
from transformers import AttentionInterface, AutoModelForCausalLM, AutoTokenizer

import past_env

Messages = list[dict[str, Any]]
DEVICE = "cuda" if torch.cuda.is_available() else "cpu"
FAMILIES = ("preference", "fact-correction", "rule-migration")
LONGEST_REPLY = 160
MOST_TURNS = 10
"""A model that has replied so often, or filled its context, is going round in circles. Its session is finished."""
CACHE_BYTES = 4 * 2**30
QUERY_BLOCK = 128
FIRST_REWARD_SEED = 10**7
"""The demonstrations come from the seeds below this one."""
HEADINGS = re.compile(
    r"^You are the assistant .*\n\n|^(From|To|Date): .*\n|\w{3} [\d-]{10} [\d:]{5} \| | <\S+@\S+>", re.M
)
"""A session's first line, a mail's head, time stamps and addresses: a quarter of the tokens, and seldom needed."""
ABRIDGED_SHARE = 0.7
"""This share of the demonstrations is shown without `HEADINGS`. The last ones, and all rollouts, are shown whole."""


@dataclass(frozen=True)
class Recipe:
    """What a checkpoint was trained with. A run can be resumed only with the same."""

    model: str = "HuggingFaceTB/SmolLM2-135M-Instruct"
    families: tuple[str, ...] = FAMILIES
    edition: int = 2
    expert: str = "terse"
    system_prompt: bool = False
    rank: int = 32
    frozen: float = 0.34
    seed: int = 0


# The model


class Adapted(nn.Module):
    """A frozen linear layer plus a trained product of two thin matrices (LoRA)."""

    def __init__(self, base: nn.Linear, rank: int) -> None:
        super().__init__()
        self.base = base
        self.down = nn.Parameter(torch.randn(base.in_features, rank) / base.in_features**0.5)
        self.up = nn.Parameter(torch.zeros(rank, base.out_features))

    def forward(self, inputs: Tensor) -> Tensor:
        rows = inputs.flatten(end_dim=-2)
        return self.base(rows).addmm_(rows @ self.down, self.up).unflatten(0, inputs.shape[:-1])


class Model:
    """A language model with adapters, and its tokenizer."""

    def __init__(self, recipe: Recipe) -> None:
        self.recipe = recipe
        self.tokenizer = AutoTokenizer.from_pretrained(recipe.model)
        self.network = AutoModelForCausalLM.from_pretrained(
            recipe.model, dtype=torch.float32, attn_implementation="packed"
        ).requires_grad_(False)
        torch.manual_seed(recipe.seed)
        layers = self.network.get_decoder().layers
        for layer in layers[int(len(layers) * recipe.frozen) :]:  # The backward pass stops at the lowest adapter.
            for name, module in list(layer.named_modules()):
                if isinstance(module, nn.Linear):
                    layer.set_submodule(name, Adapted(module, recipe.rank))
        self.network.to(DEVICE)
        self.adapters = {name: weight for name, weight in self.network.named_parameters() if weight.requires_grad}

    def merge(self) -> None:
        """Add the adapters into the weights. The model is then faster, and can no longer be trained."""
        for name, module in list(self.network.named_modules()):
            if isinstance(module, Adapted):
                module.base.weight += (module.down @ module.up).T.detach()
                self.network.set_submodule(name, module.base)

    def text(self, messages: Messages, **options: Any) -> str:
        """The conversation as the model reads it. The system prompt lists the tools, which can be learned instead."""
        system = messages[0] if self.recipe.system_prompt else {"role": "system", "content": ""}
        return self.tokenizer.apply_chat_template([system, *messages[1:]], tokenize=False, **options)

    def loss(self, messages: Messages) -> tuple[Tensor, int]:
        """The summed loss of all the model's replies in a session, from one pass, and its length in tokens."""
        text, spans, end = self.text(messages), [], 0
        for message in messages[1:]:
            start = text.index(message["content"].strip(), end)
            end = start + len(message["content"].strip())
            if message["role"] == "assistant":
                spans.append(range(start, end + 1))  # With the token that ends the reply.
        text = text[: spans[-1].stop - 1] + self.tokenizer.eos_token
        encoded = self.tokenizer(text, add_special_tokens=False, return_offsets_mapping=True)
        places = [place for place, (start, _) in enumerate(encoded.offset_mapping) if any(start in s for s in spans)]
        tokens, targets = torch.tensor(encoded.input_ids, device=DEVICE), torch.tensor(places, device=DEVICE)
        logits = self.network(tokens[None], logits_to_keep=targets - 1, use_cache=False).logits[0]
        return F.cross_entropy(logits, tokens[targets], reduction="sum"), len(tokens)


def causal_attention(query: Tensor, key: Tensor, value: Tensor, scale: float, window: int | None) -> Tensor:
    """Attention of the last tokens of a sequence. Blocks of queries skip the keys that none of them may see."""
    blocks, end = [], key.shape[2] - query.shape[2]
    for block in query.split(QUERY_BLOCK, dim=2):
        start, end, mask = end, end + block.shape[2], None
        if end - start > 1 or window:
            mask = torch.ones(end - start, end, dtype=torch.bool, device=DEVICE).tril(start)
            mask = mask.triu(start - window + 1) if window else mask
        seen = key[:, :, :end], value[:, :, :end]
        blocks.append(F.scaled_dot_product_attention(block, *seen, mask, scale=scale, enable_gqa=True))
    return torch.cat(blocks, dim=2)


def packed_attention(
    module: Any, query: Tensor, key: Tensor, value: Tensor, _mask: None, scaling: float, **options: Any
) -> tuple[Tensor, None]:
    """Attention over one session, or over the unread tokens of several `replies` laid end to end with no padding."""
    parts = [(query, key, value)]
    if replies := options.get("replies"):
        sizes = [len(reply.tokens) - reply.read for reply in replies]
        pieces = zip(replies, query.split(sizes, dim=2), torch.stack([key, value]).split(sizes, dim=3), strict=True)
        parts = [(queries, *reply.remember(module.layer_idx, new)) for reply, queries, new in pieces]
    outputs = [causal_attention(*part, scaling, options.get("sliding_window")) for part in parts]
    return torch.cat(outputs, dim=2).transpose(1, 2), None


AttentionInterface.register("packed", packed_attention)


# Generation


class Reply:
    """A prompt and the reply so far, with each layer's keys and values for the first `read` of those tokens."""

    def __init__(self, prompt: list[int]) -> None:
        self.tokens, self.prompt_length, self.read = prompt, len(prompt), 0
        self.layers: dict[int, Tensor] = {}
        self.result: Future[str] = Future()

    def shared_with(self, other: "Reply") -> int:
        most = min(other.read, self.prompt_length - 1)
        return next((place for place in range(most) if self.tokens[place] != other.tokens[place]), most)

    def start_from(self, other: "Reply") -> None:
        """Copy the keys and values of the tokens that both begin with. They depend on those tokens alone."""
        shared = self.shared_with(other)
        for layer, known in other.layers.items():
            self.remember(layer, known[:, :, :, :shared])
        self.read = shared

    def remember(self, layer: int, new: Tensor) -> Tensor:
        """Add keys and values to those of the tokens that have been read, and give them all."""
        if layer not in self.layers:
            self.layers[layer] = new.new_empty(*new.shape[:3], self.prompt_length + LONGEST_REPLY, new.shape[4])
        end = self.read + new.shape[3]
        self.layers[layer][:, :, :, self.read : end] = new
        return self.layers[layer][:, :, :, :end]


class Sampler:
    """Writes replies for many sessions at once, in a thread of its own. It holds for one version of the weights."""

    def __init__(self, model: Model, temperature: float = 0) -> None:
        self._model, self._temperature = model, temperature
        self._waiting: queue.SimpleQueue[Reply | None] = queue.SimpleQueue()
        self._recent: list[Reply] = []
        self._asked: dict[str, Future[str]] = {}
        threading.Thread(target=self._work, daemon=True).start()

    def ask(self, messages: Messages) -> Future[str]:
        prompt = self._model.text(messages, add_generation_prompt=True, enable_thinking=False)
        reply = Reply(self._model.tokenizer.encode(prompt, add_special_tokens=False))
        fits = reply.prompt_length + LONGEST_REPLY <= self._model.network.config.max_position_embeddings
        if len(messages) > 2 * MOST_TURNS or not fits:
            reply.result.set_result("finish()")
        # At temperature 0 a prompt has one reply, and the two arms of a chain have many prompts in common.
        elif not self._temperature and self._asked.setdefault(prompt, reply.result) is not reply.result:
            return self._asked[prompt]
        else:
            self._waiting.put(reply)
        return reply.result

    async def policy(self, messages: Messages, tools: None) -> str:
        return await asyncio.wrap_future(self.ask(messages))

    def close(self) -> None:
        self._waiting.put(None)

    def _work(self) -> None:
        torch.set_flush_denormal(True)
        active: list[Reply] = []
        while True:
            # One prompt joins at each step, so that the next can start from what this one has computed.
            if not active or not self._waiting.empty():
                if (reply := self._waiting.get()) is None:
                    return
                active.append(reply)
            try:
                self._step(active)
            except Exception as error:
                for reply in active:
                    reply.result.set_exception(error)
            active = [reply for reply in active if not reply.result.done()]

    def _reuse_cache(self, reply: Reply) -> None:
        if closest := max(self._recent, key=reply.shared_with, default=None):
            reply.start_from(closest)
            if reply.read == closest.read and closest.result.done():
                self._recent.remove(closest)
        while sum(layer.nbytes for kept in self._recent for layer in kept.layers.values()) > CACHE_BYTES:
            del self._recent[0]
        self._recent.append(reply)

    @torch.inference_mode()
    def _step(self, replies: list[Reply]) -> None:
        """Add one token to each reply."""
        if not replies[-1].layers:
            self._reuse_cache(replies[-1])
        unread = [range(reply.read, len(reply.tokens)) for reply in replies]
        tokens = [token for reply in replies for token in reply.tokens[reply.read :]]
        logits = self._model.network(
            torch.tensor([tokens], device=DEVICE),
            position_ids=torch.tensor([[place for places in unread for place in places]], device=DEVICE),
            logits_to_keep=torch.tensor([len(places) for places in unread], device=DEVICE).cumsum(0) - 1,
            use_cache=False,
            replies=replies,
        ).logits[0]
        chosen = (logits / self._temperature).softmax(1).multinomial(1)[:, 0] if self._temperature else logits.argmax(1)
        for reply, token in zip(replies, chosen.tolist(), strict=True):
            reply.read = len(reply.tokens)
            reply.tokens.append(token)
            written = reply.tokens[reply.prompt_length :]
            if token == self._model.tokenizer.eos_token_id or len(written) == LONGEST_REPLY:
                reply.result.set_result(self._model.tokenizer.decode(written, skip_special_tokens=True))


# Training


def demonstration(env: gym.Env, expert: str, seed: int) -> list[Messages]:
    """The sessions of one chain as the expert plays it, in the words of the compact prompt."""
    turns: list[list[dict[str, Any]]] = []
    observation, _ = env.reset(seed=seed)
    over = False
    while not over:
        if observation["new_session"]:
            agent, previous = past_env.load_agent(expert)(past_env.Context(seed, tools=past_env.tools(env))), "finish"
        action = agent.act(observation)
        if action["name"] == "finish" != previous:  # In the same reply, so that the last result need not be read.
            turns[-1].append(action)
        else:
            turns.append([action])
        previous = action["name"]
        observation, _, over, _, _ = env.step(action)
    chain = asyncio.run(past_env.rollout(env, lambda *_: {"tool_calls": turns.pop(0)}, seed, protocol="compact"))
    return [session.messages for session in chain.sessions]


def lessons(recipe: Recipe) -> Iterator[Messages]:
    """Demonstrated sessions without end. Of every other round of chains only the writing of notes is shown."""
    envs = [gym.make("PastBench-v0", family=name, split="train", edition=recipe.edition) for name in recipe.families]
    draws = random.Random(recipe.seed)
    while True:
        whole, cut = (
            [
                session
                for env in envs
                for session in demonstration(env, recipe.expert, draws.randrange(FIRST_REWARD_SEED))
            ]
            for _ in range(2)
        )
        for messages in cut:
            if saves := [
                place for place, message in enumerate(messages) if message["content"].startswith("memory_save")
            ]:
                whole.append(messages[: saves[-1] + 1])
        draws.shuffle(whole)
        yield from whole


class Stage:
    """One stage of training, with its optimiser, its log and its checkpoint. It resumes from the checkpoint."""

    def __init__(self, model: Model, path: Path) -> None:
        self.model, self.path = model, path
        self.optimizer = torch.optim.AdamW(model.adapters.values(), betas=(0.9, 0.99), weight_decay=0, fused=True)
        self.log: list[dict[str, float]] = []
        if path.exists():
            saved = torch.load(path, map_location=DEVICE)
            if saved["recipe"] != asdict(model.recipe):
                raise typer.BadParameter(f"{path} was trained with {saved['recipe']}. Give those, or another --out.")
            model.network.load_state_dict(saved["adapters"], strict=False)
            self.optimizer.load_state_dict(saved["optimizer"])
            self.log = saved["log"]
        self._clock, self._saved_at = time.process_time(), time.monotonic()

    def learn(self, weighted: list[tuple[Messages, float]], rate: float, **figures: float) -> None:
        """Take one step that makes each session's replies more likely, or less so if its weight is negative."""
        total, tokens = 0.0, 0
        for messages, weight in weighted:
            loss, length = self.model.loss(messages)
            (weight * loss).backward()
            total, tokens = total + loss.item(), tokens + length
        nn.utils.clip_grad_norm_(self.model.adapters.values(), 1.0)
        self.optimizer.param_groups[0]["lr"] = rate
        self.optimizer.step()
        self.optimizer.zero_grad()
        began, self._clock = self._clock, time.process_time()
        self.log.append({"loss": total, "tokens": tokens, "cpu_seconds": self._clock - began, **figures})
        print(
            self.path.stem, len(self.log), *(f"{name}={value:.4g}" for name, value in self.log[-1].items()), flush=True
        )
        if time.monotonic() - self._saved_at > 120:
            self.save()

    def save(self) -> None:
        state = {"adapters": self.model.adapters, "optimizer": self.optimizer.state_dict(), "log": self.log}
        torch.save({"recipe": asdict(self.model.recipe), **state}, self.path.with_suffix(".part"))
        self.path.with_suffix(".part").replace(self.path)
        self._saved_at = time.monotonic()


def imitate(stage: Stage, sessions: int, rate: float) -> None:
    """One step for each demonstrated session. After a third of them the rate drops to a third, and then falls to 0."""
    for step, messages in zip(range(sessions), lessons(stage.model.recipe), strict=False):
        if step < len(stage.log):
            continue
        if step < ABRIDGED_SHARE * sessions:
            messages = [message | {"content": HEADINGS.sub("", message["content"])} for message in messages]
        # With one session a step the loss soon levels off at the full rate, and goes on falling at a lower one.
        share = min((step + 1) / 10, 1) if step < sessions / 3 else (1 - step / sessions) / 2
        stage.learn([(messages, 1.0)], rate * share)
    stage.save()


def advantages(chains: list[Any]) -> list[tuple[Messages, float]]:
    """Each session's credit less the mean of the sessions that had the same start, where the two differ."""
    groups = defaultdict(list)
    for chain in chains:
        for session in chain.sessions:
            groups[chain.family, chain.seed, session.index, past_env.state_digest(session.fork())].append(session)
    weights: dict[str, float] = defaultdict(float)  # Sessions that came out the same need only one pass.
    for group in groups.values():
        for session in group:
            weights[json.dumps(session.messages)] += session.credit - fmean(other.credit for other in group)
    return [(json.loads(messages), weight) for messages, weight in weights.items() if abs(weight) > 1e-6]


def reinforce(stage: Stage, rounds: int, group: int, rate: float) -> None:
    """Each round plays one chain of each family `group` times, and takes one step of the policy gradient."""
    recipe = stage.model.recipe
    envs = [gym.make("PastBench-v0", family=name, split="train", edition=recipe.edition) for name in recipe.families]

    async def play(sampler: Sampler, seed: int) -> list[Any]:
        return await asyncio.gather(
            *(past_env.rollout(env, sampler.policy, seed, protocol="compact") for env in envs * group)
        )

    for step in range(len(stage.log), rounds):
        torch.manual_seed(recipe.seed + step)
        sampler = Sampler(stage.model, temperature=1)
        chains = asyncio.run(play(sampler, FIRST_REWARD_SEED + step))
        sampler.close()
        stage.learn(advantages(chains), rate, reward=fmean(chain.reward for chain in chains), chains=len(chains))
    stage.save()


def main(
    out: Annotated[Path, typer.Option(help="The folder for imitation.pt and reward.pt.")] = Path("runs/finetune"),
    model: Annotated[str, typer.Option(help="A model's name on Hugging Face, or its folder.")] = Recipe.model,
    family: Annotated[list[str], typer.Option(help="A family to train on. Repeat it for several.")] = FAMILIES,
    edition: Annotated[int, typer.Option(help="The edition of the content.")] = Recipe.edition,
    expert: Annotated[str, typer.Option(help="The agent that demonstrates.")] = Recipe.expert,
    system_prompt: Annotated[bool, typer.Option(help="Show the system prompt, which lists the tools.")] = False,
    sessions: Annotated[int, typer.Option(min=0, max=10**6, help="Demonstrated sessions to imitate.")] = 900,
    rounds: Annotated[int, typer.Option(min=0, max=10**6, help="Rounds of the reward stage.")] = 2,
    group: Annotated[int, typer.Option(min=2, max=256, help="Rollouts of each chain in a round.")] = 4,
    imitation_rate: Annotated[float, typer.Option(min=0, max=1, help="The highest learning rate.")] = 2e-3,
    reward_rate: Annotated[float, typer.Option(min=0, max=1, help="The learning rate of the reward stage.")] = 1e-4,
    rank: Annotated[int, typer.Option(min=1, max=1024, help="The rank of the adapters.")] = Recipe.rank,
    frozen: Annotated[
        float, typer.Option(min=0, max=0.99, help="The share of layers with no adapter.")
    ] = Recipe.frozen,
    seed: Annotated[int, typer.Option(min=0, max=2**31, help="Seeds the adapters and the demonstrations.")] = 0,
) -> None:
    """Train on demonstrations and then by reward, on the train split."""
    torch.set_flush_denormal(True)
    learner = Model(Recipe(model, tuple(family), edition, expert, system_prompt, rank, frozen, seed))
    out.mkdir(parents=True, exist_ok=True)
    imitation = Stage(learner, out / "imitation.pt")
    if len(imitation.log) < sessions and (out / "reward.pt").exists():
        raise typer.BadParameter(f"{out / 'reward.pt'} builds on fewer --sessions. Move it away to imitate further.")
    imitate(imitation, sessions, imitation_rate)
    reinforce(Stage(learner, out / "reward.pt"), rounds, group, reward_rate)


# The agent

_LOADING = threading.Lock()


@cache
def serve(checkpoint: str) -> str:
    """Serve a checkpoint's model on loopback for as long as this process lives, and give its URL."""
    saved = torch.load(checkpoint, map_location=DEVICE)
    model = Model(Recipe(**saved["recipe"]))
    model.network.load_state_dict(saved["adapters"], strict=False)
    model.merge()
    sampler = Sampler(model)

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            message = {"role": "assistant", "content": sampler.ask(request["messages"]).result()}
            self.send_response(200)
            self.send_header("Content-Type", "application/json")
            self.end_headers()
            self.wfile.write(json.dumps({"choices": [{"message": message, "finish_reason": "stop"}]}).encode())

        def log_message(self, *_: object) -> None:
            pass

    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    server.socket.listen(4096)  # Every thread of `bench` may connect at once.
    threading.Thread(target=server.serve_forever, daemon=True).start()
    return f"http://127.0.0.1:{server.server_port}/v1"


def make(context: past_env.Context, checkpoint: str) -> Any:
    """The built-in `llm` agent with the compact prompt, on the trained model at temperature 0."""
    with _LOADING:
        url = serve(checkpoint)
    return past_env.load_agent("llm")(
        context, model="finetuned", base_url=url, protocol="compact", request_timeout=3600
    )


if __name__ == "__main__":
    typer.run(main)
