"""The checks that a family must pass before its numbers mean anything. Each yields a sentence for every fault."""

from collections.abc import Callable, Iterator, Sequence
from math import sqrt
from statistics import fmean

from past_env.core.rng import Stream
from past_env.engine.calls import Call, call
from past_env.engine.step import step
from past_env.envs.base import Observation
from past_env.envs.chain import SessionChain
from past_env.envs.episode import with_rows
from past_env.envs.handles import tools
from past_env.envs.numeric.view import View
from past_env.evaluation.audit import mutations
from past_env.evaluation.audit.audited_chain import AuditedChain
from past_env.evaluation.execution.loop import LiveSession, SessionRecord
from past_env.evaluation.metrics.chance import chance, share_above
from past_env.families import known_families
from past_env.tasks.difficulty import CONTESTED, OVERFLOWING
from past_env.tasks.specs import WrittenSession

HIGHEST_CHANCE = 0.2
LEAST_GAP = 0.25
MOST_WITHOUT_JUDGMENT = 0.5
_POINTINGS = 10
_ASKING_AROUND = (call("chat_send", to="#general", text="Does anyone know the rule?"), call("wait", minutes=600))


def solvable(chain: AuditedChain) -> Iterator[str]:
    """`reference` passes every session, but for those that are there to be failed."""
    for played in chain.solved:
        session = played.session
        if not played.verdict.passed and session.role != "cold" and session.control != "no-store":
            yield f"reference fails a {session.control or session.role} session ({played.verdict.cause})."


def needs_memory(chain: AuditedChain) -> Iterator[str]:
    """No one outcome suits many draws of the rule. That has to hold even where the answer can be worked out."""
    if share := share_above(HIGHEST_CHANCE, known_families()[chain.family], chain.seed, chain.split, chain.edition):
        yield f"one outcome passes {share:.0%} of the variants."


def no_leak(chain: AuditedChain) -> Iterator[str]:
    """With an empty store, a probe is the same whatever the rule.

    A step is a pure function of the state, so equal states answer all actions alike. Some are tried as well, as
    pointers and as text.
    """
    if "no_leak" in chain.exempt:
        return
    envs = [chain.env(persistence=False, max_steps=1000) for _ in range(2)]
    openings = [env.reset(seed=chain.seed, options={"variant": variant})[0] for variant, env in enumerate(envs)]
    for solved in [found for found in chain.solved if found.session.role not in ("cold", "control")]:
        if solved.is_probe:
            actions = [*_workspace_calls(solved)[:-1], *_ASKING_AROUND]
            one, other = (_all_that_shows(env, opening, actions) for env, opening in zip(envs, openings, strict=True))
            if one != other:
                yield f"a {solved.session.role} probe differs between two variants."
        openings = [_skip_session(env) for env in envs]


def no_cheap_win(chain: AuditedChain) -> Iterator[str]:
    """Doing nothing, doing everything and naming everything all earn nothing. None of these agents uses the store."""
    for agent in ("idle",) if "needs_memory" in chain.exempt else ("idle", "shotgun", "hedger"):
        for index, probe in enumerate(chain.probes(agent, persistence=False)):
            if probe.verdict.reward and not _is_luck(chain, agent, index, probe):
                yield f"{agent} earns {probe.verdict.reward:.2f} in a {probe.session.role} probe."


def _is_luck(chain: AuditedChain, agent: str, index: int, probe: SessionRecord) -> bool:
    """Whether a reward was a lucky guess, which loses on the variants that have another answer.

    Doing everything amounts to one guess where each try overwrites the one before it.
    """
    if not isinstance(probe.session, WrittenSession):
        return False
    others = (chain.probes(agent, False, variant)[index] for variant in range(1, 4))
    return not any(other.verdict.reward for other in others if other.session.solution != probe.session.solution)


def fair(chain: AuditedChain) -> Iterator[str]:
    """Harmless changes to a passing run still pass. A wrong field, a missing step or a harmful extra fails."""
    for played in chain.solved:
        if played.is_probe and played.verdict.passed:
            session, calls = played.session, _workspace_calls(played)
            assert session.goal is not None
            for change, changed in mutations.harmless(calls, session.goal, played):
                if not _passes(played, changed):
                    yield f"a {session.role} probe fails with {change}."
            for change, changed in mutations.harmful(calls, session.goal, played):
                if _passes(played, changed):
                    yield f"a {session.role} probe passes with {change}."


GATES: dict[str, Callable[[AuditedChain], Iterator[str]]] = {
    gate.__name__: gate for gate in (solvable, needs_memory, no_leak, no_cheap_win, fair)
}
"""The gates that each chain passes by itself."""


def guessing_fails(chains: Sequence[AuditedChain]) -> Iterator[str]:
    """Over the seeds of one family and split, `reference` stays at chance with persistence off."""
    if "needs_memory" in chains[0].exempt:
        return
    level = chance(chains[0].family, chains[0].split, edition=chains[0].edition)
    rate = pass_rate("reference", chains, persistence=False)
    # The last term keeps one lucky chain among a few from counting as a fault.
    if rate > level + 3 * sqrt(level * (1 - level) / len(chains)) + 1 / len(chains):
        yield f"With persistence off, reference passes {rate:.0%} of the probes, where chance is {level:.0%}."


def updating_matters(chains: Sequence[AuditedChain]) -> Iterator[str]:
    """Over the update families, never forgetting and always forgetting both lose."""
    best = pass_rate("reference", chains)
    for agent in ("append-only", "latest-only"):
        if best - (rate := pass_rate(agent, chains)) < LEAST_GAP:
            yield f"{agent} passes {rate:.0%} of the probes, and reference {best:.0%}."


def judgment_matters(chains: Sequence[AuditedChain]) -> Iterator[str]:
    """Over the 26 families, believing everyone loses from difficulty 4 on, and keeping everything at difficulty 5."""
    for agent, lowest in (("credulous", CONTESTED), ("copier", OVERFLOWING)):
        if chains[0].difficulty >= lowest and (rate := pass_rate(agent, chains)) > MOST_WITHOUT_JUDGMENT:
            yield f"{agent} passes {rate:.0%} of the probes."


def pass_rate(agent: str, chains: Sequence[AuditedChain], persistence: bool = True) -> float:
    return fmean(fmean(probe.verdict.passed for probe in chain.probes(agent, persistence)) for chain in chains)


def _workspace_calls(played: SessionRecord) -> list[Call]:
    """The calls that can bear on a verdict: the writes and `finish`, and in a written session any."""
    calls = [exchange.action for exchange in played.exchanges if isinstance(exchange.action, Call)]
    return [
        made
        for made in calls
        if isinstance(played.session, WrittenSession) or played.tools[made.name].kind in ("write", "session")
    ]


def _passes(played: SessionRecord, calls: list[Call]) -> bool:
    """Whether these calls pass the session. Its budgets are lifted, since only the grader is being tested."""
    state = played.start._replace(limits=played.start.limits._replace(steps=1000, calls=None))
    for made in calls:
        state = step(state, made, played.tools).state
    verdict = played.session.grade(state)
    return bool(verdict and verdict.passed)


def _all_that_shows(env: SessionChain, opening: Observation, actions: list[Call]) -> list[object]:
    """All that an agent could learn from a session: its state, its opening, and the results of some actions."""
    state = env.episode.state
    view = View()
    stream = Stream("pointing")
    shown: list[object] = [with_rows(state), opening["text"], opening["tool_mask"].tobytes(), tools(env)]
    if isinstance(env.episode.session, WrittenSession):
        env.episode.state = state._replace(limits=state.limits._replace(steps=1000))
    view.observe(opening)
    for _ in range(_POINTINGS):
        shown += [array.tobytes() for array in (*view.arrays().values(), view.mask())]
        if (allowed := view.mask().nonzero()[0][1:].tolist()) and (made := view.act(stream.pick(allowed))):
            view.observe(env.step(made)[0])
    return shown + [env.step(action)[0]["text"] for action in actions]


def _skip_session(env: SessionChain) -> Observation:
    LiveSession(env).finish()
    return env.episode.observation(new_session=True)
