"""What a server's errors, limits and silent truncations do to a run. The servers' messages are paraphrased."""

import json
import time
from email.utils import formatdate
from itertools import count

import gymnasium as gym
import pytest

import past_env
from past_env.agents.llm import meter
from past_env.agents.llm.faults import Cause, cause_of
from past_env.agents.llm.replies import Tokens, read_answer

from stand_ins import bench, clean, completion, scores, serving
from support import chains_of

TOO_LONG = [
    (400, "This model's maximum context length is 8192 tokens."),
    (400, "The input token count (9001) exceeds the maximum number of tokens allowed (8192)."),
    (400, "prompt is too long: 9001 tokens > 8192 maximum"),
    (400, "Input is too long for requested model."),
    (400, "Range of input length should be [1, 8192]"),
    (400, "Your request exceeded model token limit: 8192"),
    (400, "The decoder prompt (length 9001) is longer than the maximum model length of 8192."),
    (400, "max_tokens must be at least 1, got -53."),
    (400, "Please reduce the length of the messages."),
    (400, "This model's maximum prompt length is 8192 but the request contains 9001 tokens."),
    (422, "Input validation error: `inputs` must have less than 8192 tokens. Given: 9001"),
    (413, "<html>Entity</html>"),
    (500, "the request exceeds the available context size"),
    (200, '{"error": {"code": 400, "message": "Too many tokens"}}'),
]
FLAGGED = [
    (400, "Invalid prompt: your prompt was flagged as potentially violating our usage policy."),
    (400, "The response was filtered due to the prompt triggering the content management policy."),
    (400, "Content Exists Risk"),
    (400, "Input data may contain inappropriate content."),
    (403, "This model requires moderation. Your input was flagged for harassment."),
    (500, "The prompt was blocked: PROHIBITED_CONTENT"),
]
MALFORMED = [
    (500, "error parsing tool call: raw='{', err=unexpected end of JSON input"),
    (500, "Failed to parse tool call arguments as JSON"),
    (500, "The model produced invalid content."),
    (400, '{"error": {"code": "tool_use_failed"}}'),
    (400, "Tool call validation failed: attempted to call a tool that was not in the request"),
    (200, '{"choices": [{"finish_reason": "error", "native_finish_reason": "MALFORMED_FUNCTION_CALL"}]}'),
]
TRANSIENT = [
    (429, "Too many tokens, please wait before trying again."),
    (429, "You exceeded your current quota. Please retry in 40s."),
    (413, "Request too large on tokens per minute"),
    (500, "context deadline exceeded"),
    (500, "CUDA error: failed to create context"),
    (502, "The upstream took too long to respond"),
    (529, "Overloaded"),
    (200, '{"error": {"code": 429, "message": "Slow down"}}'),
]


def session_of(answer, **arguments):
    """The llm agent and its actions, after one session against this server."""
    env = gym.make("PastBench-v0", family="preference")
    observation, info = env.reset(seed=0)
    actions = []
    with serving(answer) as url:
        agent = past_env.load_agent("llm")(past_env.Context(), model="stand-in", base_url=url, **arguments)
        while "verdict" not in info:
            actions.append(agent.act(observation))
            observation, *_, info = env.step(actions[-1])
        agent.close()
    return agent, actions


def ended(reason, **message):
    usage = {"prompt_tokens": 3000, "completion_tokens": 5}
    return {"choices": [{"message": message, "finish_reason": reason}], "usage": usage}


@pytest.mark.parametrize(
    ("cause", "answers"),
    [
        (Cause.TOO_LONG, TOO_LONG),
        (Cause.FLAGGED, FLAGGED),
        (Cause.MALFORMED_CALL, MALFORMED),
        (Cause.TRANSIENT, TRANSIENT),
    ],
)
def test_each_wording_has_its_cause(cause, answers):
    assert {text: read_answer(status, text).cause for status, text in answers} == {text: cause for _, text in answers}


def test_a_request_that_an_error_repeats_is_not_taken_for_its_cause():
    assert cause_of(400, "Field required. " + "x" * 1000 + "the mail was flagged") is Cause.OTHER


@pytest.mark.parametrize(("status", "after", "seconds"), [(429, 0, 58), (429, 9, 58), (503, 9, 90)])
def test_a_minute_of_rate_limits_is_waited_out(status, after, seconds, waits):
    requests = count()

    def answer(body):
        return (status, "Slow down") if next(requests) >= after and sum(waits) < seconds else completion(body)

    assert bench(answer) == clean()
    assert seconds <= sum(waits) <= seconds + 8


@pytest.mark.parametrize("header", ["seconds", "milliseconds", "date"])
def test_a_server_is_left_alone_for_as_long_as_it_asks(header, waits):
    def answer(body):
        headers = {
            "seconds": {"Retry-After": "30"},
            "milliseconds": {"retry-after-ms": "30000"},
            "date": {"Retry-After": formatdate(time.time() + 30, usegmt=True)},
        }
        return completion(body) if waits else (429, "Later", headers[header])

    session_of(answer)
    assert waits == [pytest.approx(30, abs=3)]


@pytest.mark.parametrize("reason", ["error", "abort", "insufficient_system_resource"])
def test_a_reply_that_ends_in_an_error_is_asked_for_again(reason):
    requests = count()
    assert bench(lambda body: completion(body) if next(requests) % 3 else ended(reason, content="I wi")) == clean()


@pytest.mark.parametrize(
    ("reason", "warning"),
    [
        ("length", meter.OUT_OF_TOKENS),
        ("MAX_TOKENS", meter.OUT_OF_TOKENS),
        ("content_filter", meter.FILTERED),
        ("SAFETY", meter.FILTERED),
    ],
)
@pytest.mark.parametrize(
    "message",
    [
        {"content": "The budget is 12"},
        {"content": '{"name": "mail_list"} and th'},
        {"tool_calls": [{"id": "a", "function": {"name": "memory_save", "arguments": '{"text": "Alw"}'}}]},
    ],
)
def test_nothing_cut_off_is_acted_on_and_each_time_is_counted(reason, warning, message):
    agent, actions = session_of(lambda body: ended(reason, **message))
    assert set(map(str, actions)) == {'finish(reply="")'}
    assert agent.warnings.count(warning) == len(agent.trace["requests"]) >= 3
    assert agent.trace["messages"][2] == {"role": "assistant", "content": message.get("content", "(no reply)")}


def test_only_the_start_of_a_long_reply_that_was_cut_off_stays_in_the_conversation():
    agent, _ = session_of(lambda body: ended("length", content="<think>Hm.</think>" + "and so on " * 1000))
    assert agent.trace["messages"][2]["content"] == "and so on " * 200


def test_a_model_that_was_cut_off_is_told_and_can_go_on():
    def answer(body):
        *earlier, last = body["messages"]
        told = [m for m in earlier if "was cut off" not in m["content"]]
        return completion({**body, "messages": told}) if "was cut off" in last["content"] else ended("length")

    summary = bench(answer)
    assert scores(summary) == scores(clean())
    assert any(meter.OUT_OF_TOKENS in warning for warning in summary["warnings"])


def test_a_summary_that_was_cut_off_is_not_kept():
    def answer(body):
        return completion(body) if "tools" in body else ended("length", content="Always book room")

    agent, _ = session_of(answer, memory="journal")
    assert json.loads((agent.home / "memory.json").read_text())["entries"] == []
    assert agent.warnings == [meter.OUT_OF_TOKENS]


@pytest.mark.parametrize("empty", [{"content": None}, {"content": " \n"}, {"reasoning_content": "Hm."}])
def test_an_empty_turn_is_not_sent_back_empty(empty):
    def answer(body):
        messages = body["messages"]
        if any(not (m["content"].strip() or m.get("tool_calls")) for m in messages):
            return 400, "An assistant message must have either content or tool_calls."
        if len(messages) == 2:
            return ended("stop", **empty)
        assert [m["role"] for m in messages[:4]] == ["system", "user", "assistant", "user"]
        return completion({**body, "messages": messages[:2] + messages[4:]})

    assert scores(bench(answer)) == scores(clean())


def test_half_a_surrogate_pair_in_any_field_is_scored(tmp_path):
    half = "\ud83d"

    def answer(body):
        found = completion(body)
        message = found["choices"][0]["message"]
        message |= {"content": half, "reasoning_content": half, "reasoning_details": [{half: float("nan")}]}
        message["tool_calls"][0] |= {"id": half, "extra_content": {"signature": half}}
        return found

    assert scores(bench(answer, out=tmp_path)) == scores(clean())
    assert past_env.export(tmp_path).stat().st_size > 0


@pytest.mark.parametrize(
    "message",
    [
        {"tool_calls": [{"function": {"name": "mail\ud83d", "arguments": '{"\ud83d": "\ud83d"}'}}]},
        {"tool_calls": [{"function": {"name": "memory_save", "arguments": '{"text": "\\ud83d"}'}}]},
        {"content": '{"name": "\\ud83d", "arguments": {"\\ud83d": 1}}'},
        {"content": '{"name": "\\ud83d"}'},
    ],
)
def test_half_a_surrogate_pair_in_a_call_is_the_models_own_mistake(message, tmp_path):
    def answer(body):
        return (
            ended("stop", **message) if "tools" in body and len(body["messages"]) == 2 else ended("stop", content=".")
        )

    assert bench(answer, memory="journal", out=tmp_path)["unscored"] == 0
    assert not any(session["error"] for chain in chains_of(tmp_path) for session in chain["sessions"])


@pytest.mark.parametrize(
    "refusal",
    [
        "This model's maximum context length is 8192 tokens. However, you requested 103000 tokens.",
        "'max_tokens' or 'max_completion_tokens' is too large: 100000.",
        "`inputs` tokens + `max_new_tokens` must be <= 8192.",
        "max_tokens: 100000 > 8192, which is the most that this model gives",
        "Bad request",
    ],
)
def test_a_token_limit_that_no_prompt_fits_stops_the_run_and_is_named(refusal):
    with pytest.raises(ValueError, match="max_tokens=100000"):
        bench(lambda body: (400, refusal) if "max_tokens" in body else completion(body), agent_args={"max_tokens": 1e5})


def test_a_server_that_wants_max_completion_tokens_is_sent_that():
    bodies = []

    def answer(body):
        bodies.append(body)
        refusal = "Unsupported parameter: 'max_tokens' is not supported with this model. Use 'max_completion_tokens'."
        return (400, refusal) if "max_tokens" in body else completion(body)

    assert scores(bench(answer, agent_args={"max_tokens": 500})) == scores(clean())
    assert {body.get("max_completion_tokens") for body in bodies[1:]} == {500}


@pytest.mark.parametrize(
    ("arguments", "refusal", "named"),
    [
        ({"temperature": 0}, "Unsupported value: 'temperature' does not support 0 with this model.", "temperature=0"),
        ({"extra": {"context_mode": "x"}}, "Unrecognized request argument: context_mode", "arguments: context_mode"),
    ],
)
def test_a_setting_that_is_refused_is_named_and_never_dropped(arguments, refusal, named):
    with pytest.raises(ValueError, match=named):
        bench(lambda body: (400, refusal), agent_args=arguments)


@pytest.mark.parametrize("arguments", [{}, {"max_tokens": 500}])
@pytest.mark.parametrize(
    ("refusal", "length"),
    [(TOO_LONG[1], 2), (TOO_LONG[-2], 4), (FLAGGED[0], 2), (FLAGGED[4], 4), (MALFORMED[0], 2), ((400, "No."), 2)],
)
def test_a_conversation_that_is_refused_fails_its_session_alone(refusal, length, arguments, tmp_path, waits):
    openings = []

    def answer(body):
        opening = body["messages"][1]["content"]
        if opening == "Say OK.":
            return ended("stop", content="OK")
        openings.append(opening)
        return refusal if opening == openings[0] and len(body["messages"]) == length else completion(body)

    assert bench(answer, out=tmp_path, agent_args=arguments)["unscored"] == 0
    failed = [[bool(session["error"]) for session in chain["sessions"]] for chain in chains_of(tmp_path)]
    assert (failed, waits) == ([[True, False, False, False]] * 2, [])


@pytest.mark.parametrize("protocol", ["native", "text"])
def test_a_server_that_drops_old_messages_is_warned_of(protocol):
    def truncating(body):
        opening = completion({**body, "messages": body["messages"][:2]})["usage"]["prompt_tokens"]
        found = completion(body)
        found["usage"]["prompt_tokens"] = min(found["usage"]["prompt_tokens"], opening + 50)
        return found

    (warning,) = bench(truncating, agent_args={"protocol": protocol})["warnings"]
    assert meter.MESSAGES_DROPPED in warning


def test_reasoning_that_a_template_leaves_out_is_no_dropped_message():
    def answer(body):
        found = completion(body)
        roles = [message["role"] for message in body["messages"]]
        found["usage"]["prompt_tokens"] += 900 * roles[::-1].index("user")
        found["choices"][0]["message"]["reasoning_content"] = "Hm."
        return found

    assert bench(answer)["warnings"] == []


@pytest.mark.parametrize(
    "usage",
    [
        {"prompt_tokens": 100, "completion_tokens": 9, "prompt_tokens_details": {"cached_tokens": 60}},
        {"input_tokens": 100, "output_tokens": 9, "input_tokens_details": {"cached_tokens": 60}},
        {"prompt_tokens": 100, "completion_tokens": 9, "prompt_cache_hit_tokens": 60},
        {"input_tokens": 40, "output_tokens": 9, "cache_read_input_tokens": 60},
        {"prompt_tokens": 100, "completion_tokens": 2, "total_tokens": 109, "cached_tokens": 60},
    ],
)
def test_each_servers_counts_are_read(usage):
    assert read_answer(200, json.dumps(ended("stop") | {"usage": usage})).tokens == Tokens(100, 60, 9)


def test_usage_has_input_cached_and_output_tokens_apart():
    usage = {"prompt_tokens": 3000, "completion_tokens": 7, "prompt_tokens_details": {"cached_tokens": 2000}}
    agent, _ = session_of(lambda body: completion(body) | {"usage": usage}, memory="journal")
    each = {"total_tokens": 3007, "input_tokens": 3000, "cached_input_tokens": 2000, "output_tokens": 7}
    parts = {"total_tokens": agent.usage, **vars(agent.usage)}
    assert parts == {name: tokens * len(agent.trace["requests"]) for name, tokens in each.items()}
