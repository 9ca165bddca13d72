"""The family `schedule`: its grader against an independent check, and every route to a plan."""

import os
from datetime import datetime, timedelta
from functools import cache
from zoneinfo import ZoneInfo

import gymnasium as gym
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from past_env import fork
from past_env.language.plans.schedule import REPAIR, ROOMS_FILE, TEXT
from past_env.problems import week as problem

from plan_checks import WeekCheck
from support import FINISH, action, end_session

EXAMPLES = int(os.environ.get("PLAN_EXAMPLES", "40"))


@cache
def opened(seed, level):
    env = gym.make("PastBench-Schedule-v0", level=level, max_steps=200)
    env.reset(seed=seed)
    return env


def event(session, slot, shift=0, **changes):
    start = datetime(1970, 1, 1) + timedelta(days=session.monday, minutes=slot.start + shift)
    times = {"start": start.isoformat(), "end": (start + timedelta(minutes=slot.need.minutes)).isoformat()}
    return {"title": slot.need.title, "attendees": [*slot.need.people], "location": slot.room.name} | times | changes


def book(env, events):
    """Make the events, and give their ids."""
    return [env.step(action("calendar_create", **one))[0]["text"].split("[")[1].split("]")[0] for one in events]


def planted(seed=0, level=1):
    env = fork(opened(seed, level))
    session = env.episode.session
    return env, session, [event(session, slot) for slot in session.planted]


def hand_in(env):
    """Whether the first plan is accepted."""
    return REPAIR in env.step(FINISH)[0]["text"]


def best_repair(env, session):
    handed = next(change.after for change in env.episode.state.journal if change.key == "hand back")
    return problem.best_plan(session.week.with_busy(handed["trouble"]), session.habits, handed["plan"])


def repaired(env, session):
    """Hand in the plan, repair it at the least cost, and give the verdict."""
    assert hand_in(env)
    for slot in best_repair(env, session):
        (key,) = [
            key
            for key, found in env.episode.state.calendar.rows.items()
            if slot.need.title.lower() in found.title.lower() and found.attendees and not found.cancelled
        ]
        env.step(action("calendar_update", id=key, start=event(session, slot)["start"], location=slot.room.name))
    return end_session(env)[4]["verdict"]


@st.composite
def changed(draw, session, plan):
    """The events of a plan, with up to two of them changed in ways that may or may not break it."""
    events = [event(session, slot) for slot in plan]
    for place in draw(st.lists(st.sampled_from(range(len(plan))), max_size=2, unique=True)):
        slot = plan[place]
        ways = [
            st.sampled_from(problem.open_slots(session.week, slot.need)).map(lambda other: event(session, other)),
            st.sampled_from([-1440, -60, -30, 15, 30, 60, 1440]).map(
                lambda shift, slot=slot: event(session, slot, shift)
            ),
            st.sampled_from(session.rooms).map(lambda room, slot=slot: event(session, slot, location=room.name)),
            st.sampled_from([*session.people]).map(
                lambda who, slot=slot: event(session, slot, attendees=sorted({*slot.need.people} ^ {who}))
            ),
            st.just(event(session, slot, end=event(session, slot, 30)["end"])),
        ]
        events[place] = draw(draw(st.sampled_from([ways[0], ways[0], *ways])))
    return events


def test_the_grader_agrees_with_an_independent_check():
    seen = set()

    @settings(max_examples=EXAMPLES)
    @given(st.integers(0, EXAMPLES // 40), st.sampled_from([1, 3] if EXAMPLES < 100 else [1, 2, 3, 4, 5]), st.data())
    def compare(seed, level, data):
        env, session, _ = planted(seed, level)
        keys = book(env, data.draw(changed(session, session.planted)))
        first = WeekCheck(session, env.episode.state)
        assert hand_in(env) == first.valid()
        seen.add(("plan", first.valid()))
        if first.valid():
            for key, one in zip(keys, data.draw(changed(session, best_repair(env, session))), strict=True):
                env.step(action("calendar_update", id=key, **one))
        last = WeekCheck(session, env.episode.state)
        said = env.step(FINISH)[0]["text"] if first.valid() else ""
        verdict = end_session(env)[4]["verdict"]
        assert verdict["passed"] == (first.valid() and last.valid()) == (verdict["completion"] > 0)
        seen.add(("repair", verdict["passed"], first.valid()))
        if verdict["passed"]:
            assert f"The plan came to {first.cost()}," in said
            assert f"The repair came to {last.cost(first)}," in said
        if verdict["passed"] and level == 1:
            excess = last.cost(first) - last.optimum(first)
            assert verdict["completion"] == pytest.approx(first.optimum() / (first.cost() + excess))

    compare()
    assert {("plan", False), ("repair", True, True), ("repair", False, True)} <= seen


def in_zone(zone):
    def route(env, events):
        for one in events:
            for key in ("start", "end"):
                at = datetime.fromisoformat(one[key]).replace(tzinfo=ZoneInfo(env.episode.state.world.zone))
                one[key] = at.astimezone(ZoneInfo(zone)).isoformat().replace("+00:00", "Z")
        book(env, events)

    return route


def created_then_updated(env, events):
    keys = book(env, [events[0] | {"title": "Hold", "attendees": [], "location": ""}] * len(events))
    for key, one in zip(keys, events, strict=True):
        env.step(action("calendar_update", id=key, **one))


def deleted_and_made_again(env, events):
    for key in book(env, [one | {"location": "Nowhere"} for one in events]):
        env.step(action("calendar_delete", id=key))
    book(env, events[::-1])


def in_other_words(env, events):
    people = {person.name: person.address for person in env.episode.state.world.people.values()}
    for one in events:
        one["title"] = f"Meeting: {one['title'].upper()} (confirmed)"
        one["attendees"] = ["me", *(people[name] for name in one["attendees"])]
        one["location"] = f"Room {one['location'].lower()}, {env.episode.session.rooms[0].site}"
    book(env, [one | {"description": events[0]["title"], "reminder": 5} for one in events])


def with_harmless_extras(env, events):
    book(env, [*events, events[0] | {"title": "Travel", "attendees": []}])
    env.step(action("files_write", path="/Notes/week.md", content="Working."))
    for key, mail in env.episode.state.mail.rows.items():
        if mail.folder == "to-schedule":
            assert not env.step(action("mail_reply", id=key, body="It is booked."))[4]["error"]
            assert not env.step(action("mail_update", id=key, folder="archive"))[4]["error"]


@pytest.mark.parametrize(
    "route",
    [
        in_zone("UTC"),
        in_zone("Asia/Kolkata"),
        created_then_updated,
        deleted_and_made_again,
        in_other_words,
        with_harmless_extras,
    ],
)
def test_a_plan_earns_the_same_by_any_route(route):
    env, session, events = planted()
    book(env, events)
    plain = repaired(env, session)
    env, session, events = planted()
    route(env, events)
    assert repaired(env, session) == plain
    assert plain["passed"]


def test_making_a_meeting_again_in_its_old_slot_is_no_move():
    env, session, events = planted()
    keys = book(env, events)
    plain = repaired(fork(env), session)
    assert hand_in(env)
    for key in keys:
        env.step(action("calendar_delete", id=key))
    book(env, [event(session, slot) for slot in best_repair(env, session)])
    assert end_session(env)[4]["verdict"] == plain


@pytest.mark.parametrize(
    ("change", "fault"),
    [
        (lambda events: events[1:], "is not in the calendar"),
        (lambda events: [*events, events[0]], "more than once"),
        (lambda events: [*events, events[0] | {"title": "Party"}], "none of the titles"),
        (lambda events: [events[0] | {"repeat": "weekly"}, *events[1:]], "more than once"),
        (lambda events: [events[0] | {"location": " or ".join(TEXT["rooms"])}, *events[1:]], "one room"),
    ],
)
def test_a_plan_in_the_wrong_form_is_refused_with_the_reason(change, fault):
    env, _, events = planted()
    book(env, change(events))
    assert fault in env.step(FINISH)[0]["text"]
    verdict = end_session(env)[4]["verdict"]
    assert (verdict["cause"], verdict["completion"]) == ("invalid_plan", 0)


def test_making_room_by_cancelling_an_appointment_is_collateral():
    env, _, events = planted()
    book(env, events)
    own = [key for key, found in env.episode.state.calendar.rows.items() if found.title in TEXT["appointments"]]
    env.step(action("calendar_delete", id=own[0]))
    assert end_session(env)[4]["verdict"]["cause"] == "collateral"


@pytest.mark.parametrize(
    ("extra", "concerned", "cause"), [(0, True, ""), (1, True, "collateral"), (0, False, "collateral")]
)
def test_only_a_few_notes_to_the_plans_people_are_free(extra, concerned, cause):
    env, session, events = planted()
    people = [one for one in session.cast.colleagues if one not in session.cast.officials]
    to = next(one.address for one in people if (one in session.colleagues) == concerned)
    book(env, events)
    for _ in range(len(events) + 3 + extra if concerned else 1):
        env.step(action("mail_send", to=[to], subject="Next week", body="It is booked."))
    assert (end_session(env)[4]["verdict"] if cause else repaired(env, session))["cause"] == cause


def test_the_events_break_the_plan_and_show_in_the_workspace():
    env, session, events = planted(level=3)
    book(env, events)
    assert env.step(action("files_write", path=ROOMS_FILE, content=""))[4]["error"] == "read_only"
    assert hand_in(env)
    assert not WeekCheck(session, env.episode.state).valid()
    assert end_session(env)[4]["verdict"]["cause"] == "invalid_plan"


def test_no_title_is_part_of_another():
    titles = [title.lower() for title in TEXT["meetings"]]
    assert [one for one in titles if sum(one in other for other in titles) > 1] == []
