import csv
import json
import resource
import shutil
import subprocess
import sys
import time
from functools import cache, partial

import pytest
from filelock import FileLock

import past_env
from past_env.agents.scripted.keepers import Reference

from support import ODD, ROOT, chains_of

RUN = {"family": ["rule-migration", "opaque-routine"], "seeds": 3}
COMMAND = [sys.executable, "-m", "past_env", "bench", "--family", "preference", "--json"]
OUTPUTS = ("summary.json", "summary.csv", "sessions.csv", "report.html")


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    folder = tmp_path_factory.mktemp("runs") / "a run, é"
    return folder, past_env.bench("append-only", out=folder, **RUN)


@pytest.fixture
def folder(finished, tmp_path):
    return shutil.copytree(finished[0], tmp_path / "run")


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.suffix != ".lock"}


def edit(path, change):
    path.write_bytes(change(path.read_bytes()))


@cache
def undisturbed():
    return past_env.bench(family="preference", seeds=12)


def test_a_folder_changes_no_figure_and_holds_all_that_the_report_needs(finished, folder):
    assert finished[1] == past_env.bench("append-only", **RUN) == json.loads((folder / "summary.json").read_text())
    before = contents(folder)
    for name in OUTPUTS:
        (folder / name).unlink()
    assert past_env.report(str(folder)) == folder / "report.html"
    assert contents(folder) == before


def test_two_workers_write_the_same_run(finished, tmp_path):
    assert past_env.bench("append-only", out=tmp_path, workers=2, **RUN) == finished[1]
    ours, theirs = contents(tmp_path), contents(finished[0])
    assert sorted(ours.pop("chains.jsonl").splitlines()) == sorted(theirs.pop("chains.jsonl").splitlines())
    assert ours == theirs


def test_the_changes_of_a_session_lead_to_the_store_of_the_next(finished):
    for chain in chains_of(finished[0]):
        store = {"memory": {}, "skills": {}}
        for change in (
            c
            for s in chain["sessions"]
            if s["role"] in ("teach", "update")
            for step in s["steps"]
            for c in step["changes"]
        ):
            store[change["store"]][change["key"]] = change["after"]
        probe = next(session for session in chain["sessions"] if session["role"] == "near")
        assert any(store.values())
        assert ({"memory": probe["notes"], "skills": probe["skills"]} == store) == (chain["arm"] == "on")


@pytest.mark.parametrize(
    ("damage", "replayed"),
    [
        (lambda data: data, 0),
        (lambda data: data[:-1], 0),
        (lambda data: b"\xef\xbb\xbf" + data.replace(b"\n", b"\r\n") + b"\r\n", 0),
        (lambda data: data + data, 0),
        (lambda data: data[:-500], 1),
        (lambda data: data[:-500] + b"\0" * 500 + b"\n", 1),
        (lambda data: b"".join(data.splitlines(keepends=True)[3:])[:-1], 3),
        (lambda data: b"", 12),
    ],
)
def test_a_second_run_plays_only_what_is_missing(finished, folder, damage, replayed):
    edit(folder / "chains.jsonl", damage)
    played = []
    assert past_env.bench("append-only", out=folder, progress=lambda *at: played.append(at), **RUN) == finished[1]
    assert len(played) == replayed
    past_env.report(folder)
    assert [contents(folder)[name] == contents(finished[0])[name] for name in OUTPUTS] == [True] * 4


@pytest.mark.parametrize("workers", ["1", "2"])
def test_a_run_that_is_killed_resumes_to_the_same_summary(workers, tmp_path):
    command = [*COMMAND, "--agent", f"{ODD}:Slow", "--seeds", "12", "--out", tmp_path]
    with subprocess.Popen([*command, "--workers", workers], stdout=subprocess.PIPE, stderr=subprocess.PIPE) as run:
        path = tmp_path / "chains.jsonl"
        while run.poll() is None and not (path.exists() and path.read_bytes().count(b"\n") > 2):
            time.sleep(0.01)
        run.kill()
        run.communicate(timeout=60)  # This returns only when the workers, which share the pipes, have gone too.
    kept = path.read_bytes().rpartition(b"\n")[0]
    assert 2 <= kept.count(b"\n") < 23
    assert past_env.bench(f"{ODD}:Slow", family="preference", seeds=12, out=tmp_path) == undisturbed()
    assert path.read_bytes().startswith(kept)


def test_a_disk_that_fills_up_keeps_the_finished_chains(tmp_path):
    """A limit on the size of a file cuts a write short, as a full disk does."""
    command = [*COMMAND, "--seeds", "12", "--out", tmp_path]
    limit = (100_000, 100_000)
    done = subprocess.run(
        command, capture_output=True, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, limit)
    )
    assert (done.returncode, done.stdout, done.stderr.count(b"\n")) == (1, b"", 1)
    assert b"The chains so far are kept" in done.stderr
    kept = chains_of(tmp_path)
    assert len(kept) > 2
    assert past_env.bench(family="preference", seeds=12, out=tmp_path) == undisturbed()
    assert chains_of(tmp_path)[: len(kept)] == kept


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"agent": "reference"}, "agent is 'append-only' there and 'reference' here"),
        ({"seeds": 4}, "seeds is '3' there"),
        ({"family": "opaque-routine"}, "families"),
        ({"difficulty": 2}, "difficulty"),
        ({"max_steps": 5}, "max_steps"),
        ({"interventions": True}, "interventions"),
    ],
)
def test_another_configuration_is_refused_and_nothing_is_touched(folder, change, cause):
    before = contents(folder)
    with pytest.raises(ValueError, match=cause):
        past_env.bench(**{"agent": "append-only", "out": folder, **RUN, **change})
    assert contents(folder) == before


def closure(name):
    return lambda context: past_env.load_agent(name)(context)


class Configured:
    def __init__(self, name):
        self.name, self.log = name, []

    def __call__(self, context):
        self.log.append(context)
        return past_env.load_agent(self.name)(context)


@pytest.mark.parametrize(
    "options",
    [
        lambda name: {"agent": closure(name)},
        lambda name: {"agent": Configured(name)},
        lambda name: {"agent": partial(lambda context, make: make(context), make=closure(name))},
        lambda name: {"agent": lambda context, make: make(context), "agent_args": {"make": Configured(name)}},
    ],
)
def test_a_factory_is_known_by_the_values_that_it_holds(options, tmp_path):
    def run(name):
        return past_env.bench(family="preference", seeds=1, out=tmp_path, **options(name))

    assert run("idle") == run("idle")
    with pytest.raises(ValueError, match="different configuration"):
        run("forgetful")


def test_an_agent_that_has_been_edited_is_another_configuration(tmp_path):
    source = tmp_path / "mine.py"
    source.write_text("from past_env.agents.scripted.cheats import Idle\nclass Mine(Idle): pass\n")
    options = {"family": "preference", "seeds": 1, "out": tmp_path / "run"}
    past_env.bench(f"{source}:Mine", **options)
    edit(source, lambda text: text + b"LIMIT = 2\n")
    with pytest.raises(ValueError, match="has been edited"):
        past_env.bench(f"{source}:Mine", **options)


@pytest.mark.parametrize(
    ("name", "damage", "cause"),
    [
        ("run.json", lambda data: data.replace(b'"format": 1', b'"format": 2'), "newer format"),
        ("run.json", lambda data: data[:40], "run.json is not JSON"),
        ("run.json", lambda data: b"[]", "run.json"),
        ("chains.jsonl", lambda data: b"oops\n" + data, "line 1 is not JSON"),
        ("chains.jsonl", lambda data: data + b'{"family": "opaque-routine"}\n', "line 13.*seed"),
        ("chains.jsonl", lambda data: data.replace(b'"seed": 2', b'"seed": 7'), "not a chain of this run"),
    ],
)
def test_a_damaged_folder_is_explained_and_left_alone(folder, name, damage, cause):
    edit(folder / name, damage)
    before = contents(folder)
    for use in (past_env.report, past_env.replay, lambda out: past_env.bench("append-only", out=out, **RUN)):
        with pytest.raises(ValueError, match=cause):
            use(folder)
    assert contents(folder) == before


def test_somebody_elses_files_and_a_running_bench_are_not_overwritten(folder, tmp_path):
    (tmp_path / "report.html").write_text("mine")
    with pytest.raises(ValueError, match="would be overwritten"):
        past_env.bench(out=tmp_path, **RUN)
    with pytest.raises(ValueError, match="Cannot write to"):
        past_env.bench(out=tmp_path / "report.html", **RUN)
    with FileLock(folder / "run.lock"), pytest.raises(ValueError, match="Another command"):
        past_env.bench("append-only", out=folder, **RUN)


def test_no_key_reaches_a_folder(tmp_path):
    def make(context, api_key, url, max_tokens):
        raise RuntimeError(f"{url} refused {api_key}")

    arguments = {"api_key": "sk-" + "sesame", "url": "http://me:" + "hunter22@127.0.0.1/", "max_tokens": "123456"}
    past_env.bench(make, agent_args=arguments, family="preference", seeds=1, out=tmp_path)
    everything = b"".join(contents(tmp_path).values())
    assert [word in everything for word in (b"sesame", b"hunter22", b"123456", b"refused")] == [
        False,
        False,
        True,
        True,
    ]


def test_any_action_is_recorded_and_replays_and_a_formula_stays_text(tmp_path):
    events = [{"at_step": 2, "type": "permission", "deny": ["files_*"]}]
    past_env.bench(f"{ODD}:Vandal", family="prior-case", seeds=1, interventions=True, events=events, out=tmp_path)
    found = past_env.replay(tmp_path)
    assert (found["chains"], found["mismatches"]) == (2, [])
    assert (
        sum(bool(step["tool_mask"]) for chain in chains_of(tmp_path) for s in chain["sessions"] for step in s["steps"])
        == 2
    )
    with (tmp_path / "sessions.csv").open(newline="", encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    assert {row["reply"] for row in rows} == {"", '\'=HYPERLINK("x", "y")'}
    assert {row["error"][:6] for row in rows} == {"", "'@SUM:"}
    assert "<script" not in (tmp_path / "report.html").read_text("utf-8")


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        (b"Skills: none.", b"Skills: some.", "the observation differs"),
        (b"Call finish when", b"Do finish when", "the opening differs"),
        (b'"name": "skill_list"', b'"name": "chat_list"', "the observation differs"),
        (b'"write": 1.0', b'"write": 0.5', "the evidence for Mech differs"),
        (b'"score": 1.0', b'"score": 0.9', "the verdict differs"),
        (b'"after": "', b'"after": "x', "the change to the store differs"),
    ],
)
def test_a_replay_finds_an_edit(folder, old, new, cause):
    edit(folder / "chains.jsonl", lambda data: data.replace(old, new, 1))
    assert [cause in mismatch for mismatch in past_env.replay(folder)["mismatches"]] == [True]


def test_the_grades_of_a_newer_version_are_not_mixed_in(folder):
    edit(folder / "run.json", lambda data: data.replace(b'"grader": ', b'"grader": 9'))
    with pytest.raises(ValueError, match="cannot be resumed: a newer past-env"):
        past_env.bench("append-only", out=folder, **RUN)


def test_other_content_can_be_read_but_not_replayed_or_resumed(finished, folder):
    edit(folder / "run.json", lambda data: data.replace(b'"content": "', b'"content": "0'))
    assert past_env.report(folder).read_bytes() == (finished[0] / "report.html").read_bytes()
    assert "other content" in past_env.compare(finished[0], folder)["warnings"][0]
    for use in (past_env.replay, lambda out: past_env.bench("append-only", out=out, **RUN)):
        with pytest.raises(ValueError, match="other content"):
            use(folder)


def test_a_comparison_is_paired_and_says_when_it_is_noise(tmp_path):
    def run(name, agent, **options):
        return past_env.bench(agent, out=tmp_path / name, **{"family": "opaque-routine", "seeds": 4, **options})

    gain = run("a", Reference)["overall"]["delta"]
    run("b", "forgetful"), run("c", "hoarder", seeds=5), run("d", "idle", split="ood", seeds=1)
    worse, same = (past_env.compare(tmp_path / "a", tmp_path / other) for other in "bc")
    assert (worse["overall"]["delta"]["difference"], worse["overall"]["delta"]["within_noise"]) == (-gain, False)
    assert (same["overall"]["delta"]["difference"], same["overall"]["delta"]["within_noise"]) == (0, True)
    assert (same["pairs"], same["warnings"]) == (4, ["1 of the pairs of B are not in the other run, and are left out."])
    with pytest.raises(ValueError, match="share no chain"):
        past_env.compare(tmp_path / "a", tmp_path / "d")


def test_a_folder_of_the_first_format_opens_whole(tmp_path):
    folder = shutil.copytree(ROOT / "tests/storage/runs/run-format-1", tmp_path / "run")
    stored = json.loads((folder / "summary.json").read_text())
    page = past_env.report(folder).read_text("utf-8")
    again = json.loads((folder / "summary.json").read_text())
    assert {name: again["overall"][name] for name in stored["overall"]} == stored["overall"]
    assert page.count('class="session"') == stored["sessions"]
    assert page.count('class="action"') == sum(
        len(s["steps"]) for chain in chains_of(folder) for s in chain["sessions"]
    )
    assert past_env.compare(folder, folder)["overall"]["delta"]["within_noise"]


def test_an_export_has_each_session_as_a_chat_with_its_reward_and_the_chains_return(folder):
    chats = [json.loads(line) for line in past_env.export(folder).read_text().splitlines()]
    chain = [chat for chat in chats if (chat["family"], chat["seed"], chat["arm"]) == ("opaque-routine", 0, "on")]
    assert len(chats) == 2 * 3 * (7 + 8)
    assert [chat["reward"] == 1 for chat in chain] == [False, True, True, True, True, True, False, True]
    assert {chat["chain_return"] for chat in chain} == {4}
    roles = [message["role"] for message in chain[3]["messages"]]
    assert roles == ["system", "user", *["assistant", "tool"] * (len(roles) // 2 - 1), "assistant"]
    called = {m["tool_calls"][0]["function"]["name"] for m in chain[3]["messages"] if m["role"] == "assistant"}
    assert called < {tool["function"]["name"] for tool in chain[3]["tools"]}
    with pytest.raises(ValueError, match="own record"):
        past_env.export(folder, out=folder / "chains.jsonl")
    with pytest.raises(ValueError, match=f"{folder.name} is a folder"):
        past_env.export(folder, out=folder)
