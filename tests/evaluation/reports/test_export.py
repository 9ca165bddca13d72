import json

import jinja2
import pytest

import past_env

SMALL = {"family": "preference", "seeds": 1, "controls": False}
TEMPLATE = jinja2.Template(
    "{% for message in messages %}{% for call in message.tool_calls %}"
    "{% for name, value in call.function.arguments | items %}<{{ name }}>{% endfor %}{% endfor %}{% endfor %}"
)


class KeepsItsOwnTrace:
    def __init__(self, context):
        calls = [{"function": {"name": "a", "arguments": text}} for text in ('{"n": [1]}', '{"n', {"n": 2})]
        self.trace = {"messages": ["A remark.", {"role": "assistant", "tool_calls": calls}, {"tool_calls": None}]}

    def act(self, observation):
        return {"name": "finish"}


def first_chat(folder, **options):
    return json.loads(past_env.export(folder, **options).read_text().splitlines()[0])


def test_a_chat_template_can_iterate_over_arguments_that_are_objects(tmp_path):
    past_env.bench("reference", out=tmp_path, **SMALL)
    assert "<text>" in TEMPLATE.render(first_chat(tmp_path, arguments="objects"))
    with pytest.raises(TypeError):
        TEMPLATE.render(first_chat(tmp_path))
    with pytest.raises(ValueError, match="Did you mean 'objects'"):
        past_env.export(tmp_path, arguments="object")


def test_the_arguments_in_an_agents_own_trace_become_objects_too(tmp_path):
    past_env.bench(KeepsItsOwnTrace, out=tmp_path, **SMALL)
    remark, reply, _ = first_chat(tmp_path, arguments="objects")["messages"]
    assert remark == "A remark."
    assert [call["function"]["arguments"] for call in reply["tool_calls"]] == [{"n": [1]}, {}, {"n": 2}]
