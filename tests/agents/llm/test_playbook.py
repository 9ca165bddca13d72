"""The playbook learner, against a scripted stand-in that saves nothing unless its prompt tells it to."""

import past_env

from stand_ins import Competent, completion, serving
from support import ROOT

ADVICE = "Save every lasting rule at once."


class Careless(Competent):
    def learn(self, text):
        yield from super().learn(text) if ADVICE in self.prompt else ()


def test_a_playbook_is_revised_from_failures_and_reaches_the_prompt(tmp_path):
    revisions, prompts = [], []

    def answer(body):
        found, (system, user, *_) = completion(body, Careless), body["messages"]
        if not body.get("tools"):
            revisions.append(user["content"])
            found["choices"][0]["message"]["content"] = ADVICE
        prompts.append(system["content"])
        return found

    with serving(answer) as url:
        args = {"model": "stand-in", "base_url": url, "api_key": "sk-not-to-be-stored"}
        options = {"family": "preference", "rounds": 2, "seeds": 2, "sealed_seed": 0, "concurrency": 4}
        summary = past_env.evolve(f"{ROOT}/agents/playbook.py:Playbook", out=tmp_path, learner_args=args, **options)
    assert [row["test"]["passed"] == 1 for row in summary["versions"]] == [False, True, True]
    assert summary["end_points"]["static best"]["test"]["passed"] < 0.5
    assert [", failed (" in text for text in revisions] == [True]
    assert any("Your latest failures" in prompt and ADVICE not in prompt for prompt in prompts)
    assert (tmp_path / "snapshots/2/playbook.md").read_text() == ADVICE
    assert summary["cost"]["updates"]["tokens"] > 0 < summary["cost"]["training"]["tokens"]
    assert not any(b"sk-not" in path.read_bytes() for path in tmp_path.rglob("*") if path.is_file())
