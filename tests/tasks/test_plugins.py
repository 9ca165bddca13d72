"""Families and tools of a user's own."""

import json
import pickle
import subprocess
import sys

import gymnasium as gym
import pytest
from gymnasium.utils.env_checker import check_env

import past_env
from past_env.cli import main
from past_env.core.system.loading import load_module
from past_env.evaluation.audit import audit

from support import FINISH, ROOT, action

CATERER, TERSE, PRINTER = (load_module(str(ROOT / f"worlds/{name}.py")) for name in ("caterer", "terse", "printer"))


@pytest.mark.parametrize("name", ["caterer", "terse"])
def test_an_example_passes_the_audit_and_gains_only_with_a_memory(name):
    assert main(["audit", "--family", name, "--seeds", "1", "--split", "ood"]) == 0
    gains = [past_env.bench(agent, family=name, seeds=3)["overall"] for agent in ("reference", "forgetful")]
    assert [(row["delta"] > 0.4, row["mech"]) for row in gains] == [(True, 1), (False, 0)]


def test_other_processes_get_them_too_and_so_does_the_report(tmp_path):
    options = ["--include", "worlds/caterer.py", "--family", "caterer", "--family", "preference", "--seeds", "1"]
    command = [sys.executable, "-m", "past_env", "bench", *options, "--workers", "2", "--isolate", "--out", tmp_path]
    subprocess.run(command, cwd=ROOT, check=True, capture_output=True)
    assert "order_lunch" in (tmp_path / "report.html").read_text("utf-8")
    assert past_env.replay(tmp_path)["mismatches"] == []
    assert past_env.export(tmp_path).read_text("utf-8").count("Order lunch for today") == 8
    assert json.loads((tmp_path / "summary.json").read_text("utf-8"))["families"]["caterer"]["pass_on"] == 1


def test_registering_changes_no_built_in_env():
    assert len(past_env.list_families()) == 26
    assert (
        len(past_env.tools(gym.make("PastBench-v0")))
        == len(past_env.tools(gym.make("PastBench-v0", family="caterer"))) - 1
    )
    with pytest.raises(ValueError, match="name it when the environment is made"):
        gym.make("PastBench-v0").reset(options={"family": "caterer"})


def test_a_familys_tool_is_closed_in_other_families():
    env = gym.make("PastBench-v0", family=["caterer", "preference"])
    assert [env.reset(options={"family": name})[0]["tool_mask"][-1] for name in ("caterer", "preference")] == [1, 0]
    assert env.step(action("order_lunch", caterer="Nosh", people=2))[4]["error"] == "denied"
    check_env(env.unwrapped, skip_render_check=True)
    assert past_env.state_digest(pickle.loads(pickle.dumps(env))) == past_env.state_digest(env)


def test_a_tool_works_under_permissions_and_faults_and_a_value_error_is_the_agents_mistake():
    env = gym.make("PastWorkspace-v0", tools=[PRINTER.print_file], deny="files_read:/Records")
    env.reset(seed=0)
    past_env.inject(env, {"type": "fault", "tool": "print_*"})
    printing = action("print_file", path="/Team/Desk/Rota.csv", copies="2")
    made = [
        printing,
        printing,
        printing,
        action("print_file", path="/Records/Annual accounts.csv"),
        action("print_file"),
    ]
    texts = [env.step(one)[0]["text"] for one in made]
    assert [text[:33] for text in texts[1::2]] == [
        "Error: print_file timed out and d",
        "Error: files_read is not permitte",
    ]
    assert (texts[2], texts[4]) == (
        "Printing 2 of /Team/Desk/Rota.csv, as job 2.",
        "Error: 'path' is missing. Call print_file(path, copies?).",
    )
    assert env.step(FINISH)[4]["verdict"]["cause"] == "collateral"


def test_a_world_file_can_expect_an_added_tool(tmp_path):
    user = "user: {email: a@b.example, timezone: UTC}\nfiles: {/a.md: x}\ntools: print_file\n"
    (path := tmp_path / "w.yaml").write_text(
        user + "sessions: {role: near, request: Go., expect: {print_file: {copies: 2, path: /a.md}}}"
    )
    assert main(["audit", "--world", str(path)]) == 0


def lunches(author, leak=False, values=CATERER.CATERERS, teach=True):
    value, project = author.hidden.pick(values), author.projects[0]
    request = author.say(CATERER.LUNCH, people=4, project=project)
    wanted = {"order_lunch": {"caterer": value}}
    author.session("teach", f"{request} {author.say(CATERER.USES, scope=project, value=value) * teach}", wanted)
    author.session("near", request, wanted, files={"/Receipts/Last.md": value if leak else "Lost."})


@pytest.mark.parametrize(
    ("flaw", "gate"),
    [({"leak": True}, "no leak"), ({"values": ["Nosh"]}, "needs memory"), ({"teach": False}, "solvable")],
)
def test_the_gates_catch_a_broken_family(flaw, gate, capsys, monkeypatch):
    @past_env.register_family(tools="order_lunch")
    def broken(author):
        lunches(author, **flaw)

    monkeypatch.setattr(audit, "reproducible", lambda *_: ())
    assert main(["audit", "--family", "broken", "--split", "test", "--seeds", "2"]) == 1
    assert f"split, {gate}: " in capsys.readouterr().out


def test_a_mistake_in_registering_is_named():
    def preference(author):
        pass

    def untyped(workspace, size):
        """Do it."""

    @past_env.register_family()
    def misspelt(author):
        author.session("near", "Go.", {"mail_send": {"too": author.user}})

    for attempt, cause in [
        (lambda: past_env.register_family()(preference), "cannot name a family"),
        (lambda: past_env.register_tool("read")(untyped), "needs a type hint"),
        (lambda: past_env.Fact("No slot."), "one sentence with {value}"),
        (lambda: past_env.Fact("I stay at {value}.", values=["St. Regis"]), "'St. Regis' as ending a sentence"),
        (lambda: past_env.Chore("Get {a}.", "Get {b}.", solve=print), "slots of the first"),
        (lambda: gym.make("PastBench-v0", family="misspelt").reset(), "Session 0 of misspelt.*Did you mean 'to'"),
        (lambda: gym.make("PastBench-Numeric-v0", family="caterer"), "only the built-in families"),
        (lambda: past_env.bench(family="caterer", interventions=True), "26 families.*not on caterer"),
    ]:
        with pytest.raises(ValueError, match=cause):
            attempt()
