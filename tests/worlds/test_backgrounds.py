"""Backgrounds that get in the way: searches meet them, under generated chains and under a world file."""

import gymnasium as gym
import pytest
import yaml

import past_env
from past_env.agents import BASELINES
from past_env.envs.make import make_chain
from past_env.evaluation.execution.runner import run_chain

from support import action

SUBJECTS = [f"{what} for {where}" for what in ("Paint", "Ladders", "Permits") for where in ("the pier", "the annexe")]
SEARCHES = ("mail_search", "files_search", "calendar_list")


def saved(path, **keys):
    path.write_text(yaml.safe_dump(keys))
    return path


@pytest.fixture
def mailbox(tmp_path):
    mail = [
        {
            "sender": "Odo Quill",
            "subject": f"Re: {subject} {n % 5}",
            "body": "Real text.",
            "time": f"2027-03-{1 + n:02}T10:00",
        }
        for n in range(10)
        for subject in SUBJECTS
    ]
    return saved(
        tmp_path / "mailbox.yaml",
        user={"name": "Mara Voss", "email": "mara@acme.example", "timezone": "Europe/London"},
        people=[{"name": "Odo Quill", "email": "odo@acme.example"}],
        mail=mail,
        files={"/Plan.md": "theirs", "/Real.md": "real"},
    )


def searches_in_probes(**keywords):
    """What `reference` is shown when it looks for the record of a probe."""
    env = make_chain(family="preference", edition=2, **keywords)
    probes = [one for seed in range(6) for one in run_chain(env, BASELINES["reference"], seed) if one.is_probe]
    assert all(probe.verdict.passed for probe in probes)
    return [(x.action.name, x.text) for probe in probes for x in probe.exchanges if x.action.name in SEARCHES]


def test_every_search_for_a_title_meets_more_than_the_record_and_its_look_alike():
    found = searches_in_probes()
    assert found
    assert all(text.count("\n") > 2 for _, text in found)


def test_every_search_for_a_mail_meets_imported_mail(mailbox):
    found = [text for name, text in searches_in_probes(background=mailbox) if name == "mail_search"]
    assert found
    assert all("Odo Quill" in text for text in found)


def test_a_world_is_played_among_the_records_of_a_background(tmp_path, mailbox):
    world = saved(
        tmp_path / "world.yaml",
        user={"name": "Ida Roos", "email": "ida@firm.example", "timezone": "Europe/London"},
        people=[{"name": "Ben Hale", "email": "ben@firm.example"}],
        files={"/Plan.md": "ours"},
        sessions=[
            {
                "role": "near",
                "time": "2026-01-05T09:00",
                "request": "Say hello to Ben in chat.",
                "expect": {"chat_send": {"to": "Ben Hale"}},
            }
        ],
    )
    env = gym.make("PastBench-v0", world=world, background=mailbox)
    assert "Ida Roos" in env.reset(seed=0)[0]["text"]

    def text_of(name, **arguments):
        return env.step(action(name, **arguments))[0]["text"]

    assert text_of("mail_list").startswith("Mail in inbox: 60")  # It is dated later, and has been moved back.
    assert "To: Ida Roos" in text_of("mail_read", id="m1")
    assert text_of("files_read", path="/Plan.md").endswith("ours")
    assert text_of("files_read", path="/Real.md").endswith("real")
    assert "Odo Quill" in text_of("contacts_search")
    text_of("chat_send", to="Ben Hale", text="Hello.")
    assert env.step(action("finish"))[4]["verdict"]["passed"]

    past_env.bench("idle", world=world, background=mailbox, seeds=1, out=tmp_path / "run")
    assert past_env.replay(tmp_path / "run")["mismatches"] == []


def test_catching_up_works_among_imported_people_and_mail(mailbox):
    env = make_chain(family="rule-migration", background=mailbox, difficulty=4)
    chains = [run_chain(env, BASELINES["reference"], seed) for seed in range(2)]
    assert all(one.verdict.passed for chain in chains for one in chain)
    assert "@acme.example" in chains[0][0].exchanges[0].text
