import json
import math
import subprocess
import sys

import inspect_ai
import pytest

import past_env

from manual import examples
from stand_ins import bench, completion, serving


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


@pytest.mark.parametrize("protocol", ["native", "compact"])
def test_inspect_sends_the_prompt_of_bench(protocol, tmp_path, monkeypatch):
    sent = []

    def answer(body):
        sent[-1].add(json.dumps([x["content"] for x in body["messages"][:2]] + [len(body.get("tools") or ())]))
        return completion(body)

    sent.append(set())
    evaluated(answer, tmp_path, monkeypatch, protocol)
    sent.append(set())
    bench(answer, family="preference", agent_args={"protocol": protocol})
    assert sent[0] == sent[1] != set()


def evaluated(answer, tmp_path, monkeypatch, protocol="native", **limits):
    monkeypatch.setenv("LOCAL_API_KEY", "no-key")
    with serving(answer) as url:
        model = {"model": "openai-api/local/stand-in", "model_base_url": url}
        options = {"family": "preference", "seeds": 1, "protocol": protocol}
        (log,) = inspect_ai.eval("past_env/past_bench", task_args=options, log_dir=str(tmp_path), **model, **limits)
    assert (log.status, log.samples[0].error) == ("success", None)
    return log


@pytest.mark.parametrize("limit", [{"token_limit": 5000}, {"message_limit": 4}, {"message_limit": 50}])
def test_a_sample_that_a_limit_ends_is_unscored_and_says_why(limit, tmp_path, monkeypatch):
    log = evaluated(completion, tmp_path, monkeypatch, **limit)
    (score,) = log.samples[0].scores.values()
    assert all(map(math.isnan, score.value.values()))
    assert "Not scored: a limit" in score.explanation
    assert {(score.scored_samples, score.unscored_samples) for score in log.results.scores} == {(0, 1)}


@pytest.mark.parametrize(("reason", "passed"), [("length", 0), ("stop", 1)])
def test_a_call_left_in_the_text_is_made_unless_it_was_cut_off(reason, passed, tmp_path, monkeypatch):
    def answer(body):
        results = [message for message in body["messages"][2:] if message["role"] == "tool"]
        found = completion({**body, "messages": body["messages"][:2] + results})
        text = json.dumps(found["choices"][0]["message"]["tool_calls"][0]["function"])
        found["choices"][0] |= {"message": {"role": "assistant", "content": text}, "finish_reason": reason}
        return found

    (score,) = evaluated(answer, tmp_path, monkeypatch).samples[0].scores.values()
    assert score.value["pass_on"] == passed


def test_a_conversation_that_is_too_long_scores_nothing(tmp_path, monkeypatch):
    refusal = {"error": {"code": "context_length_exceeded", "message": "The maximum context length is 2048 tokens."}}
    (score,) = evaluated(lambda body: (400, json.dumps(refusal)), tmp_path, monkeypatch).samples[0].scores.values()
    assert set(score.value.values()) == {0}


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
