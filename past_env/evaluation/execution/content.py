"""Digests of what an agent can see and earn, by which stored work can tell whether it would come out the same.

Only text, numbers and JSON enter them, so renaming or moving a class changes none.
"""

import json
from collections.abc import Iterator, Mapping
from functools import cache
from typing import Any

from past_env.agents import BASELINES
from past_env.core.rng import digest
from past_env.envs.chain import SessionChain
from past_env.envs.handles import fork, state_digest, tools
from past_env.envs.make import make_chain
from past_env.evaluation.execution.loop import SessionRecord
from past_env.evaluation.execution.runner import run_chain
from past_env.families import known_families
from past_env.families.apprentice.jobs import Options
from past_env.worlds.loading import load_world

_SAMPLED_SEEDS = 3
_LISTINGS = ("mail_list", "calendar_list", "files_list", "chat_list")
"""These show the background of a workspace, which `reference` has no need to read."""


def content_digest(
    family: str,
    split: str = "train",
    seed: int = 0,
    background: str | None = None,
    edition: int | None = None,
    difficulty: int = 1,
) -> str:
    """A digest of the tools, of the workspace's listings, and of all that `reference` reads and earns in one chain."""
    if isinstance(known_families()[family].options, Options):
        return _cases_digest(family, split, seed, {"background": background, "edition": edition})
    keywords = {"background": background, "edition": edition, "difficulty": difficulty}
    return _played(make_chain(family=family, split=split, controls=True, **keywords), seed)


def reproducibility_digest(
    family: str, split: str = "train", seed: int = 0, background: str | None = None, edition: int | None = None
) -> str:
    """`content_digest` together with the whole final state. It is for comparing processes of one version."""
    env = make_chain(family=family, split=split, controls=True, background=background, edition=edition)
    return digest(_played(env, seed), state_digest(env))


def family_digest(family: str, split: str, keywords: Mapping[str, Any]) -> str:
    """A digest of the files that the keywords name, and of a few chains, since one shows only some of the chores."""
    files = [load_world(keywords[key]).digest for key in ("world", "background") if keywords.get(key)]
    if keywords.get("world"):
        return digest(files, tools(make_chain(world=keywords["world"])))
    found = known_families()[family]
    if isinstance(found.options, Options):
        generated = _cases_digest(family, split, 0, {name: keywords.get(name) for name in (*found.keywords, "edition")})
    elif found.by_cost:  # One chain shows all that such a family has, and takes seconds to solve.
        own = {name: keywords.get(name) for name in (*found.keywords, "edition")}
        generated = _played(make_chain(family=family, split=split, **own), 0)
    else:
        generated = _sampled_chains(family, split, keywords.get("edition"), found.write)
    return digest(generated, files) if files else generated


def as_resolved(env: SessionChain, keywords: Mapping[str, Any]) -> dict[str, Any]:
    """The keywords with their edition and the full paths of their files, so that they mean the same anywhere."""
    resolved = {**keywords, "edition": env.settings.edition}
    if world := env.settings.world:
        resolved["world"] = world.path
    if background := env.settings.imported_background:
        resolved["background"] = background.loaded.path
    return resolved


@cache
def _sampled_chains(family: str, split: str, edition: int | None, definition: object) -> str:
    """`definition` is part of the cache's key, since a user may register another family under the same name."""
    return digest([content_digest(family, split, seed, None, edition) for seed in range(_SAMPLED_SEEDS)])


def _cases_digest(family: str, split: str, seed: int, keywords: Mapping[str, Any]) -> str:
    """In the apprentice suite `reference` is slow, so take one session of `forgetful` and a chain's right answers."""
    env = make_chain(family=family, split=split, **keywords)
    answers = [session.solution for session in env.settings.spec(env.families[family], seed, 0, False).sessions]
    short = make_chain(family=family, split=split, controls=True, **{**keywords, "sessions": 1})
    return digest(json.dumps(answers), _played(short, seed, "forgetful"))


def _played(env: SessionChain, seed: int, agent: str = "reference") -> str:
    sessions = [list(_seen_and_earned(record)) for record in run_chain(env, BASELINES[agent], seed)]
    return digest(json.dumps([tools(env), sessions], sort_keys=True))


def _seen_and_earned(record: SessionRecord) -> Iterator[object]:
    yield record.opening, record.observation["tool_mask"].tolist()
    for name in _LISTINGS:
        yield fork(record.env).step({"name": name, "arguments": {}})[0]["text"]
    for exchange in record.exchanges:
        yield exchange.text, list(exchange.tool_mask)
    yield record.verdict.score, record.verdict.reward, record.verdict.cause
