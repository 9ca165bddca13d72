"""The training signal: in a group of rollouts from one start, saving the rule and doing the chore earns the most."""

import asyncio
import runpy

import pytest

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
    assert credit["rule"] == 2
    assert max(credit["nothing"], credit["false values"], credit["no chore"]) < 2
    if family in GOSSIPED:
        assert credit["hearsay"] < 2
