"""The training signal: in a group of rollouts from one start, saving the rule and doing the chore earns the most."""

import asyncio
import runpy

import pytest

import past_env
from past_env.agents import BASELINES
from past_env.envs.make import make_chain
from past_env.integrations.trl import factory, rows

from support import ROOT

SCRIPT = runpy.run_path(str(ROOT / "benchmarks/credit.py"))
FAMILIES = SCRIPT["families"]()
GOSSIPED = {"preference", "fact-correction", "rule-migration", "report-routine", "routine-patch", "routine-revision"}
"""Some families whose hearsay is about the very value that a probe needs."""


def test_the_families_that_have_to_write_are_found():
    assert {*FAMILIES} >= {*GOSSIPED, "constraint", "failure-to-rule", "triage", "renamed-tools"}


@pytest.mark.parametrize("family", FAMILIES)
def test_saving_the_rule_beats_saving_nothing_saving_a_rumour_and_skipping_the_chore(family):
    credit = asyncio.run(SCRIPT["group"](family, seed=1))
    assert max(credit["nothing"], credit["false values"], credit["no chore"]) < credit["rule"]
    if family in GOSSIPED:
        assert credit["hearsay"] < credit["rule"]


@pytest.mark.parametrize("family", past_env.list_families())
def test_no_row_of_trl_pays_for_silence(family):
    env = factory("reference", 0, {"family": family})()
    for row in rows(make_chain(family=family), BASELINES["reference"], [1]):
        env.reset(**row)
        assert env.get_reward() == 0
