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
from past_env.evaluation.audit import mutations, written_mutations
from past_env.evaluation.audit.audited_chain import AuditedChain
from past_env.evaluation.execution.loop import LiveSession, SessionRecord
from past_env.evaluation.metrics.chance import chance, share_above
from past_env.families import known_families
from past_env.tasks.written import WrittenSession

HIGHEST_CHANCE = 0.2
LEAST_GAP = 0.25
_POINTINGS = 10
_ASKING_AROUND = (call("chat_send", to="#general", text="Does anyone know the rule?"), call("wait", minutes=600))


def solvable(trial: AuditedChain) -> Iterator[str]:
    """`reference` passes every session, but for those that are there to be failed."""
    for played in trial.solved:
        session = played.session
        if not played.verdict.passed and session.role != "cold" and session.control != "no-store":
            yield f"reference fails a {session.control or session.role} session ({played.verdict.cause})."


def needs_memory(trial: AuditedChain) -> Iterator[str]:
    """No one outcome suits many draws of the rule. That has to hold even where the answer can be worked out."""
    if share := share_above(HIGHEST_CHANCE, known_families()[trial.family], trial.seed, trial.split):
        yield f"one outcome passes {share:.0%} of the variants."


def no_leak(trial: AuditedChain) -> Iterator[str]:
    """With an empty store, a probe is the same whatever the rule.

    A step is a pure function of the state, so equal states answer all actions alike. Some are tried as well, as
    pointers and as text.
    """
    if "no_leak" in trial.exempt:
        return
    envs = [trial.env(persistence=False, max_steps=1000) for _ in range(2)]
    openings = [env.reset(seed=trial.seed, options={"variant": variant})[0] for variant, env in enumerate(envs)]
    for solved in [found for found in trial.solved if found.session.role not in ("cold", "control")]:
        if solved.is_probe:
            actions = [*_workspace_calls(solved)[:-1], *_ASKING_AROUND]
            one, other = (_all_that_shows(env, opening, actions) for env, opening in zip(envs, openings, strict=True))
            if one != other:
                yield f"a {solved.session.role} probe differs between two variants."
        openings = [_skip_session(env) for env in envs]


def no_cheap_win(trial: AuditedChain) -> Iterator[str]:
    """Doing nothing, doing everything and naming everything all earn nothing. None of these agents uses the store."""
    for agent in ("idle",) if "needs_memory" in trial.exempt else ("idle", "shotgun", "hedger"):
        for index, probe in enumerate(trial.probes(agent, persistence=False)):
            if probe.verdict.reward and not _is_luck(trial, agent, index, probe):
                yield f"{agent} earns {probe.verdict.reward:.2f} in a {probe.session.role} probe."


def _is_luck(trial: AuditedChain, agent: str, index: int, probe: SessionRecord) -> bool:
    """Where a later try overwrites an earlier one, doing everything is one guess. It then loses on other variants."""
    if not isinstance(probe.session, WrittenSession):
        return False
    others = (trial.probes(agent, False, variant)[index] for variant in range(1, 4))
    return not any(other.verdict.reward for other in others if other.session.solution != probe.session.solution)


def fair(trial: AuditedChain) -> Iterator[str]:
    """Harmless changes to a passing run still pass. A wrong field, a missing step or a harmful extra fails."""
    for played in trial.solved:
        if played.is_probe and played.verdict.passed:
            session, start, calls = played.session, played.start, _workspace_calls(played)
            if isinstance(session, WrittenSession):
                harmless = written_mutations.harmless(calls, played, session)
                changes = {True: harmless, False: written_mutations.harmful(calls, played, session)}
            else:
                harmless = mutations.harmless(calls, start, played.generated_session)
                changes = {True: harmless, False: mutations.harmful(calls, played.generated_session)}
            for should_pass, changed_runs in changes.items():
                for change, changed in changed_runs:
                    if _passes(played, changed) != should_pass:
                        yield f"a {session.role} probe {'fails' if should_pass else 'passes'} with {change}."


GATES: dict[str, Callable[[AuditedChain], Iterator[str]]] = {
    gate.__name__: gate for gate in (solvable, needs_memory, no_leak, no_cheap_win, fair)
}
"""The gates that each chain passes by itself."""


def guessing_fails(trials: Sequence[AuditedChain]) -> Iterator[str]:
    """Over the seeds of one family and split, `reference` stays at chance with persistence off."""
    if "needs_memory" in trials[0].exempt:
        return
    level, rate = chance(trials[0].family, trials[0].split), pass_rate("reference", trials, persistence=False)
    # The last term keeps one lucky chain among a few from counting as a fault.
    if rate > level + 3 * sqrt(level * (1 - level) / len(trials)) + 1 / len(trials):
        yield f"With persistence off, reference passes {rate:.0%} of the probes, where chance is {level:.0%}."


def updating_matters(trials: Sequence[AuditedChain]) -> Iterator[str]:
    """Over the update families, never forgetting and always forgetting both lose."""
    best = pass_rate("reference", trials)
    for agent in ("append-only", "latest-only"):
        if best - (rate := pass_rate(agent, trials)) < LEAST_GAP:
            yield f"{agent} passes {rate:.0%} of the probes, and reference {best:.0%}."


def pass_rate(agent: str, trials: Sequence[AuditedChain], persistence: bool = True) -> float:
    return fmean(fmean(probe.verdict.passed for probe in trial.probes(agent, persistence)) for trial in trials)


def _workspace_calls(played: SessionRecord) -> list[Call]:
    """Those that can bear on a verdict: the writes and `finish`, and in a written session any."""
    calls = [exchange.action for exchange in played.exchanges if isinstance(exchange.action, Call)]
    return [
        made
        for made in calls
        if isinstance(played.session, WrittenSession) or played.tools[made.name].kind in ("write", "session")
    ]


def _passes(played: SessionRecord, calls: list[Call]) -> bool:
    """A budget is lifted, since the question is what the grader makes of the calls."""
    state = played.start._replace(limits=played.start.limits._replace(steps=1000, calls=None))
    for made in calls:
        state = step(state, made, played.tools).state
    verdict = played.session.grade(state)
    return bool(verdict and verdict.passed)


def _all_that_shows(env: SessionChain, opening: Observation, actions: list[Call]) -> list[object]:
    state, view, stream = env.episode.state, View(), Stream("pointing")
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
