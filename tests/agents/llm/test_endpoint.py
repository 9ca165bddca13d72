import json
import random
import socket
import subprocess
import sys
import time

import pytest

import past_env
from past_env.agents.llm import server
from past_env.agents.llm.protocols import NativeProtocol, TextProtocol
from past_env.engine.calls import Call, Garbled

from stand_ins import SMALL, bench, clean, completion, scores, serving
from support import ROOT, chains_of


def reshaped(change):
    """The stand-in, with `change(response, message, function)` applied to each answer."""

    def answer(body):
        assert all(
            json.loads(c["function"]["arguments"]) is not None
            for m in body["messages"]
            for c in m.get("tool_calls", ())
        )
        response = completion(body)
        message = response["choices"][0]["message"]
        change(response, message, message["tool_calls"][0]["function"])
        return response

    return answer


HABITS = {
    "arguments as a dict": lambda r, m, f: f.update(arguments=json.loads(f["arguments"])),
    "doubly encoded": lambda r, m, f: f.update(arguments=json.dumps(f["arguments"])),
    "empty for none": lambda r, m, f: f.update(arguments="" if f["arguments"] == "{}" else f["arguments"]),
    "null for none": lambda r, m, f: f.update(arguments=None if f["arguments"] == "{}" else f["arguments"]),
    "null ids and usage": lambda r, m, f: (r.update(id=None, usage=None), m["tool_calls"][0].update(id=None)),
    "reasoning": lambda r, m, f: m.update(reasoning_content="Hm.", content=[{"type": "text", "text": "On it \ud800"}]),
    "calls left in the text": lambda r, m, f: m.update(
        tool_calls=[], content=f'<think>{{"name": "finish"}}</think><tool_call>{json.dumps(f)}</tool_call>'
    ),
    "the old function_call": lambda r, m, f: m.update(tool_calls=None, function_call=f),
    "words for finish": lambda r, m, f: f["name"] == "finish" and m.update(tool_calls=None, content="All done."),
}


@pytest.mark.parametrize("habit", HABITS)
def test_a_habit_of_servers_changes_no_score(habit):
    assert scores(bench(reshaped(HABITS[habit]))) == scores(clean())


def test_the_text_protocol_sends_no_tools_and_scores_the_same():
    bodies = []
    summary = bench(lambda body: bodies.append(body) or completion(body), agent_args={"protocol": "text"})
    assert scores(summary) == scores(clean())
    assert clean()["overall"]["pass_on"] == 1
    assert not any("tools" in body or any(m["role"] == "tool" for m in body["messages"]) for body in bodies)


def test_arguments_that_were_cut_off_get_an_error_and_are_not_sent_back():
    cut = {"id": "a", "function": {"name": "mail_read", "arguments": '{"id": "m'}}
    turn = NativeProtocol().read({"tool_calls": [cut, {"id": "a", "function": {"name": "no such.tool"}}]}, 0)
    assert [type(made) for _, made in turn.calls] == [Garbled, Call]
    assert [(c["id"], *c["function"].values()) for c in turn.message["tool_calls"]] == [
        ("call00000", "mail_read", "{}"),
        ("call00001", "no_such_tool", "{}"),
    ]
    written = TextProtocol().read(
        {"content": 'Use {"a": 1}. {"name": "x", "parameters": {"name": "y"}} {"name": "z", "argu'}, 0
    )
    assert [made if isinstance(made, Call) else made.code for _, made in written.calls] == [
        ("x", {"name": "y"}),
        "invalid_action",
    ]


def test_calls_in_unfinished_reasoning_or_after_a_made_up_result_are_not_made():
    assert NativeProtocol().read({"content": '<think>Maybe {"name": "files_delete"}, but'}, 0).calls == []
    turn = TextProtocol().read({"content": '{"name": "mail_list"}\nResult: None.\n{"name": "finish"}'}, 0)
    assert [made.name for _, made in turn.calls] == ["mail_list"]


def test_what_a_server_signs_goes_back_to_it():
    signed = {"id": "a", "function": {"name": "finish"}, "extra_content": {"signature": "x"}}
    kept = NativeProtocol().read({"tool_calls": [signed], "reasoning_details": [{"a": 1}]}, 0).message
    assert (kept["tool_calls"][0]["extra_content"], kept["reasoning_details"]) == ({"signature": "x"}, [{"a": 1}])


def test_a_refusal_that_is_not_the_models_doing_is_never_scored():
    with pytest.raises(ValueError, match="protocol=text"):
        bench(lambda body: (400, "No tools here") if "tools" in body else completion(body), mechanisms="plan")
    assert bench(lambda body: (400, "Odd") if len(body["messages"]) > 4 else completion(body))["unscored"] == 1


def test_the_token_limit_holds_with_a_server_that_reports_no_usage():
    summary = bench(reshaped(HABITS["null ids and usage"]), max_tokens_total=100)
    assert summary["unscored"] == 1


def test_parallel_calls_all_run_before_finish_and_are_answered_in_order(tmp_path):
    def answer(body):
        calls = [("finish", "{}"), ("memory_save", '{"text": "Kept."}'), ("skill_list", "{}")]
        made = [{"id": name, "function": {"name": name, "arguments": arguments}} for name, arguments in calls]
        return {"choices": [{"message": {"tool_calls": made}}]}

    bench(answer, out=tmp_path)
    corrected = chains_of(tmp_path)[0]["sessions"][1]
    assert [step["action"]["name"] for step in corrected["steps"]] == ["memory_save", "skill_list", "finish"] * 2
    results = [m for m in corrected["trace"]["messages"] if m["role"] == "tool"]
    assert [m["tool_call_id"] for m in results] == ["finish", "memory_save", "skill_list"]
    assert results[2]["content"] == "Skills: none."


def test_a_model_that_says_nothing_or_never_finishes_still_ends():
    silent = bench(lambda body: {"choices": [{"message": {"content": None}}]})
    looping = {"choices": [{"message": {"tool_calls": [{"function": {"name": "mail_send"}}]}}]}
    held = bench(lambda body: looping, mechanisms="gate", family="preference", max_steps=3)
    assert silent["overall"]["causes"]["on"] == held["overall"]["causes"]["on"] == {"not_done": 2}


def test_faults_in_a_third_of_the_requests_change_no_score():
    draw, met = random.Random(0), set()
    faults = [
        (429, "Slow down"),
        (500, "Oops"),
        (200, "<html>Gateway</html>"),
        (200, '{"choices": null}'),
        (200, '{"cho'),
        "hang",
    ]

    def answer(body):
        if draw.random() >= 1 / 3:
            return completion(body)
        met.add(fault := draw.choice(faults))
        return time.sleep(1) if fault == "hang" else fault

    assert bench(answer, agent_args={"request_timeout": "0.4"}) == clean()
    assert met == set(faults)


def test_pages_of_html_are_no_wrong_address_to_a_new_process_once_another_has_been_answered():
    openings = []

    def answer(body):
        openings.extend([body] * (len(body["messages"]) == 2))
        return (200, "<html>Gateway</html>") if len(openings) in range(2, 6) else completion(body)

    assert scores(bench(answer, isolate=True)) == scores(clean())


def test_an_outage_is_unscored_and_a_conversation_that_is_too_long_is_the_agents_failure():
    bodies = []
    assert bench(lambda body: bodies.append(body) or (503, "Down"))["unscored"] == 1
    assert len(bodies) == server.QUICK_RETRIES + server.PATIENT_RETRIES + 1 + 2 * 9
    summary = bench(lambda body: (400, "The maximum context length is 2048"))
    assert (summary["unscored"], summary["overall"]["causes"]["on"]) == (0, {"agent_error": 2})


@pytest.mark.parametrize(
    ("answer", "cause", "requests"),
    [
        ((401, '{"error": "Bad key sk-sesame"}'), r"Bad key \(hidden\).*Check the key", 1),
        ((404, '{"error": "The model does not exist"}'), "Check --model 'stand-in'", 1),
        ((400, '{"error": "max_tokens is too large"}'), "the agent's arguments", 1),
        ((400, '{"error": "Your credit balance is too low"}'), "out of credit", 1),
        ((404, "No such page"), "Check --base-url", 1),
        ((400, '{"error": "This model does not support tools"}'), "protocol=text", 1),
        ((429, '{"error": {"code": "insufficient_quota"}}'), "out of credit", 1),
        ((200, "<html>Welcome</html>"), "Check --base-url", 4),
    ],
)
def test_a_wrong_setting_fails_at_once_and_leaves_the_folder_free(answer, cause, requests, tmp_path, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-sesame")
    bodies = []
    with pytest.raises(ValueError, match=cause):
        bench(lambda body: bodies.append(body) or answer, out=tmp_path)
    assert len(bodies) == requests
    assert scores(bench(out=tmp_path, model="another")) == scores(clean())
    assert not any(b"sesame" in path.read_bytes() for path in tmp_path.iterdir())


def test_a_wrong_address_or_argument_is_named():
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))
        closed = f"http://127.0.0.1:{ours.getsockname()[1]}/v1"
        for options, cause in [
            ({}, "cannot be reached"),
            ({"base_url": "127.0.0.1:1"}, "should look like"),
            ({"model": None}, "Give --model"),
            ({"memory": "jornal"}, "Did you mean 'journal'"),
            ({"mechanisms": "plan,gates"}, "Did you mean 'gate'"),
            ({"agent_args": {"temprature": "0"}}, "Did you mean 'temperature'"),
            ({"agent_args": {"temperature": "hot"}}, "temperature"),
        ]:
            with pytest.raises(ValueError, match=cause):
                past_env.bench("llm", **{"model": "x", "base_url": closed, **SMALL, **options})


def test_a_server_that_drops_the_tools_is_warned_of():
    summary = bench(reshaped(lambda response, *_: response["usage"].update(prompt_tokens=150)))
    assert (["protocol=text" in warning for warning in summary["warnings"]], clean()["warnings"]) == ([True], [])


@pytest.mark.parametrize("how", [{}, {"concurrency": 4}, {"workers": 2}])
def test_a_run_stops_at_its_token_limit_and_goes_on_when_run_again(how, tmp_path):
    spent, limit = [], clean()["usage"]["tokens"]

    def answer(body):
        spent.append((response := completion(body))["usage"]["total_tokens"])
        return response

    with serving(answer) as url:
        options = {"model": "x", "base_url": url, "out": tmp_path, **SMALL, "seeds": 4}
        stopped = past_env.bench("llm", max_tokens_total=limit, **how, **options)
        assert f"limit of {limit:,} tokens" in stopped["warnings"][0]
        assert limit <= sum(spent) < limit + (limit if "workers" in how else 4 * max(spent))
        assert past_env.bench("llm", concurrency=8, **options)["unscored"] == 0 < stopped["unscored"]


def test_the_command_records_prompts_tokens_and_latency_and_exports_them(tmp_path):
    bodies, command = [], [sys.executable, "-m", "past_env"]
    with serving(lambda body: bodies.append(body) or completion(body)) as url:
        options = f"--agent llm --model m --base-url {url} --memory notes --mechanisms all --concurrency 2".split()
        more = ["--agent-arg", 'extra={"top_k": 5}', "--family", "preference", "--seeds", "1", "--out", tmp_path]
        subprocess.run([*command, "bench", *options, *more], check=True)
    sessions = [session for chain in chains_of(tmp_path) for session in chain["sessions"]]
    requests = [request for session in sessions for request in session["trace"]["requests"]]
    assert len(requests) == len(bodies)
    assert all(request["seconds"] > 0 for request in requests)
    assert sum(s["tokens"] for s in sessions) == sum(r["prompt_tokens"] + r["completion_tokens"] for r in requests)
    assert {body["top_k"] for body in bodies} == {5}
    assert past_env.replay(tmp_path)["mismatches"] == []
    subprocess.run([*command, "export", tmp_path], check=True)
    chats, sent = (tmp_path / "chats.jsonl").read_text().splitlines(), [(b["messages"], b.get("tools")) for b in bodies]
    assert [(chat["messages"][:-1], chat["tools"]) in sent for chat in map(json.loads, chats)] == [True] * 16


def test_the_benchmarks_of_the_llm_agent_run(tmp_path):
    script = [sys.executable, ROOT / "benchmarks/concurrency.py", "--seeds", "2", "--delay", "0"]
    assert json.loads(subprocess.check_output(script))["same_summary"]
    with serving() as url:
        options = ["--model", "x", "--base-url", url, "--family", "preference", "--seeds", "1", "--out", tmp_path]
        table = subprocess.check_output([sys.executable, ROOT / "benchmarks/ablation.py", *options], encoding="utf-8")
    assert [line.split()[1] for line in table.splitlines()[2:]] == [
        "none",
        "plan",
        "close",
        "gate",
        "route",
        "render",
        "all",
    ]
