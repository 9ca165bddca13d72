"""The apprentice suite through every memory design. The stand-in learns only that one approver gets all claims."""

import re
from functools import partial

import numpy as np
import pytest

from past_env.agents.llm.designs import DESIGNS, vector
from past_env.agents.scripted.apprentice import desk
from past_env.engine.calls import call
from past_env.language.apprentice.briefing import read_opening

from stand_ins import bench, completion

WANTED = re.compile(r"I wanted (?!for each)([^.\n]+)\.")
JOB = {"family": "claims", "level": 1, "cases": 2, "sessions": 3}
JOB["policy"] = {"family": "claims", "rules": [], "default": 2}


class Novice:
    """Sends every claim to whoever its memory names, and notes down the feedback if it has a tool for that."""

    def __init__(self, opening, prompt, tools, writes=True):
        self.prompt, self.tools, self.writes = prompt, tools, writes

    def session(self, opening):
        briefing, memory = read_opening(opening), self.prompt
        for name in {"memory_search", "memory_recall"} & {*self.tools}:
            memory += yield call(name)
        known = WANTED.search(memory)
        for case in (yield from desk.read_cases(briefing)):
            yield desk.answering(briefing, case, [briefing.answers.index(known[1]) if known else 0])[0]
        while (feedback := (yield call("finish"))).startswith("Not finished yet"):
            pass
        if self.writes and (lesson := WANTED.search(feedback)):
            if "memory_store" in self.tools:
                yield call("memory_store", key="claims", value=lesson[0])
            elif "memory_save" in self.tools:
                yield call("memory_save", text=lesson[0])


def answer(body, mind=Novice):
    """A design's own question is answered only from material that has both a claim and the feedback on it."""
    found = completion(body, mind)
    if not body.get("tools"):
        task, material = (message["content"] for message in body["messages"])
        lesson = WANTED.search(material) if "> mail_read" in material or "journal" in task else None
        text = "1: held" if "numbered lesson" in task else f"knowledge: {lesson[0]}" if lesson else "none"
        found["choices"][0]["message"]["content"] = text
    return found


@pytest.fixture(autouse=True)
def _no_embedding_model(monkeypatch):
    monkeypatch.setattr(vector, "embedder", lambda name: lambda texts: np.ones((len(texts), 1)))


@pytest.mark.parametrize("design", DESIGNS)
def test_the_feedback_reaches_the_next_session(design):
    summary = bench(answer, memory=design, **JOB)
    assert summary["apprentice"]["curve"] == {"on": [0, 1, 1], "off": [0, 0, 0]}
    assert summary["home"]["unbounded"] == (design == "full-context")


def test_reflection_comes_after_the_feedback():
    summary = bench(partial(answer, mind=partial(Novice, writes=False)), memory="reflect", **JOB)
    assert summary["apprentice"]["curve"]["on"] == [0, 0, 1]


def test_the_mechanisms_let_both_finishes_through():
    assert bench(answer, mechanisms="all", **JOB)["apprentice"]["curve"]["on"] == [0, 1, 1]


def test_a_model_that_makes_one_call_a_turn_is_not_cut_off_before_its_feedback():
    class Slow(Novice):
        def session(self, opening):
            if "I wanted" not in (yield call("memory_search")):
                for _ in range(100):
                    yield call("skill_list")
            yield from super().session(opening)

    summary = bench(partial(answer, mind=Slow), **JOB | {"sessions": 2, "max_steps": 150})
    assert summary["apprentice"]["curve"]["on"] == [0, 1]
