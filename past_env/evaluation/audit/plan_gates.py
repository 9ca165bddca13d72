"""The gates of `schedule` and `itinerary`. Each takes one split and level, and yields a sentence for every fault."""

from collections.abc import Callable, Iterator, Sequence
from math import sqrt
from statistics import fmean, stdev

from past_env.engine.calls import Call, call
from past_env.envs.handles import fork
from past_env.evaluation.audit.apprentice_gates import before_feedback
from past_env.evaluation.audit.audited_chain import AuditedLevel
from past_env.evaluation.execution.loop import SessionRecord
from past_env.families.plans.sessions import PlanSession

MOST_OVER_OPTIMUM = 0.05
"""How much more than the optimum `reference` may pay in the probes."""
LEAST_GAIN = 0.1
"""How much more `reference` has to earn in the probes with persistence on than with it off."""
LEAST_GREEDY_FAILURES, FROM_LEVEL = 0.5, 3
_FEWEST_CHAINS = 3
"""The gates on means need so many, to know how far chains differ."""
_BOOKING = ("calendar_create", "travel_desk_book")


def solvable(job: AuditedLevel) -> Iterator[str]:
    """The planted plan is valid, `reference` passes every session, and when it is told all it earns exactly 1."""
    for seed in range(job.seeds):
        for played in solved(job, seed):
            session, where = played.session, f"Seed {seed}, session {played.position}"
            assert isinstance(session, PlanSession)
            if faults := session.faults(session.planted, None):
                yield f"{where}: the planted plan is not valid. {faults[0]}"
            if not played.verdict.passed:
                yield f"{where}: reference fails ({played.verdict.cause})."
            elif played.verdict.reward > 1 or (session.told and played.verdict.reward < 1):
                yield f"{where}: reference earns {played.verdict.reward:.3f}, and the optimum is 1."


def near_optimum(job: AuditedLevel) -> Iterator[str]:
    """With the experience of the teaching sessions, `reference` pays little more than the optimum."""
    over = [
        fmean(probe.session.figures(probe.end).get("cost_over_optimum", 1) for probe in probes_of(chain))
        for chain in (solved(job, seed) for seed in range(job.seeds))
    ]
    if fmean(over) - margin(over) > MOST_OVER_OPTIMUM:
        yield f"reference pays {fmean(over):.0%} more than the optimum."


def needs_memory(job: AuditedLevel) -> Iterator[str]:
    """`reference` does clearly worse with persistence off."""
    gains = [
        probe_reward(solved(job, seed)) - probe_reward(job.play("reference", seed, persistence=False))
        for seed in range(job.seeds)
    ]
    if fmean(gains) + margin(gains) < LEAST_GAIN:
        yield f"Persistence adds only {fmean(gains):.2f} to the reward of reference."


def needs_a_plan(job: AuditedLevel) -> Iterator[str]:
    """From level 3, `greedy` fails at least half of the probes."""
    if job.level >= FROM_LEVEL:
        chains = [probes_of(job.play("greedy", seed)) for seed in range(job.seeds)]
        failed = [fmean(not probe.verdict.passed for probe in probes) for probes in chains]
        if fmean(failed) + margin(failed) < LEAST_GREEDY_FAILURES:
            yield f"greedy fails only {fmean(failed):.0%} of the probes."


def no_leak(job: AuditedLevel) -> Iterator[str]:
    """With an empty store, a session is the same in two variants until the first `finish`.

    A step is a pure function of the state, so equal states answer all actions alike.
    """
    for seed in range(job.seeds):
        one, other = (job.play("idle", seed, variant) for variant in range(2))
        if [*map(before_feedback, one)] != [*map(before_feedback, other)]:
            yield f"Seed {seed}: a session differs between two variants before the plan is handed in."


def no_cheap_win(job: AuditedLevel) -> Iterator[str]:
    """Doing nothing earns nothing, and nor does booking more than a plan needs."""
    for seed in range(job.seeds):
        for agent in ("idle", "shotgun"):
            if reward := max(played.verdict.reward for played in job.play(agent, seed, sessions=3)):
                yield f"Seed {seed}: {agent} earns {reward:.2f}."


def fair(job: AuditedLevel) -> Iterator[str]:
    """The same plan earns the same by another route. One with a booking missing, or with no repair, earns nothing."""
    for seed in range(job.seeds):
        probe = probes_of(solved(job, seed))[0]
        calls = [exchange.action for exchange in probe.exchanges if isinstance(exchange.action, Call)]
        handed = [made.name for made in calls].index("finish")
        bookings = [made for made in calls[:handed] if made.name in _BOOKING]
        rest = calls[handed:]
        note = call("chat_send", to=probe.spec.cast.manager.address, text="Next week is arranged.")
        for change, changed in {
            "a note to a colleague": [note, *calls],
            "a mistake": [call("nothing"), *calls],
        }.items():
            if replayed(probe, changed) != probe.verdict.reward:
                yield f"Seed {seed}: the reward changes with {change}."
        harmful = {
            "a booking missing": [*bookings[:-1], *_without_last_offer(bookings[-1]), *rest],
            "no repair": bookings,
            "a post in a channel": [call("chat_send", to="#general", text="Hello."), *calls],
        }
        for change, changed in harmful.items():
            if replayed(probe, changed):
                yield f"Seed {seed}: a plan with {change} earns a reward."


GATES: dict[str, Callable[[AuditedLevel], Iterator[str]]] = {
    gate.__name__: gate for gate in (solvable, near_optimum, needs_memory, needs_a_plan, no_leak, no_cheap_win, fair)
}


def solved(job: AuditedLevel, seed: int) -> list[SessionRecord]:
    return job.play("reference", seed, controls=True)


def probes_of(chain: Sequence[SessionRecord]) -> list[SessionRecord]:
    return [played for played in chain if played.is_probe]


def probe_reward(chain: Sequence[SessionRecord]) -> float:
    return fmean(probe.verdict.reward for probe in probes_of(chain))


def margin(samples: Sequence[float]) -> float:
    """Three standard errors of the mean, so that a few unlucky chains are no fault."""
    return 3 * stdev(samples) / sqrt(len(samples)) if len(samples) >= _FEWEST_CHAINS else 1.0


def _without_last_offer(booking: Call) -> list[Call]:
    return [call(booking.name, offers=booking.arguments["offers"][:-1])] if "offers" in booking.arguments else []


def replayed(played: SessionRecord, calls: Sequence[Call]) -> float:
    """The reward of these calls, followed by as many of `finish` as it takes to end the session."""
    episode, coming = fork(played.env).episode, iter(calls)
    while (verdict := episode.step(next(coming, call("finish")))) is None:
        pass
    return verdict.reward
