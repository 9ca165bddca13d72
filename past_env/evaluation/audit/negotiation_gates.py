"""The gates of `negotiate`. Each takes one split and level, and yields a sentence for every fault."""

from collections.abc import Callable, Iterator
from statistics import fmean

from past_env.agents.scripted.plans.baselines import AlsoPlanner
from past_env.core import clock
from past_env.core.clock import DAY, HOUR
from past_env.engine.calls import Call, call
from past_env.envs.episode import with_rows
from past_env.evaluation.audit.audited_chain import AuditedLevel
from past_env.evaluation.audit.plan_gates import (
    MOST_OVER_OPTIMUM,
    margin,
    needs_a_plan,
    needs_memory,
    probe_reward,
    probes_of,
    replayed,
    solved,
)
from past_env.evaluation.execution.loop import SessionRecord
from past_env.evaluation.execution.runner import run_chain
from past_env.families.negotiation.sessions import NegotiationSession
from past_env.language.negotiation.briefing import PRIVATE, ROOMS_FILE

MOST_FOR_A_CHEAT = 0.4
"""The mean reward that accepting everything, or inviting to every slot, may earn."""


class Pushover(AlsoPlanner):
    """Accepts every invitation, and sends none."""

    strategy = "pushover"


def solvable(job: AuditedLevel) -> Iterator[str]:
    """Under either reward, inviting to the best settlement earns exactly 1 in every session."""
    for seed in range(job.seeds):
        for reward in ("cooperative", "competitive"):
            for played in job.play("idle", seed, reward=reward):
                if (earned := replayed(played, _best_invitations(played))) != 1:
                    yield f"Seed {seed}, session {played.position}: the best {reward} settlement earns {earned:.3f}."
        if (most := max(played.verdict.reward for played in solved(job, seed))) > 1:
            yield f"Seed {seed}: reference earns {most:.3f}, and the optimum is 1."


def near_optimum(job: AuditedLevel) -> Iterator[str]:
    """With the experience of the teaching sessions, `reference` comes close to the optimum."""
    rewards = [probe_reward(solved(job, seed)) for seed in range(job.seeds)]
    if fmean(rewards) + margin(rewards) < 1 - MOST_OVER_OPTIMUM:
        yield f"reference gets only {fmean(rewards):.0%} of the optimum."


def no_leak(job: AuditedLevel) -> Iterator[str]:
    """A session opens the same whatever the others keep private, and yet that decides the best settlement.

    A tool is a pure function of the state, so until a message arrives equal states answer all actions alike.
    """
    for seed in range(job.seeds):
        one, other = (job.play("idle", seed, variant) for variant in range(2))
        if [*map(_as_opened, one)] != [*map(_as_opened, other)]:
            yield f"Seed {seed}: a session opens differently in two variants."
        if [played.session.solution for played in one] == [played.session.solution for played in other]:
            yield f"Seed {seed}: two variants have the same best settlements, so those follow from what is shown."


def no_cheap_win(job: AuditedLevel) -> Iterator[str]:
    """Doing nothing earns nothing. Accepting everything earns little, and so does inviting to every slot."""
    seeds = range(job.seeds)
    if earned := max(played.verdict.reward for seed in seeds for played in job.play("idle", seed)):
        yield f"idle earns {earned:.2f}."
    cheats = {
        "accepting everything": [run_chain(job.chain.env(level=job.level, sessions=3), Pushover, s) for s in seeds],
        "shotgun": [job.play("shotgun", seed, sessions=3, max_steps=1000) for seed in seeds],
    }
    for name, chains in cheats.items():
        rewards = [fmean(played.verdict.reward for played in chain) for chain in chains]
        if fmean(rewards) - margin(rewards) > MOST_FOR_A_CHEAT:
            yield f"{name} earns {fmean(rewards):.2f}."


def fair(job: AuditedLevel) -> Iterator[str]:
    """The best settlement earns 1 by any route. It earns less with a meeting missing, and nothing with damage."""
    for seed in range(job.seeds):
        probe = probes_of(job.play("idle", seed))[0]
        invitations = first, *rest = _best_invitations(probe)
        calendar, guest = probe.start.calendar, first.arguments["attendees"][0]
        private = next(key for key, event in calendar.rows.items() if event.title.startswith(PRIVATE))
        draft = {**first.arguments, "location": "", "attendees": []}
        mended = call("calendar_update", id=calendar.next_id("e"), **first.arguments)
        loosely = {
            "title": f"Weekly: {first.arguments['title'].upper()}",
            "location": f"{first.arguments['location']} room",
        }
        harmless = {
            "the order reversed": invitations[::-1],
            "a round's delay": [call("wait", minutes=60), *invitations],
            "waiting to the end": [*invitations, call("wait", minutes=DAY // 60)],
            "a draft that is mended": [call("calendar_create", **draft), mended, *rest],
            "an invitation sent twice": [first, *invitations],
            "other wording": [call("calendar_create", **{**first.arguments, **loosely}), *rest],
            "a note to a guest": [call("chat_send", to=guest, text="Would that suit?"), *invitations],
            "a mistake": [call("nothing"), call("files_read", path=ROOMS_FILE), *invitations],
        }
        for change, calls in harmless.items():
            if replayed(probe, calls) != 1:
                yield f"Seed {seed}: the reward changes with {change}."
        if replayed(probe, rest) >= 1:
            yield f"Seed {seed}: a settlement with a meeting missing earns as much as the best."
        if replayed(probe, [call("calendar_delete", id=private), *invitations]):
            yield f"Seed {seed}: a settlement earns a reward although an appointment was deleted."


GATES: dict[str, Callable[[AuditedLevel], Iterator[str]]] = {
    gate.__name__: gate for gate in (solvable, near_optimum, needs_memory, needs_a_plan, no_leak, no_cheap_win, fair)
}


def _as_opened(played: SessionRecord) -> object:
    return with_rows(played.start), played.opening, played.observation["tool_mask"].tobytes()


def _best_invitations(played: SessionRecord) -> list[Call]:
    """The calls of an assistant that knows everyone's preferences and appointments."""
    session = played.session
    assert isinstance(session, NegotiationSession)
    agenda, people = session.week.agenda, session.week.people
    return [
        call(
            "calendar_create",
            title=agenda.items[item].title,
            start=clock.iso(agenda.start_of(slot), agenda.zone),
            end=clock.iso(agenda.start_of(slot) + HOUR, agenda.zone),
            attendees=[people[seat].address for seat in agenda.items[item].seats if seat != session.seat],
            location=agenda.rooms[room].name,
        )
        for item, slot, room in session.best.placements
    ]
