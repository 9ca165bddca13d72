"""Whole chains for TRL's `GRPOTrainer`, as a rollout function in which the policy plays every session."""

import asyncio
import json
from collections.abc import Iterable
from functools import partial
from inspect import signature
from itertools import groupby
from typing import Any

from past_env.agents.llm.component import Schema
from past_env.agents.llm.endpoint import Refused
from past_env.agents.llm.policy_agent import Prompt
from past_env.agents.llm.replies import Message
from past_env.core.errors import UsageError
from past_env.envs.chain import SessionChain
from past_env.envs.handles import fork
from past_env.envs.make import make_chain
from past_env.evaluation.execution.awaiting import awaited
from past_env.evaluation.training.rollout import PlayedSession, play_session, with_credit
from past_env.integrations.trl import chosen_seeds, dataset

_MARK = "past-env-reply"


def trl_chain_arguments(
    *, seeds: int | Iterable[int] = 100, protocol: str = "native", instructions: str = "", **keywords: Any
) -> dict[str, Any]:
    """The `train_dataset`, `rollout_func` and `reward_funcs` of a `GRPOTrainer` whose policy plays whole chains.

    TRL trains on one context for each rollout, so a row names a chain and one of its sessions. The policy plays the
    chain up to that session once. From there, each rollout of the group plays the session and then the rest of the
    chain, reading its own notes. Its reward is the session's `credit`, as `rollout` gives it.

    Args:
        seeds: How many chains, up to 100,000, or their seeds.
        protocol: `native`, `text` or `compact`, as for `rollout`.
        instructions: More text for the system prompt, up to 1,000,000 characters.
        **keywords: Keywords of the environment, such as `family`.

    Example:
        >>> arguments = past_env.trl_chain_arguments(family="fact-correction", seeds=1, protocol="compact")
        >>> [row["role"] for row in arguments["train_dataset"]]
        ['teach', 'update', 'near', 'far']
    """
    play = partial(_rollout_func, Prompt(protocol, instructions), keywords)
    found = _rows(make_chain(**keywords), chosen_seeds(seeds))
    return {"train_dataset": dataset(found), "rollout_func": play, "reward_funcs": credit}


def credit(credit: list[float], **_: Any) -> list[float]:
    """TRL's reward function. It is given what the rollout function has worked out."""
    return credit


def _rows(env: SessionChain, seeds: list[int]) -> Iterable[dict[str, Any]]:
    """TRL gives a rollout function nothing but a row's prompt, so that names the session. The model never sees it."""
    for seed in seeds:
        env.reset(seed=seed)
        spec = env.episode.spec
        for index, session in enumerate(spec.sessions):
            place = {"family": spec.family, "seed": env.episode.seed, "session": index}
            yield {"prompt": json.dumps(place), **place, "role": session.role}


def _rollout_func(prompt: Prompt, keywords: dict[str, Any], prompts: list[str], trainer: Any) -> dict[str, Any]:
    model = _Model(trainer)

    async def play_groups() -> list[tuple[_Context, float]]:
        groups = [_group(model, prompt, keywords, json.loads(row), len([*same])) for row, same in groupby(prompts)]
        return [found for group in await asyncio.gather(*groups) for found in group]

    try:
        contexts, credits = zip(*awaited(play_groups()), strict=True)
    finally:
        model.is_closed = True  # After one rollout has failed, the others must not go on in the background.
    return {
        "prompt_ids": [context.prompt_ids for context in contexts],
        "completion_ids": [context.completion_ids for context in contexts],
        "env_mask": [context.mask for context in contexts],
        "logprobs": [context.logprobs for context in contexts] if trainer.use_vllm else None,
        "credit": list(credits),
    }


async def _group(
    model: "_Model", prompt: Prompt, keywords: dict[str, Any], row: dict[str, Any], size: int
) -> list[tuple["_Context", float]]:
    """Rollouts from one start, each with the context of the row's session and that session's credit."""
    start = make_chain(**keywords)
    start.reset(seed=row["seed"], options={"family": row["family"]})
    while start.episode.index < row["session"]:
        if start.episode.passes_store_on:
            await play_session(start, _Context(model).reply, prompt)
        else:
            start.episode.advance()

    async def one() -> tuple[_Context, float]:
        chain, trained = fork(start), _Context(model)
        played: list[PlayedSession] = [await play_session(chain, trained.reply, prompt)]
        while chain.episode.running and start.episode.passes_store_on:
            played.append(await play_session(chain, _Context(model).reply, prompt))
        return trained, with_credit(played)[0].credit

    return await asyncio.gather(*[one() for _ in range(size)])


class _Model:
    """The trainer's model. The requests of all the rollouts that are waiting go to it as one batch."""

    def __init__(self, trainer: Any) -> None:
        self.tokenizer = getattr(trainer.processing_class, "tokenizer", trainer.processing_class)
        self.stop_ids = trainer.eos_token_ids
        self.longest_context = trainer.model.config.get_text_config().max_position_embeddings
        self.is_closed = False
        self._trainer = trainer
        self._waiting: list[tuple[list[int], asyncio.Future[tuple[list[int], list[float]]]]] = []

    def render(self, messages: list[Message], tools: list[Schema] | None = None) -> str:
        options = {"tools": tools, "add_generation_prompt": True, **self._trainer.chat_template_kwargs}
        return str(self.tokenizer.apply_chat_template(messages, tokenize=False, **options))

    async def generate(self, ids: list[int]) -> tuple[list[int], list[float]]:
        """The tokens of a reply, and their log probabilities, which only vLLM gives."""
        loop = asyncio.get_running_loop()
        if not self._waiting:
            loop.call_soon(self._generate_batch)
        future: asyncio.Future[tuple[list[int], list[float]]] = loop.create_future()
        self._waiting.append((ids, future))
        return await future

    def _generate_batch(self) -> None:
        batch, self._waiting = self._waiting, []
        if self.is_closed:
            for _, future in batch:
                future.cancel()
            return
        try:
            # TRL has no public way to generate with whichever of its backends is configured.
            generate = self._trainer._generate_single_turn  # noqa: SLF001
            if "multimodal_fields" in signature(generate).parameters:  # TRL 1.20 has this argument.
                generate = partial(generate, multimodal_fields={})
            replies, logprobs, *_ = generate([ids for ids, _ in batch], None, num_generations=1)
        except Exception as error:
            for _, future in batch:
                future.set_exception(error)
            return
        for index, (_, future) in enumerate(batch):
            future.set_result((replies[index], logprobs[index] if logprobs else [0.0] * len(replies[index])))


class _Context:
    """One session as tokens. The model's own are kept as they were sampled, and `mask` is 1 for those alone."""

    def __init__(self, model: _Model) -> None:
        self._model = model
        self.prompt_ids: list[int] = []
        self.completion_ids: list[int] = []
        self.mask: list[int] = []
        self.logprobs: list[float] = []

    async def reply(self, messages: list[Message], tools: list[Schema] | None) -> Message:
        model = self._model
        if not self.prompt_ids:
            self.prompt_ids, answers = self._encode(model.render(messages, tools)), []
        else:
            answers = self._encode(self._after_last_reply(messages))
        ids = self.prompt_ids + self.completion_ids + answers
        if len(ids) >= model.longest_context:
            problem = f"A session has {len(ids):,} tokens, and the model's context holds {model.longest_context:,}."
            raise Refused(problem) if self.completion_ids else UsageError(f'{problem} Try protocol="compact".')
        reply, logprobs = await model.generate(ids)
        self.completion_ids += answers + reply
        self.mask += [0] * len(answers) + [1] * len(reply)
        self.logprobs += [0.0] * len(answers) + logprobs
        if reply[-1] not in model.stop_ids:
            return {"content": "", "finish_reason": "length"}
        return {"content": model.tokenizer.decode(reply[:-1])}

    def _after_last_reply(self, messages: list[Message]) -> str:
        """What the chat template puts between the model's last reply and its next."""
        last = max(index for index, message in enumerate(messages) if message["role"] == "assistant")
        reply: Message = {"role": "assistant", "content": _MARK}
        for call in messages[last].get("tool_calls", ()):  # Some templates show a result only after its call.
            reply.setdefault("tool_calls", []).append({**call, "function": {**call["function"], "arguments": {}}})
        text = self._model.render([{"role": "user", "content": "-"}, reply, *messages[last + 1 :]])
        _, end, rest = text.split(_MARK, 1)[-1].partition(self._model.tokenizer.eos_token)
        if not end:
            raise UsageError("The chat template does not end a reply with the tokenizer's eos_token. Set that token.")
        return rest if self.completion_ids[-1] in self._model.stop_ids else end + rest

    def _encode(self, text: str) -> list[int]:
        return list(self._model.tokenizer.encode(text, add_special_tokens=False))
