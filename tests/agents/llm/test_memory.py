"""The designs and mechanisms, against scripted stand-ins. They show that the plumbing works, and no more."""

import re
import zlib
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

from past_env.agents.llm.designs import DESIGNS, vector
from past_env.agents.llm.designs.at_home import Journal
from past_env.agents.llm.designs.reflect import Reflect
from past_env.agents.llm.mechanisms import Render, Route
from past_env.agents.scripted.forgetful import statements
from past_env.agents.scripted.keepers import Reference
from past_env.core import clock
from past_env.engine.calls import call
from past_env.language import tool_output
from past_env.language.chores import CHORES
from past_env.language.meanings import Edit, Routine
from past_env.language.phrasebook import as_note
from past_env.language.precedence import winning_values

from stand_ins import Competent, bench, passed
from support import Desk


@pytest.fixture(autouse=True)
def _bag_of_words(monkeypatch):
    """In place of the embedding model, which tests/rl/test_embeddings.py runs."""

    def embed(texts):
        bags = np.array([np.bincount([zlib.crc32(w.encode()) % 256 for w in t.split()], minlength=256) for t in texts])
        return bags / np.linalg.norm(bags, axis=1, keepdims=True)

    monkeypatch.setattr(vector, "embedder", lambda name: embed)


@pytest.mark.parametrize(("mechanisms", "api"), [("", "chat"), ("all", "chat"), ("all", "responses")])
@pytest.mark.parametrize("design", DESIGNS)
def test_every_design_gains_and_nothing_leaks_into_the_off_arm(design, mechanisms, api):
    options = {"family": "implied-preference", "seeds": 1 if mechanisms else 3, "agent_args": {"api": api}}
    summary = bench(memory=design, mechanisms=mechanisms, **options)
    assert (summary["overall"]["pass_on"], summary["overall"]["pass_off"], summary["warnings"]) == (1, 0, [])
    assert summary["overall"]["delta"] > 0.6
    assert (summary["overall"]["mech"] is None) == (design in ("journal", "full-context"))


class NeverLooks(Competent):
    def recall(self, request):
        yield from ()
        return statements(self.prompt)


class LooksOnlyWhenStopped(Competent):
    session = Reference.session

    def recall(self, request):
        yield from ()
        return []

    def do(self, draft, unsure):
        if (yield CHORES[draft.request.chore].do(draft)).startswith("Not done yet"):
            draft.values |= winning_values((yield from super().recall(draft.request)))
            yield from super().do(draft, unsure)


class SavesOnlyWhenAsked(Competent):
    heard = ""

    def learn(self, text):
        self.heard += f"\n{text}"
        yield from ()

    def hand_back(self):
        while (answer := (yield call("finish"))).startswith("Not finished yet"):
            yield from super().learn(self.heard)
        return answer


class IgnoresDates(Competent):
    """Saves exceptions with their ends, and takes any that it is shown to be live."""

    def learn(self, text):
        for rule in statements(text):
            ends = {"expires": str(clock.to_date(rule.until))} if rule.until and self.typed else {}
            yield call("memory_save", text=as_note(rule), **ends)

    def recall(self, request):
        rules = statements("\n".join(tool_output.notes((yield call("memory_search"))).values()))
        return [rule._replace(until=rule.until and 10**6) for rule in rules]


class DuplicatesSkills(Competent):
    """Saves a changed routine under a new name, and goes by the first that it finds."""

    def learn(self, text):
        for said in statements(text):
            if isinstance(said, Edit):
                for old in statements((yield call("skill_read", name=said.scope))):
                    yield call("skill_write", name=f"{said.scope} v2", content=as_note(said.applied_to(old)))
            elif isinstance(said, Routine):
                yield call("skill_write", name=said.scope, content=as_note(said))

    def recall(self, request):
        return statements((yield call("skill_read", name=request.scope)))


@pytest.mark.parametrize(
    ("mechanism", "mind", "family"),
    [
        ("plan", NeverLooks, "preference"),
        ("gate", LooksOnlyWhenStopped, "preference"),
        ("close", SavesOnlyWhenAsked, "fact-correction"),
        ("render", IgnoresDates, "expiring-exception"),
        ("route", DuplicatesSkills, "routine-patch"),
    ],
)
def test_a_mechanism_makes_up_for_its_own_weakness(mechanism, mind, family):
    rates = []
    for switched in (False, True):
        mind.typed = switched
        rates.append(passed(mind, family=family, seeds=2, mechanisms=mechanism * switched))
    assert rates[0] <= 1 / 3 + 1e-6
    assert rates[1] == 1


class Host(SimpleNamespace):
    """A session for one component by itself, on the small workspace."""

    def __init__(self, home=Path(), answers=()):
        super().__init__(
            home=home, desk=Desk(), today="2026-03-03", opening="Run the dispatch routine.", answers=[*answers]
        )

    def ask_aside(self, task, material):
        return self.answers.pop(0)

    def transcript(self):
        return self.opening

    def offers(self, tool):
        return True

    def execute(self, made):
        return (yield made)

    def run(self, play):
        try:
            made = next(play)
            while True:
                made = play.send(self.desk.send(made))
        except StopIteration as end:
            return end.value

    def make(self, part, name, /, **arguments):
        return self.run(part.handle(call(name, **arguments), self.execute))


def test_a_key_holds_one_value():
    host = Host()
    part = DESIGNS["keyvalue"](host)
    for key, value in [("Room", "Aspen"), ("length", "25"), ("room", "Birch")]:
        host.make(part, "memory_store", key=key, value=value)
    assert host.make(part, "memory_recall", key="ROO") == "room = Birch"
    host.make(part, "memory_forget", key="room")
    assert host.make(part, "memory_recall", key="room") == "length = 25"
    assert host.make(part, "memory_store", key="x").startswith("Error:")


def test_a_typed_note_replaces_its_like_and_lapses():
    host = Host()
    part = Render(host)
    for text, more in [
        ("Aspen", {}),
        ("Birch", {}),
        ("Cedar", {"expires": "2026-03-02"}),
        ("Maple", {"expires": "2026-03-03"}),
    ]:
        host.make(part, "memory_save", text=text, subject="room", scope="Heron", **more)
    assert sorted(re.findall(r"\] (\w+)", host.make(part, "memory_search"))) == ["Birch", "Maple"]
    assert host.make(part, "memory_save", text="x", expires="Friday").startswith("Error:")


def test_a_procedure_is_routed_to_a_skill_which_is_ranked_and_patched():
    host = Host()
    part = Route(host)
    assert "skill_write" in host.make(part, "memory_save", text="1. File it 2. Share it")
    for name in ("a release routine", "pre-dispatch", "dispatch"):
        host.make(part, "skill_write", name=name, content=f"Post {name}, then file it.")
    host.make(part, "skill_patch", name="The dispatch routine", old="file", new="share")
    assert host.run(part.prompt_section()).endswith(
        "\ndispatch\npre-dispatch\na release routine\n\nSkill dispatch:\nPost dispatch, then share it."
    )
    assert host.make(part, "skill_patch", name="dispatch", old="t", new="").startswith("Error:")


def test_skills_that_differ_by_a_number_stay_apart():
    host = Host()
    for name in ("Sev 1 incident", "Sev 2 incident", "sev 2 incident v2"):
        host.make(Route(host), "skill_write", name=name, content=name)
    assert host.desk.state.store.skills == {"Sev 1 incident": "Sev 1 incident", "Sev 2 incident": "sev 2 incident v2"}


def test_the_gate_waits_for_the_models_own_look_even_with_notes_in_the_prompt():
    steps = [bench(memory="notes", mechanisms=names)["overall"]["steps"]["on"] for names in ("", "gate")]
    assert steps[1] == steps[0] + 1


def test_a_new_fact_takes_the_place_of_the_oldest_in_a_full_store():
    host = Host(answers=["- The newest."])
    host.desk = Desk(notes=3)
    for text in ("2026-02-01. Newer.", "2026-01-01. Oldest.", "1 seeded note."):
        host.desk.memory_save(text=text)
    host.make(DESIGNS["vector"](host), "finish")
    assert sorted(host.desk.state.store.notes.values()) == [
        "1 seeded note.",
        "2026-02-01. Newer.",
        "2026-03-03. The newest.",
    ]


def test_a_journal_is_consolidated(tmp_path):
    host = Host(tmp_path, ["One.", "Two.", "Three.", "Merged.", "Four."])
    for _ in range(4):
        Journal(host).close()
    assert (
        host.run(Journal(host).prompt_section())
        == "# Your memory\nMerged.\n\n# Your journal, oldest first\n2026-03-03:\nFour."
    )


@pytest.mark.parametrize(
    ("verdicts", "adopted"), [([], False), (["untested"], False), (["held"], True), (["held", "failed"], False)]
)
def test_a_lesson_is_adopted_once_it_has_held_twice(verdicts, adopted, tmp_path):
    host = Host(tmp_path, ["**Strategy**: List before reading.", *(f"1: {verdict}" for verdict in verdicts)])
    host.make(surprised := Reflect(host), "mail_read", id="m99")
    surprised.close()
    for _ in verdicts:
        Reflect(host).close()
    assert ("List before reading." in host.run(Reflect(host).prompt_section())) == adopted
    assert host.answers == []
