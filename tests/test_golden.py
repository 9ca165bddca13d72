"""A seed shows and pays what it did when its edition was released, apart from corrected results."""

import pytest

import golden
from support import ROOT

CASES, RECORDED = golden.cases(), golden.recorded()


@pytest.mark.parametrize("name", CASES)
def test_an_episode_has_its_recorded_digests(name, monkeypatch):
    monkeypatch.chdir(ROOT)  # Some cases name a file in worlds/.
    assert golden.digests_of(CASES[name]) == RECORDED[name]
