import subprocess
import sys

import inspect_ai

import past_env

from manual import examples
from stand_ins import completion, serving


def test_inspect_runs_whole_chains_with_a_fresh_context_for_each_session(tmp_path, monkeypatch):
    openings = []

    def answer(body):
        openings.append(sum("You are the assistant of" in str(m["content"]) for m in body["messages"]))
        return completion(body)

    options = {"family": ["fact-correction", "preference"], "seeds": 1}
    monkeypatch.setenv("LOCAL_API_KEY", "no-key")
    with serving(answer) as url:
        model = {"model": "openai-api/local/stand-in", "model_base_url": url}
        (log,) = inspect_ai.eval("past_env/past_bench", task_args=options, log_dir=str(tmp_path), **model)
    found = {score.name: score.metrics["mean"].value for score in log.results.scores}
    expected = past_env.bench("reference", controls=False, **options)["overall"]
    assert {key: round(value, 6) for key, value in found.items()} == {key: expected[key] for key in found}
    assert (found["pass_on"], found["delta"] > 0.2, set(openings)) == (1, True, {1})


def test_the_command_of_the_manual_runs(tmp_path, monkeypatch):
    ((_, *arguments),) = examples("inspect", {"NAME": "stand-in"})
    monkeypatch.setenv("OPENAI_API_KEY", "no-key")
    with serving() as url:
        monkeypatch.setenv("OPENAI_BASE_URL", url)
        local = ["--model-base-url", url, "-M", "responses_api=false"]
        small = [*local, "--limit", "1", "--log-dir", tmp_path, "--display", "none"]
        subprocess.run([sys.executable, "-m", "inspect_ai", *arguments, *small], check=True, cwd=tmp_path)
    (log,) = map(inspect_ai.log.read_eval_log, tmp_path.glob("*.eval"))
    assert {score.name: score.metrics["mean"].value for score in log.results.scores}["pass_on"] == 1
