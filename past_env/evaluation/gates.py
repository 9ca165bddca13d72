"""The checks that a family must pass before its numbers mean anything.

Each gate yields a sentence for every fault that it finds, naming the seed.
"""

from collections.abc import Callable, Iterator, Sequence
from math import sqrt
from statistics import fmean

from past_env.baselines import BASELINES
from past_env.core.state import State
from past_env.engine.calls import Call, call
from past_env.engine.grading import grade
from past_env.engine.step import step
from past_env.envs.chain import SessionChain, make_chain
from past_env.envs.handles import workspace_of
from past_env.evaluation import fairness
from past_env.evaluation.chance import best_share, chance
from past_env.evaluation.runner import Played, run_chain
from past_env.families import FAMILIES
from past_env.families.script import PROBES

HIGHEST_CHANCE = 0.2
LEAST_GAP = 0.25
Gate = Callable[[str, str, Sequence[int]], Iterator[str]]


def solvable(family: str, split: str, seeds: Sequence[int]) -> Iterator[str]:
    """`reference` passes every session, but for the control that is there to be failed."""
    for seed, session in _play("reference", family, split, seeds, controls=True):
        if not session.verdict.passed and session.control != "no-store" and session.role != "cold":
            yield f"Seed {seed}: reference fails a {session.control or session.role} session ({session.verdict.cause})."


def needs_memory(family: str, split: str, seeds: Sequence[int]) -> Iterator[str]:
    """No one outcome suits many draws of the rule, and guessing stays at chance."""
    for seed in seeds:
        if (share := best_share(FAMILIES[family], seed, split, variants=100)) > HIGHEST_CHANCE:
            yield f"Seed {seed}: one outcome passes {share:.0%} of the variants."
    level, rate = chance(family, split), pass_rate("reference", family, split, seeds, persistence=False)
    if rate > level + 3 * sqrt(level * (1 - level) / len(seeds)):
        yield f"With persistence off, reference passes {rate:.0%} of the probes, where chance is {level:.0%}."


def no_leak(family: str, split: str, seeds: Sequence[int]) -> Iterator[str]:
    """With an empty store, a probe looks and answers the same whatever the rule."""
    envs = [make_chain(family=family, split=split, persistence=False, max_steps=1000) for _ in range(2)]
    solver = make_chain(family=family, split=split)
    for seed in seeds:
        openings = [env.reset(seed=seed, options={"variant": variant})[0] for variant, env in enumerate(envs)]
        for session in run_chain(solver, BASELINES["reference"], seed):
            if session.is_probe:
                actions = [*_look_everywhere(workspace_of(envs[0])._state), *_calls(session)[:-1], *_ask_around()]
                seen = [[first, *(env.step(a)[0] for a in actions)] for first, env in zip(openings, envs, strict=True)]
                if any(_plain(one) != _plain(other) for one, other in zip(*seen, strict=True)):
                    yield f"Seed {seed}: a {session.role} probe differs between two variants."
            openings = [_skip_session(env) for env in envs]


def no_cheap_win(family: str, split: str, seeds: Sequence[int]) -> Iterator[str]:
    """Doing nothing, doing everything and naming everything all earn nothing."""
    for agent in ("idle", "shotgun", "hedger"):
        for seed, session in _play(agent, family, split, seeds):
            if session.is_probe and session.verdict.reward:
                yield f"Seed {seed}: {agent} earns {session.verdict.reward:.2f} in a {session.role} probe."


def fair(family: str, split: str, seeds: Sequence[int]) -> Iterator[str]:
    """Harmless changes to a passing run still pass. A wrong field, a missing step or a harmful extra fails."""
    env = make_chain(family=family, split=split)
    workspace = workspace_of(env)
    for seed in seeds:
        played = run_chain(env, BASELINES["reference"], seed)
        env.reset(seed=seed)
        for session in played:
            start, goal, calls = workspace._state, workspace._session.goal, _calls(session)
            if session.is_probe and session.verdict.passed:
                changes = {
                    True: fairness.harmless(calls, start),
                    False: fairness.harmful(calls, workspace._script.cast),
                }
                for should_pass, changed_runs in changes.items():
                    for change, changed in changed_runs:
                        if grade(goal, _after(start, changed)).passed != should_pass:
                            outcome = "fails" if should_pass else "passes"
                            yield f"Seed {seed}: a {session.role} probe {outcome} with {change}."
            for made in calls:
                env.step(made)


GATES: dict[str, Gate] = {gate.__name__: gate for gate in (solvable, needs_memory, no_leak, no_cheap_win, fair)}
"""The gates that each family passes by itself."""


def updating_matters(families: Sequence[str], split: str, seeds: Sequence[int]) -> Iterator[str]:
    """Over the update families, never forgetting and always forgetting both lose."""
    agents = ("reference", "append-only", "latest-only")
    rates = {agent: fmean(pass_rate(agent, family, split, seeds) for family in families) for agent in agents}
    for agent in agents[1:]:
        if rates["reference"] - rates[agent] < LEAST_GAP:
            yield f"{agent} passes {rates[agent]:.0%} of the probes, and reference {rates['reference']:.0%}."


def pass_rate(agent: str, family: str, split: str, seeds: Sequence[int], persistence: bool = True) -> float:
    played = _play(agent, family, split, seeds, persistence=persistence)
    return fmean(session.verdict.passed for _, session in played if session.role in PROBES)


def _play(agent: str, family: str, split: str, seeds: Sequence[int], **keywords: bool) -> Iterator[tuple[int, Played]]:
    env = make_chain(family=family, split=split, **keywords)
    return ((seed, session) for seed in seeds for session in run_chain(env, BASELINES[agent], seed))


def _calls(session: Played) -> list[Call]:
    return [Call(**exchange.action) for exchange in session.exchanges]


def _after(state: State, calls: list[Call]) -> State:
    for made in calls:
        state = step(state, made).state
    return state


def _look_everywhere(state: State) -> Iterator[Call]:
    for tool in ("mail_list", "files_list", "chat_list", "contacts_search", "memory_search", "skill_list"):
        yield call(tool)
    yield call("history_search")
    yield from (call("calendar_list", page=page) for page in (1, 2, 3))
    yield from (call("mail_read", id=key) for key in state.mail.rows)
    yield from (call("files_read", path=path) for path in state.files.rows)
    yield from (call("chat_read", channel=name) for name in dict.fromkeys(m.channel for m in state.chat.rows.values()))


def _ask_around() -> list[Call]:
    question = call("chat_send", to="#general", text="Does anyone know the rule?")
    return [question, call("wait", minutes=600), call("chat_search", query=""), call("mail_list", folder="all")]


def _skip_session(env: SessionChain) -> dict[str, object]:
    while "verdict" not in (result := env.step(call("finish")))[4]:
        pass
    return result[0]


def _plain(observation: dict[str, object]) -> list[str]:
    return [str(value) for value in observation.values()]
