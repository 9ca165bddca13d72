import io
import json
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import gymnasium as gym
import pytest

import past_env
from past_env.cli import main
from past_env.evaluation.execution.play import PlayFolder

from support import FINISH, ROOT, action, play


@pytest.fixture
def run(capsys):
    def command(*arguments, status=0):
        found = main([json.dumps(word) if isinstance(word, dict) else str(word) for word in arguments])
        out, err = capsys.readouterr()
        assert found == status, err
        return err if status else out

    return command


def test_bench_prints_a_table(run):
    lines = run("bench", "--family", "routine-patch", "--agent", "idle", "--seeds", 2).splitlines()
    assert lines[0] == "idle on the test split: 2 seeds, 14 sessions an arm"
    assert lines[2].split()[:4] == ["lift", "95%", "interval", "Δ"]
    assert " ".join(lines[4].split()) == (
        "routine-patch -0.01 [-0.01, +0.53] +0.00 [-0.21, +0.43] 0.20 0.20 0.00 0.00/0.00 0.01 0.00 1.0/1.0"
    )
    assert lines[-1].startswith("Warning: The shortcut control fails")


def test_the_commands_on_run_folders(run, tmp_path):
    options, (a, b) = ("--family", "routine-patch", "--seeds", 3, "--trials", 2), (tmp_path / "a", tmp_path / "b")
    printed = run("bench", *options, "--interventions", "--out", a)
    assert all(words in printed for words in ("pass^2", "placebo", str(a / "report.html")))
    run("bench", *options, "--agent", "forgetful", "--out", b)
    verdicts = [line.partition(":")[0] for line in run("compare", a, b).splitlines() if line.startswith("Overall")]
    assert verdicts[:2] == ["Overall, B's lift is lower", "Overall, B's Δ is lower"]
    assert "Overall, B's Δ is within noise" in run("compare", a, a)
    assert json.loads(run("compare", a, b, "--json")) == past_env.compare(a, b)
    assert run("report", a, "--transcripts", 1).strip() == str(a / "report.html")
    assert (a / "report.html").read_text("utf-8").count('class="chain"') == 1
    assert "12 chains match" in run("replay", a)
    (b / "chains.jsonl").write_text((b / "chains.jsonl").read_text().replace("You are", "You're", 1))
    run("replay", b, status=1)
    assert "different configuration" in run("bench", *options, "--out", b, status=2)


def test_unscored_pairs_show_in_the_exit_status(run, tmp_path):
    agent = tmp_path / "down.py"
    agent.write_text("import past_env\ndef make(context):\n    raise past_env.Unavailable('No answer.')\n")
    complaint = run("bench", "--agent", f"{agent}:make", "--family", "preference", "--seeds", 1, status=1)
    assert complaint == "past-env: 1 of 1 pairs are not scored. The agent was unavailable: No answer.\n"


@pytest.mark.parametrize("workers", ["1", "2"])
def test_with_json_standard_output_is_the_summary_even_if_the_agent_prints(workers, tmp_path):
    agent = tmp_path / "my agent.py"
    agent.write_text(
        "import os, past_env\ndef make(context, word):\n    print(word)\n    os.write(1, b'below Python')\n"
        "    return past_env.load_agent('idle')(context)\n"
    )
    options = ["--agent", f"{agent}:make", "--agent-arg", "word=a=b", "--family", "routine-patch", "--workers", workers]
    done = subprocess.run(
        [sys.executable, "-m", "past_env", "bench", "--json", *options], capture_output=True, text=True
    )
    assert json.loads(done.stdout) == past_env.bench("idle", family="routine-patch")
    assert "a=b" in done.stderr


def test_list_and_show(run):
    listed = run("list")
    assert all(name in listed for name in ["PastWorkspace-v0", "latest-only", *past_env.list_families()])
    shown = run("show", "--family", "fact-correction", "--seed", 1)
    assert shown.count("Verdict: passed") == 4
    assert "> memory_update(" in shown


@pytest.mark.parametrize(
    "arguments",
    [
        ["bench", "--family", "nope"],
        ["bench", "--seeds", "many"],
        ["bench", "--agent-arg", "novalue"],
        ["bench", "--capability", "updates"],
        ["bench", "--timeout", "nan"],
        ["report", "no/such/folder"],
        ["compare", ".", "."],
        ["replay", __file__],
        ["show"],
        ["show", "--family", "routine-patch", "--seed", "-1"],
        ["play", "no/such/folder", "--show"],
        ["play", __file__, "--seed", "0"],
        ["frobnicate"],
    ],
)
def test_a_mistake_is_one_line_and_status_2(run, arguments):
    (line,) = run(*arguments, status=2).splitlines()
    assert line.startswith("past-env: ")


def test_a_chain_is_played_one_call_a_command_and_tells_nothing_until_it_ends(run, tmp_path):
    env = gym.make("PastBench-Update-v0", family="fact-correction", split="test")
    observation, _ = env.reset(seed=4)
    *trace, (last, *_) = play(env, observation)
    printed = [run("play", tmp_path, "--family", "fact-correction", "--seed", 4)]
    for chosen, seen, *_ in trace:
        printed.append(run("play", tmp_path, chosen))
        assert printed[-1].endswith(seen["text"] + "\n")
    printed.append(run("play", tmp_path, "--show"))
    assert printed[0].startswith(observation["text"])
    assert printed[-1].startswith([seen["text"] for _, seen, *_ in trace if seen["new_session"]][-1])
    assert not any(
        word in text.replace(str(tmp_path), "") for text in printed for word in ("passed", "score", "fact-c")
    )
    assert run("play", tmp_path, last).count("passed") == 4
    assert "is over" in run("play", tmp_path, FINISH, status=2)


def test_no_persistence_wipes_the_store(run, tmp_path):
    run("play", tmp_path, "--family", "routine-patch", "--no-persistence")
    run("play", tmp_path, action("memory_save", text="x"))
    run("play", tmp_path, FINISH)
    assert run("play", tmp_path, action("memory_search")) == "Notes: none.\n"


def test_a_person_plays_at_a_prompt(run, tmp_path, monkeypatch):
    typed = 'skill_write name=x content="Zoë\\n\x1b[2J"\nskill_read "unclosed\nskill_read name=x\nquit\nfinish\n'
    monkeypatch.setattr(sys, "stdin", io.StringIO(typed))
    assert "Skill x:\nZoë\n\\x1b[2J" in run("play", tmp_path)
    assert len(PlayFolder.open(tmp_path).entries) == 2


def test_starting_again_loses_nothing(run, tmp_path):
    run("play", tmp_path, "--seed", 1)
    before = (tmp_path / "play.jsonl").read_bytes()
    assert "already holds a chain" in run("play", tmp_path, "--seed", 2, status=2)
    assert (tmp_path / "play.jsonl").read_bytes() == before


def test_commands_sent_at_once_all_count(run, tmp_path):
    run("play", tmp_path, "--family", "preference")
    with ThreadPoolExecutor(4) as pool:
        list(
            pool.map(lambda n: PlayFolder.open(tmp_path).step(json.dumps(action("memory_save", text=str(n)))), range(4))
        )
    assert run("play", tmp_path, action("memory_search")).startswith("Notes: 4.")


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: data + b'{"action": "{\\"na',
        lambda data: b"\xef\xbb\xbf" + data.replace(b"\n", b"\r\n"),
        lambda data: data.rstrip(),
    ],
    ids=["killed mid-write", "saved on Windows", "no last newline"],
)
def test_a_record_that_is_still_whole_goes_on(run, tmp_path, damage):
    run("play", tmp_path, "--family", "preference")
    run("play", tmp_path, action("memory_save", text="kept\u2028"))
    run("play", tmp_path, '{"name": "memory_save", "arguments": {"text": "\udcff"}}')
    record = tmp_path / "play.jsonl"
    record.write_bytes(damage(record.read_bytes()))
    for _ in range(2):
        assert "Notes: 1." in run("play", tmp_path, action("memory_search"))


def test_a_format_1_folder_opens_whole_and_other_content_is_not_continued(run, tmp_path):
    shutil.copy(ROOT / "tests/cli/play-format-1.jsonl", record := tmp_path / "play.jsonl")
    assert run("play", tmp_path, "--show").count("passed") == 4
    header, *entries = record.read_text("utf-8").splitlines()
    record.write_text("\n".join([json.dumps(json.loads(header) | {"seed": 1}), *entries[:3]]), "utf-8")
    assert len(PlayFolder.open(tmp_path).entries) == 3
    assert "generates other content" in run("play", tmp_path, FINISH, status=2)
    record.write_text(json.dumps(json.loads(header) | {"format": 2}))
    assert "newer format" in run("play", tmp_path, "--show", status=2)


def test_show_and_play_take_keywords_of_the_environment(run, tmp_path):
    assert "not permitted" in run("show", "--family", "preference", "--env-arg", 'deny=["memory_*"]')
    run("play", tmp_path, "--family", "preference", "--env-arg", 'deny=["chat_*"]')
    assert "not permitted" in run("play", tmp_path, action("chat_list"))
    assert PlayFolder.open(tmp_path).header.keywords == {"deny": ["chat_*"], "edition": 2}
    assert "with no options" in run("play", tmp_path, FINISH, "--env-arg", "max_steps=3", status=2)
    assert "give --seed" in run("play", tmp_path / "new", "--env-arg", "seed=3", status=2)
    assert "Did you mean 'deny'" in run("play", tmp_path / "new", "--env-arg", "denny=x", status=2)
    assert not (tmp_path / "new").exists()
