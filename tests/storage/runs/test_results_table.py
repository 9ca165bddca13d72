"""`past-env table`."""

import re

import pytest

import past_env
from past_env.cli import main

from stand_ins import serving
from support import ROOT

SMALL = {"family": "preference", "seeds": 2, "controls": False}
AGENT = """
import past_env

def make(context, **arguments):
    (context.home / "diary").write_text("x" * int(arguments.get("size", 0)))
    return past_env.load_agent("idle")(context)
"""


@pytest.fixture(autouse=True)
def _in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.py").write_text(AGENT)


@pytest.fixture
def table(capsys):
    def sections(*arguments):
        """Each title, with its rows by column and its notes."""
        assert main(["table", *map(str, arguments)]) == 0
        found = {}
        for section in capsys.readouterr().out.split("### ")[1:]:
            title, *lines = section.splitlines()
            heading, _, *rows = [re.split(r"(?<!\\)\|", line)[1:-1] for line in lines if line.startswith("|")]
            rows = [dict(zip(map(str.strip, heading), map(str.strip, row), strict=True)) for row in rows]
            found[title] = rows, [line for line in lines if line.startswith("- ")]
        return found

    return sections


def test_runs_are_ranked_by_lift_and_labelled_with_the_figures_of_their_summaries(table):
    past_env.bench("idle", out="idle", **SMALL)
    past_env.bench("mine.py:make", out="trained", agent_args={"checkpoint": "policy.pt"}, **SMALL)
    past_env.bench("mine.py:make", out="mine", **SMALL)
    overall = past_env.bench(out="best", **SMALL | {"controls": True})["overall"]
    ((title, (rows, _)),) = table("idle", "trained", "mine", "best", "./best").items()
    assert title == "preference: test split, edition 2"
    assert [(row["run"], row["kind"]) for row in rows] == [
        ("best", "scripted baseline"),
        ("idle", "scripted baseline"),
        ("trained", "trained policy"),
        ("mine", "custom agent"),
    ]
    assert rows[0]["lift"] == f"{overall['lift']:+.2f}"
    assert rows[0]["95% interval"] == "{:+.2f} to {:+.2f}".format(*overall["lift_ci"])
    assert [rows[1][name] for name in ("agent", "passed", "score", "Δ", "seeds")] == [
        *("idle", "0.00", "0.20", "+0.00", "0 to 1")
    ]


def test_a_model_is_named_without_its_address_and_a_stated_kind_wins(table):
    with serving() as url:
        past_env.bench("llm", model="stand-in", base_url=url, memory="notes", out="model", **SMALL | {"seeds": 1})
    for options, kind in (((), "language model"), (("--kind", "./model=scripted stand-in"), "scripted stand-in")):
        (((row,), _),) = table("model", *options).values()
        assert (row["agent"], row["kind"]) == ("stand-in, memory=notes", kind)


def test_runs_of_other_tasks_never_share_a_table(table):
    changes = {"a": {}, "b": {"edition": 1}, "c": {"split": "ood"}, "d": {"difficulty": 2}}
    for out, change in changes.items():
        past_env.bench("idle", out=out, **SMALL | {"seeds": 1} | change)
    assert list(table(*changes)) == [
        "preference: test split, edition 2",
        "preference: test split, edition 1",
        "preference: ood split, edition 2",
        "preference: test split, edition 2, difficulty=2",
    ]


def test_an_unbounded_run_is_marked_and_its_warning_is_shown(table):
    small = {"suite": "apprentice", "level": 1, "sessions": 2, "seeds": 1, "controls": False}
    for size in (10, 7000):
        past_env.bench("mine.py:make", agent_args={"size": size}, out=f"home-{size}", **small)
    rows, notes = table("home-10", "home-7000")["The apprentice suite: test split, edition 2, level=1, sessions=2"]
    assert [row["agent"] for row in rows] == ["mine.py:make, size=10", "mine.py:make, size=7000 (unbounded)"]
    assert rows[0]["cases right"] == "0.00"
    assert [note.split(":")[0] for note in notes if "unbounded" in note] == ["- home-7000"]


def test_a_family_with_no_chance_is_ranked_by_score(table):
    for agent in ("idle", "reference"):
        past_env.bench(agent, family="tool-choice", seeds=1, out=agent)
    ((rows, _),) = table("idle", "reference").values()
    assert [(row["agent"], row["score"], "lift" in row) for row in rows] == [
        ("reference", "1.00", False),
        ("idle", "0.20", False),
    ]


def test_an_unfinished_run_comes_last_and_says_so(table, tmp_path):
    for agent in ("reference", "idle"):
        past_env.bench(agent, out=agent, **SMALL)
    (tmp_path / "reference/chains.jsonl").write_text("")
    ((rows, notes),) = table("reference", "idle").values()
    assert (rows[1]["run"], rows[1]["lift"]) == ("reference", "n/a")
    assert "not scored" in notes[0]


def test_a_folder_of_the_first_release_is_of_edition_1(table):
    (title,) = table(ROOT / "tests/released/run")
    assert "edition 1" in title


def test_the_text_of_users_stays_text(table):
    past_env.bench("mine.py:make", agent_args={"a_note": "a|b\n<img> [c](d) _e_"}, out="run", **SMALL)
    (((row,), _),) = table("run").values()
    assert row["agent"] == r"mine.py:make, a_note=a\|b \<img\> \[c\](d) \_e\_"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([], "Missing argument"),
        (["nowhere"], "nowhere holds no run"),
        ([str(ROOT / "tests/released/run"), "--kind", "other=model play"], "not among the run folders"),
    ],
)
def test_a_mistake_is_named(arguments, cause, capsys):
    assert main(["table", *arguments]) == 2
    assert cause in capsys.readouterr().err
