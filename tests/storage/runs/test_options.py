"""A first seed, prices, an agent's warnings and a session's tags, from the command to every file of a run."""

import csv
import json
from types import SimpleNamespace

import pytest

import past_env
from past_env.cli import main

from support import FINISH, chains_of

ONE = {"family": "preference", "controls": False}
USAGE = {"input_tokens": 10_000, "cached_input_tokens": 6_000, "output_tokens": 500}
PRICES = {"input": 2, "cached_input": 0.5, "output": 8}
SESSION_COST = (4_000 * 2 + 6_000 * 0.5 + 500 * 8) / 1e6


def reporting(context=None, **fields):
    return SimpleNamespace(act=lambda observation: FINISH, **fields)


def spender(context):
    return reporting(usage=USAGE)


@pytest.mark.parametrize("first", [2, 2**63 - 1])
def test_a_first_seed_reaches_every_command(tmp_path, first):
    options = {"seeds": 2, "first_seed": first, "out": tmp_path, **ONE}
    summary = past_env.bench(**options)
    log = tmp_path / "chains.jsonl"
    log.write_bytes(log.read_bytes()[:-100])
    assert past_env.bench(**options) == summary
    assert sorted(chain["seed"] for chain in chains_of(tmp_path)) == [first, first, first + 1, first + 1]
    assert past_env.replay(tmp_path)["mismatches"] == []
    assert {json.loads(line)["seed"] for line in past_env.export(tmp_path).read_text().splitlines()} == {
        first,
        first + 1,
    }
    assert f"Seed {first + 1}" in past_env.report(tmp_path).read_text("utf-8")
    with (tmp_path / "sessions.csv").open(newline="") as file:
        assert {int(row["seed"]) for row in csv.DictReader(file)} == {first, first + 1}
    with pytest.raises(ValueError, match="first_seed is"):
        past_env.bench(**options | {"first_seed": 0})


def test_one_seed_played_alone_is_that_seed_of_a_longer_run(tmp_path, capsys):
    past_env.bench(seeds=3, out=tmp_path / "all", family="preference")
    alone = ["--family", "preference", "--seeds", "1", "--first-seed", "2", "--out", str(tmp_path / "one")]
    assert main(["bench", *alone]) == 0
    assert "1 seed from 2" in capsys.readouterr().out
    assert chains_of(tmp_path / "one") == chains_of(tmp_path / "all")[-2:]
    found = past_env.compare(tmp_path / "all", tmp_path / "one")
    assert (found["pairs"], found["warnings"]) == (
        1,
        ["2 of the pairs of A are not in the other run, and are left out."],
    )


def test_cost_stands_beside_tokens_and_prices_can_be_given_later(tmp_path, capsys):
    options = {"seeds": 1, "out": tmp_path, **ONE}
    unpriced = past_env.bench(spender, **options)
    sessions = 2 * unpriced["sessions"]
    assert "cost" not in unpriced["usage"] | unpriced["overall"]
    assert unpriced["usage"]["cached_input_tokens"] == sessions * 6_000

    summary = past_env.bench(spender, prices=PRICES, **options)
    assert summary["usage"]["cost"] == pytest.approx(sessions * SESSION_COST)
    assert summary["overall"]["cost"] == {"on": SESSION_COST, "off": SESSION_COST}
    assert (summary["prices"], summary["warnings"]) == (PRICES, [])
    assert past_env.bench(spender, **options) == summary
    assert "0.0150 / 0.0150" in past_env.report(tmp_path).read_text("utf-8")

    assert main(["report", str(tmp_path), "--price", "input=1", "--price", "output=0"]) == 0
    assert json.loads((tmp_path / "summary.json").read_text())["overall"]["cost"]["on"] == 0.01


def test_the_terminal_shows_the_cost(tmp_path, capsys):
    agent = tmp_path / "spender.py"
    agent.write_text(
        f"class Agent:\n usage = {USAGE}\n def __init__(self, _): pass\n def act(self, _): return {FINISH}"
    )
    prices = [word for name, price in PRICES.items() for word in ("--price", f"{name}={price}")]
    assert main(["bench", "--agent", f"{agent}:Agent", "--family", "preference", "--seeds", "1", *prices]) == 0
    printed = " ".join(capsys.readouterr().out.split())
    assert "0.0150/0.0150" in printed
    assert f"cost in all {16 * SESSION_COST:.4f}" in printed


def test_a_study_has_its_cost_in_money(tmp_path):
    def learner(home):
        return SimpleNamespace(update=lambda batch: None, agent=lambda: spender, usage=USAGE)

    summary = past_env.evolve(learner, out=tmp_path, rounds=1, seeds=1, prices=PRICES, **ONE)
    costs = {name: part["cost"] for name, part in summary["cost"].items()}
    sessions = {"training": 4, "updates": 1, "queries": 0, "evaluation": 32, "failed": 0}
    assert costs == pytest.approx({name: count * SESSION_COST for name, count in sessions.items()})
    assert "<th>money</th>" in (tmp_path / "report.html").read_text("utf-8")


@pytest.mark.parametrize(("usage", "words"), [(None, "reported no tokens"), (30, "leaves out 240 tokens")])
def test_tokens_that_cannot_be_priced_are_not_free(tmp_path, usage, words):
    summary = past_env.bench(lambda context: reporting(usage=usage), seeds=1, prices=PRICES, out=tmp_path, **ONE)
    assert summary["usage"]["cost"] is None
    assert [words in warning for warning in summary["warnings"]] == [True]


@pytest.mark.parametrize(
    ("prices", "cause"),
    [
        ({"input": 1}, "output"),
        ({"input": 1, "ouptut": 1}, "Did you mean 'output'"),
        ({"input": "nan", "output": 1}, "input"),
        ({"input": -1, "output": 1}, "input"),
        ([1, 2], "should be a dict"),
    ],
)
def test_wrong_prices_are_named(prices, cause):
    with pytest.raises(ValueError, match=cause):
        past_env.bench(prices=prices, **ONE)


def test_an_agents_warnings_are_counted_and_the_commonest_comes_first():
    warnings = ["A reply was cut off."] * 3 + [f"Oddity {number}." for number in range(6)]
    found = past_env.bench(lambda context: reporting(warnings=warnings), seeds=1, **ONE)["warnings"]
    assert found[:2] == ["A reply was cut off. (24 times, in 8 sessions)", "Oddity 0. (8 times, in 8 sessions)"]
    assert found[5].startswith("The agent gave 2 other warnings")


@pytest.mark.parametrize(("family", "tag"), [("diagnose", "Failed"), ("long-goal", "week")])
def test_the_tags_of_a_suite_are_stored_and_make_no_stream(tmp_path, family, tag):
    summary = past_env.bench(family=family, seeds=1, out=tmp_path)
    assert any(tag in session["tags"] for session in chains_of(tmp_path)[0]["sessions"])
    assert any(tag in json.loads(line).get("tags", ()) for line in past_env.export(tmp_path).read_text().splitlines())
    assert "lifelong" not in summary


def test_a_family_with_no_chance_has_no_lift_anywhere(tmp_path, capsys):
    row = past_env.bench(family="diagnose", seeds=1, out=tmp_path)["overall"]
    assert (row["lift"], row["lift_ci"]) == (None, None)
    assert past_env.compare(tmp_path, tmp_path)["overall"]["lift"] is None
    assert main(["compare", str(tmp_path), str(tmp_path)]) == 0
    assert "B's lift" not in capsys.readouterr().out


def test_each_part_of_a_stream_has_its_lift():
    summary = past_env.bench(suite="lifelong", family="constraint", sessions=20, seeds=1)
    stream, chance = summary["lifelong"], summary["families"]["lifelong"]["chance"]
    rows = [*stream["distance"], *stream["curve"], *stream["families"].values()]
    assert [row["lift"] for row in rows] == pytest.approx([row["pass_on"] - chance for row in rows], abs=1e-5)
