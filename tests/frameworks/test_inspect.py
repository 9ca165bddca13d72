import inspect_ai

import past_env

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
