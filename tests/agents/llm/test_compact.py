import json

import gymnasium as gym
import pytest
from hypothesis import given
from hypothesis import strategies as st

import past_env
from past_env.agents.llm.protocols import PROTOCOLS
from past_env.engine.calls import Garbled, call

from stand_ins import bench, clean, scores

COMPACT, TOOLS = PROTOCOLS["compact"], past_env.Context().tools


def read(text):
    return [action for _, action in COMPACT.read({"content": text}, 0, TOOLS).calls]


def test_the_stand_in_scores_the_same_with_the_compact_prompt():
    assert scores(bench(agent_args={"protocol": "compact"})) == scores(clean())


def test_it_is_far_shorter_and_only_added_tools_keep_their_descriptions():
    assert len(COMPACT.offer(TOOLS)[0]) < len(json.dumps(TOOLS)) / 6
    env = gym.make("PastBench-Tools-v0", family="renamed-tools")
    env.reset(seed=0)
    tools = past_env.tools(env)
    described = [tool for tool in tools if tool["function"]["description"] in COMPACT.offer(tools)[0]]
    assert described == tools[len(TOOLS) :] != []


@pytest.mark.parametrize(
    ("text", "calls"),
    [
        ('I will look.\nmail_search(query="a (b")\nfinish()', [call("mail_search", query="a (b"), call("finish")]),
        ("```python\nmail_read('m1', page=2)\n```", [call("mail_read", id="m1", page=2)]),
        ('mail_list(unread=true)\nResult: none\nfiles_delete(path="/a")', [call("mail_list", unread=True)]),
        ('memory_save(text="one\nfinish()\ntwo")', [call("memory_save", text="one\nfinish()\ntwo")]),
        ('mail_send(\n  to=["a"],\n)', [call("mail_send", to=["a"])]),
        ('memory_save(text="C:\\data")', [call("memory_save", text="C:\\data")]),
        ('{"name": "mail_list", "arguments": {}}', [call("mail_list")]),
        ("[mail_list(), chat_list()]", [call("mail_list"), call("chat_list")]),
        ("Attendee(s): two. I used mail_list() for that.", []),
    ],
)
@pytest.mark.filterwarnings("error")
def test_calls_are_read_from_lines(text, calls):
    assert read(text) == calls


@pytest.mark.parametrize(
    "text",
    ['mail_read(id="m1"', "mail_read(id=m1)", "mail_read(1, 2, 3)", "mail_read(id=open('x'))", "mail_read(**{})"],
)
def test_a_call_that_cannot_be_read_is_an_error_and_does_not_end_the_session(text):
    (action,) = read(f"{text}\n")
    assert (type(action), action.name) == (Garbled, "mail_read")


@given(st.text(), st.lists(st.text(), max_size=2), st.booleans())
def test_a_call_given_as_data_is_written_so_that_it_reads_back(body, to, flag):
    made = call("mail_reply", body=body, cc=to, reply_all=flag)
    assert read(COMPACT.read({"tool_calls": [made.action()]}, 0, TOOLS).message["content"]) == [made]
