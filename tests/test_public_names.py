"""Every public name says what it takes, and shows an example that runs."""

import doctest
import inspect
from importlib.util import find_spec

import gymnasium as gym
import pytest

import past_env
from past_env.tasks.registry import REGISTRY

NEEDS = {"trl_arguments": "datasets", "trl_chain_arguments": "datasets"}


@pytest.mark.parametrize("name", past_env.__all__)
def test_a_public_name_lists_its_arguments_and_its_example_runs(name, tmp_path, monkeypatch):
    documented = getattr(past_env, name)
    text = inspect.getdoc(documented)
    if inspect.isfunction(documented) or inspect.isfunction(vars(documented).get("__init__")):
        arguments = [one for one in inspect.signature(documented).parameters if one not in ("args", "kwargs")]
        assert [argument for argument in arguments if argument not in text.partition("Args:")[2]] == []
    example = doctest.DocTestParser().get_doctest(text, {"gym": gym, "past_env": past_env}, name, None, 0)
    assert example.examples
    if name in NEEDS and not find_spec(NEEDS[name]):
        pytest.skip(f"The example needs {NEEDS[name]}.")
    monkeypatch.chdir(tmp_path)
    before = set(REGISTRY)
    try:
        assert doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(example).failed == 0
    finally:
        for added in set(REGISTRY) - before:
            if REGISTRY[added].source:
                del REGISTRY[added]
