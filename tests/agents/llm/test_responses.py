"""OpenAI's Responses API. The stand-in refuses any call that comes back without the reasoning that led to it."""

import json
import re
from itertools import count

import pytest

import past_env
from past_env.agents.llm import meter
from past_env.agents.llm.conversation import Conversation
from past_env.agents.llm.dialect import Dialect
from past_env.agents.llm.replies import read_answer

from stand_ins import bench, clean, response, scores
from support import chains_of

RESPONSES = {"api": "responses"}
THOUGHT = {"type": "reasoning", "id": "rs_1", "summary": [], "encrypted_content": "secret"}


def no_chat(body):
    return 404, "Not found"


def recorded(bodies):
    return lambda body: bodies.append(body) or response(body)


def said(text):
    content = [{"type": "output_text", "text": text}]
    return {"type": "message", "id": "msg_1", "role": "assistant", "phase": "commentary", "content": content}


def sent_back(*output):
    """The items that stand for this output in the next request."""
    conversation = Conversation("Go.")
    for _ in conversation.read(read_answer(200, json.dumps({"output": output})).message):
        conversation.answer("Done.")
    return Dialect(responses=True).body({}, conversation.messages, None)["input"][2:]


@pytest.mark.parametrize("protocol", ["native", "text"])
def test_it_scores_as_chat_completions_do_and_carries_all_the_reasoning(protocol):
    bodies = []
    summary = bench(no_chat, recorded(bodies), agent_args={**RESPONSES, "protocol": protocol})
    assert (scores(summary), summary["warnings"]) == (scores(clean()), [])
    for body in bodies:
        turns = [
            item for item in body["input"] if item.get("type") == "function_call" or item.get("role") == "assistant"
        ]
        assert len([item for item in body["input"] if item.get("encrypted_content")]) == len(turns)


def test_settings_go_under_the_names_of_this_api():
    bodies = []
    bench(no_chat, recorded(bodies), agent_args={**RESPONSES, "max_tokens": 900, "reasoning_effort": "low"})
    body = bodies[-1]
    assert set(body) == {"model", "input", "tools", "include", "store", "max_output_tokens", "reasoning"}
    assert (body["max_output_tokens"], body["reasoning"], body["store"]) == (900, {"effort": "low"}, False)
    assert {(*sorted(tool), tool["strict"]) for tool in body["tools"]} == {
        ("description", "name", "parameters", "strict", "type", False)
    }


@pytest.mark.parametrize(
    "refusal",
    [
        (404, "This model is only supported in v1/responses and not in v1/chat/completions."),
        (400, "Function tools with reasoning_effort are not supported in /v1/chat/completions. Use /v1/responses."),
        (400, "This model needs the Responses API."),
        (400, "The chatCompletion operation does not work with the specified model."),
    ],
)
def test_it_is_used_when_the_server_asks_for_it(refusal):
    refused = []
    assert scores(bench(lambda body: refused.append(body) or refusal)) == scores(clean())
    assert len(refused) == 1
    with pytest.raises(ValueError, match="api=responses"):
        bench(lambda body: refusal, agent_args={"api": "chat"})


def test_an_export_has_the_same_chats_as_with_chat_completions(tmp_path):
    chats = []
    for api in ("chat", "responses"):
        bench(agent_args={"api": api}, memory="notes", out=tmp_path / api)
        lines = past_env.export(tmp_path / api).read_text().splitlines()
        chats.append([re.sub(r"call_\d+", "call", line) for line in lines])
    assert chats[0] == chats[1]
    assert len(chats[0]) == 8


def test_a_server_without_it_is_named():
    with pytest.raises(ValueError, match="has the Responses API"):
        bench(responses=no_chat, agent_args=RESPONSES)


def test_a_model_that_does_not_reason_is_not_asked_for_its_reasoning():
    def answer(body):
        refusal = (400, "Encrypted content is not supported with this model.")
        return refusal if "include" in body else response({**body, "include": ["reasoning.encrypted_content"]})

    assert scores(bench(no_chat, answer, agent_args=RESPONSES)) == scores(clean())


@pytest.mark.parametrize(
    ("reason", "warning"), [("max_output_tokens", meter.OUT_OF_TOKENS), ("content_filter", meter.FILTERED)]
)
def test_an_incomplete_response_is_not_acted_on(reason, warning, tmp_path):
    def answer(body):
        return response({**body, "input": body["input"][:2]}) | {
            "status": "incomplete",
            "incomplete_details": {"reason": reason},
        }

    summary = bench(no_chat, answer, agent_args=RESPONSES, out=tmp_path)
    steps = [step for chain in chains_of(tmp_path) for session in chain["sessions"] for step in session["steps"]]
    assert {step["action"]["name"] for step in steps} == {"finish"}
    assert any(warning in found for found in summary["warnings"])


def test_a_failed_response_is_asked_for_again():
    requests, failed = count(), {"status": "failed", "error": {"code": "server_error"}, "output": [said("I wi")]}
    summary = bench(no_chat, lambda body: response(body) if next(requests) % 3 else failed, agent_args=RESPONSES)
    assert scores(summary) == scores(clean())


def test_output_goes_back_as_it_came_but_for_arguments_that_cannot_be_read():
    first = {"type": "function_call", "id": "fc_1", "call_id": "a", "name": "finish", "arguments": "{}"}
    second = {"type": "function_call", "id": "fc_2", "call_id": "b", "name": "mail_read", "arguments": '{"id'}
    assert sent_back(THOUGHT, said("Looking."), first, second) == [
        THOUGHT,
        said("Looking."),
        first,
        {**second, "arguments": "{}"},
        *({"type": "function_call_output", "call_id": key, "output": "Done."} for key in "ab"),
    ]


def test_a_call_in_the_text_gets_an_item_and_reasoning_alone_is_not_sent_back():
    kinds = [item["type"] for item in sent_back(THOUGHT, said('{"name": "mail_list"}'))]
    assert kinds == ["reasoning", "function_call", "function_call_output"]
    assert [item["role"] for item in sent_back(THOUGHT)] == ["assistant", "user"]
