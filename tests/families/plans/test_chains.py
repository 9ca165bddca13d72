"""What `schedule` and `itinerary` share: their keywords, their text, their solver, and how a chain is played."""

import pickle
from itertools import permutations

import gymnasium as gym
import pytest

import past_env
from past_env.core.errors import UsageError
from past_env.core.rng import Stream, digest
from past_env.families import known_families
from past_env.language.plans import prose
from past_env.language.templates import slots_of
from past_env.problems import solver
from past_env.problems.solver import Row, at_most_one, best_choice, exactly_one, least_cost

from support import play, replay, verdicts

IDS = ("PastBench-Schedule-v0", "PastBench-Itinerary-v0")
DIGESTS = {
    "PastBench-Schedule-v0": "5cfef8f91c3c6d843d108419e5ffc014",
    "PastBench-Itinerary-v0": "ef98de72840887792438486b28e0e007",
}
"""Of all that `reference` reads and earns in one chain. They hold for every version of the solver."""
SLOTS = {
    "who": "Ana Ruiz, Ben Okafor and Zoë Lind",
    "title": "Test plan sign-off",
    "value": "high",
    "day": "Monday 2 March 2026",
    "times": "between 11:00 and 13:00 office time",
    "span": "Tue 2026-03-03 09:00-17:00 office time",
    "first": "Mon 2026-03-02 14:00",
    "last": "Thu 2026-03-05 12:00",
    "length": "an hour and a half",
    "town": "Ash Junction",
    "site": "Mill Lane",
    "count": "12",
    "amount": "60",
    "room": "Onyx",
    "code": "S123",
}


def test_the_planning_suite_keeps_its_seven_families():
    assert len(past_env.list_families("planning")) == 7


@pytest.mark.parametrize(
    "keywords", [{"level": 0}, {"level": 6}, {"sessions": 2}, {"sessions": 101}, {"difficulty": 2}]
)
def test_a_keyword_out_of_range_is_refused(keywords):
    with pytest.raises(UsageError, match=next(iter(keywords))):
        gym.make(IDS[0], **keywords)


def test_a_reset_can_change_the_level():
    env = gym.make(IDS[0])
    for level, meetings in ((1, 6), (5, 15)):
        assert f" {meetings} meetings" in env.reset(seed=0, options={"level": level})[0]["text"]


def test_a_users_family_may_still_be_called_schedule(monkeypatch):
    monkeypatch.setitem(known_families(), "schedule", known_families()["schedule"])

    @past_env.register_family()
    def schedule(author):
        """Mine."""

    assert known_families()["schedule"].about == "Mine."


@pytest.mark.parametrize("family", ["schedule", "itinerary"])
def test_every_sentence_reads_back_as_what_was_meant(family):
    words = prose.Prose(family, Stream("test"), unseen=False)
    for key, lines in prose.GRAMMAR[family]["sentences"].items():
        for line in lines * 4:
            slots = {name: SLOTS[name] for name in slots_of(line)}
            assert list(prose.readings(family, words.any_of([line], **slots))) == [(key, slots)]


@pytest.mark.parametrize("name", IDS)
def test_a_chain_has_its_recorded_bytes_and_can_be_forked_and_pickled_in_mid_repair(name):
    env = gym.make(name, level=1, sessions=3, split="ood")
    trace = play(env, env.reset(seed=3)[0])
    assert [verdict["passed"] for verdict in verdicts(trace)] == [True] * 3
    assert digest([(observation["text"], reward) for _, observation, reward, *_ in trace]) == DIGESTS[name]
    actions = [step[0] for step in trace]
    handed = [chosen["name"] for chosen in actions].index("finish") + 1
    env.reset(seed=3)
    replay(env, actions[:handed])
    for twin in (past_env.fork(env), pickle.loads(pickle.dumps(env))):
        assert past_env.state_digest(twin) == past_env.state_digest(env)
        assert replay(twin, actions[handed:]) == trace[handed:]


def test_the_solver_finds_the_cheapest_assignment():
    costs = [7, 2, 9, 4, 3, 8, 6, 1, 5]
    rows = [exactly_one(range(n, n + 3)) for n in (0, 3, 6)] + [at_most_one(range(n, 9, 3)) for n in range(3)]
    assert least_cost(costs, rows) == min(costs[a] + costs[3 + b] + costs[6 + c] for a, b, c in permutations(range(3)))
    assert least_cost(costs, [*rows, Row(dict(enumerate(costs)), high=10)]) is None
    assert best_choice(costs, [*rows, exactly_one([])], most=3) is None


def test_the_choice_among_equals_does_not_depend_on_the_solver(monkeypatch):
    """With the options in reverse order the solver meets other ties first, as another version might."""
    costs, rows = [1] * 400, [exactly_one(range(400))]
    chosen, solve = best_choice(costs, rows, most=1), solver._solve

    def in_reverse(costs, rows):
        found = solve(costs[::-1], [row._replace(weights={399 - n: x for n, x in row.weights.items()}) for row in rows])
        return found and [399 - place for place in found]

    monkeypatch.setattr(solver, "_solve", in_reverse)
    assert best_choice(costs, rows, most=1) == chosen
