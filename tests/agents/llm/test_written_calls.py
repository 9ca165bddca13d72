import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

import past_env
from past_env.agents.llm.written_calls import written_calls
from past_env.engine.calls import Call, Garbled, call

from stand_ins import bench, clean, completion, scores

TOOLS = past_env.Context().tools
BAR, GAP = "\uff5c", "\u2581"
BEGIN, SEPARATOR = f"<{BAR}tool{GAP}call{GAP}begin{BAR}>", f"<{BAR}tool{GAP}sep{BAR}>"
QUERY = '{"query": "budget"}'


def tagged(name, arguments):
    values = {key: value if isinstance(value, str) else json.dumps(value) for key, value in arguments.items()}
    parameters = "".join(f"<parameter={key}>\n{value}\n</parameter>\n" for key, value in values.items())
    return f"<tool_call>\n<function={name}>\n{parameters}</function>\n</tool_call>"


@pytest.mark.parametrize(
    "text",
    [
        "<tool_call><function=mail_search><parameter=query>budget</parameter></function></tool_call>",
        "I will look.\n" + tagged("mail_search", {"query": "budget"}),
        "<function=mail_search><parameter=query>budget</function>",
        f"<function=mail_search>{QUERY}</function>",
        '<invoke name="mail_search">\n<parameter name="query">budget</parameter>\n</invoke>',
        f'<{BAR}DSML{BAR}invoke name="mail_search"><{BAR}DSML{BAR}parameter name="query" string="true">budget'
        f"</{BAR}DSML{BAR}parameter></{BAR}DSML{BAR}invoke>",
        "<tool_call>mail_search\n<arg_key>query</arg_key>\n<arg_value>budget</arg_value>\n</tool_call>",
        f"[TOOL_CALLS]mail_search[ARGS]{QUERY}",
        f'[TOOL_CALLS][{{"name": "mail_search", "arguments": {QUERY}}}]',
        f"<|tool_call_begin|>functions.mail_search:0<|tool_call_argument_begin|>{QUERY}<|tool_call_end|>",
        f"{BEGIN}function{SEPARATOR}mail_search\n```json\n{QUERY}\n```",
        f"{BEGIN}mail_search{SEPARATOR}{QUERY}",
        f"<|channel|>commentary to=functions.mail_search <|constrain|>json<|message|>{QUERY}<|call|>",
        f'<|python_tag|>{{"name": "mail_search", "parameters": {QUERY}}}',
        '[mail_search(query="budget")]',
        "<|tool_call_start|>[mail_search(query='budget')]<|tool_call_end|>",
    ],
)
def test_each_familys_markup_is_a_call(text):
    assert written_calls(text, TOOLS) == [call("mail_search", query="budget")]


def test_values_in_tags_take_the_types_of_the_schema():
    arguments = {"to": ["a@b.example"], "subject": "2026", "body": '  {"name": "finish"}\n<b>&amp;'}
    text = tagged("mail_send", arguments) + tagged("finish", {})
    assert written_calls(text, TOOLS) == [Call("mail_send", arguments), call("finish")]


def test_markup_inside_an_argument_stays_text():
    note = call("memory_save", text=tagged("files_delete", {"path": "a"}))
    assert written_calls(note.json(), TOOLS) == [note]


@pytest.mark.parametrize("text", ["<function=mail_send><parameter=body>Dear", '<function=mail_send>{"body": "Dear'])
def test_an_unfinished_call_is_an_error_and_not_a_reply(text):
    assert [(type(action), action.name) for action in written_calls(text, TOOLS)] == [(Garbled, "mail_send")]


@pytest.mark.parametrize("text", ["Done (all three).", 'I used mail_search(query="x").', "print(end=1)", '{"a": 1}'])
def test_words_are_no_call(text):
    assert written_calls(text, TOOLS) == []


@given(
    st.lists(
        st.sampled_from([*'{}[]()"=\n\0', "<function=finish>", "<parameter=a>", "</function>", "finish", '"name"'])
    )
)
def test_no_text_raises(pieces):
    assert all(isinstance(action, Call | Garbled) for action in written_calls("".join(pieces), TOOLS))


def test_calls_left_in_tags_change_no_score():
    def answer(body):
        found = completion(body)
        function = found["choices"][0]["message"]["tool_calls"][0]["function"]
        found["choices"][0]["message"] = {"content": tagged(function["name"], json.loads(function["arguments"]))}
        return found

    assert scores(bench(answer)) == scores(clean())
