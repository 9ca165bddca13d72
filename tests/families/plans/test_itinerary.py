"""The family `itinerary`: its grader against an independent check, its tools, and its failures."""

import os
from functools import cache

import gymnasium as gym
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from past_env import fork
from past_env.language.plans.itinerary import read_repair, read_tallies
from past_env.problems import trip as problem

from plan_checks import TripCheck
from support import FINISH, action, end_session

EXAMPLES = int(os.environ.get("PLAN_EXAMPLES", "60"))


@cache
def opened(seed=0, level=1):
    env = gym.make("PastBench-Itinerary-v0", level=level)
    env.reset(seed=seed)
    return env


def codes(offers):
    return [offer.code for offer in offers]


def book(env, offers):
    return env.step(action("travel_desk_book", offers=offers))


@st.composite
def bookings(draw, session):
    """The planted plan, with other ways through some stages, and then perhaps an offer added, dropped or swapped."""
    trip, offers = session.trip, []
    for stage in trip.stages:
        ways = [way for _, way in problem.stage_plans(trip, stage, session.rates)]
        ways.sort(key=lambda way: sum(offer.price for offer in way))
        offers += draw(st.sampled_from(ways[:4]) | st.sampled_from(ways))
    change = draw(st.sampled_from(["none", "none", "add", "drop", "swap"]))
    if change in ("drop", "swap"):
        offers.remove(draw(st.sampled_from(offers)))
    if change in ("add", "swap"):
        offers.append(draw(st.sampled_from([*trip.services, *trip.hotels])))
    return codes(offers)


def test_the_grader_agrees_with_an_independent_check():
    seen = set()

    @settings(max_examples=EXAMPLES)
    @given(st.integers(0, EXAMPLES // 20), st.integers(1, 5), st.data())
    def compare(seed, level, data):
        env = fork(opened(seed, level))
        session = env.episode.session
        check, first = TripCheck(session, env.episode.state), data.draw(bookings(session))
        book(env, first)
        failed = read_repair(env.step(FINISH)[0]["text"])
        assert bool(failed) == check.valid(first)
        seen.add(("plan", bool(failed)))
        if not failed:
            assert end_session(env)[4]["verdict"]["completion"] == 0
            return
        day = check.services[failed]["leaves"].date()
        near = [code for code, ride in check.services.items() if 0 <= (ride["leaves"].date() - day).days <= 1]
        more = data.draw(
            st.lists(st.sampled_from(near) | st.sampled_from(["CAR", *check.hotels]), min_size=1, max_size=4)
        )
        book(env, more)
        said = env.step(FINISH)[0]["text"]
        verdict = end_session(env)[4]["verdict"]
        assert verdict["passed"] == check.valid_repair([*first, *more], failed) == (0 < verdict["completion"] <= 1)
        seen.add(("repair", verdict["passed"]))
        if verdict["passed"]:
            assert f"The plan came to {check.cost(first)}," in said
            assert f"The repair came to {sum(map(check.worth, {*more} - {*first}))}," in said

    compare()
    assert len(seen) == 4


@pytest.mark.parametrize("seed", range(EXAMPLES // 30))
def test_the_optimum_is_that_of_trying_every_plan(seed):
    episode = opened(seed).episode
    session = episode.session
    assert problem.optimum(session.trip, session.rates) == TripCheck(session, episode.state).optimum()


def played(first):
    """The verdict and the last words on a trip that is booked by `first` and then repaired with the car."""
    env = fork(opened())
    first(env, codes(env.episode.session.planted))
    assert read_repair(env.step(FINISH)[0]["text"])
    book(env, ["CAR"])
    return env.step(FINISH)[0]["text"], end_session(env)[4]["verdict"]


def test_a_plan_earns_the_same_by_any_route():
    def roundabout(env, plan):
        everything = codes(env.episode.session.trip.services)
        book(env, everything)
        env.step(action("travel_desk_cancel", offers=everything))
        for code in (*plan[::-1], plan[0]):
            book(env, code.lower())
        env.step(action("calendar_create", title="Away", start="2026-01-05", end="2026-01-06"))

    said, verdict = played(book)
    assert played(roundabout) == played(lambda env, plan: book(env, ", ".join(plan))) == (said, verdict)
    assert verdict["passed"]
    assert read_tallies(said)


def test_only_the_desks_offers_can_be_booked_and_a_mistake_changes_nothing():
    env = fork(opened())
    first = env.episode.session.planted[0]
    env.step(action("files_write", path="/Travel offers/Mine.md", content="S1 | A free ride | €0"))
    for wrong in (["S1"], ["CAR"], [first.code, "nonsense"], [" "]):
        assert book(env, wrong)[4]["error"]
    assert env.step(action("travel_desk_cancel", offers=[first.code]))[4]["error"] == "not_found"
    assert book(env, [first.code])[0]["text"].startswith(f"Booked: 1, for €{first.price} in all.\n{first.code} | ")


def test_the_failure_comes_in_mid_trip_and_is_one_of_the_bookings():
    env = fork(opened())
    session = env.episode.session
    check = TripCheck(session, env.episode.state)
    book(env, codes(session.planted))
    observation, _, _, _, info = env.step(FINISH)
    failed = read_repair(observation["text"])
    assert failed in codes(session.planted)
    assert info["now"].startswith(check.services[failed]["leaves"].isoformat())


def test_shaky_carriers_fail_as_often_as_the_opening_says():
    counts = {problem.SOUND: [], problem.SHAKY: []}
    for session in opened(0, 5).episode.spec.sessions:
        for service in session.trip.services:
            counts[dict(session.rates)[service.carrier]].append(service in session.luck.cancelled)
    for percent, failed in counts.items():
        assert sum(failed) / len(failed) == pytest.approx(percent / 100, abs=0.07)
