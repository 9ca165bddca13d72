"""The keyword `edition`, and the folders that record it."""

import json
import shutil
from pathlib import Path

import gymnasium as gym
import pytest

import past_env
from past_env.core.errors import UsageError
from past_env.evaluation.execution.content import content_digest
from past_env.evaluation.execution.play import PlayFolder
from past_env.language.editions import DEFAULT_EDITION, EDITIONS

RELEASED = Path(__file__).parents[1] / "released"
OTHER_EDITION = next(number for number in EDITIONS if number != DEFAULT_EDITION)


@pytest.mark.parametrize("env_id", ["PastWorkspace-v0", "PastBench-Update-v0", "PastBench-Update-Numeric-v0"])
def test_both_editions_have_the_same_spaces(env_id):
    first, second = (gym.make(env_id, edition=edition) for edition in EDITIONS)
    assert (first.observation_space, first.action_space) == (second.observation_space, second.action_space)


@pytest.mark.parametrize("edition", [0, 3, 1.5, True, "new"])
def test_an_unknown_edition_is_refused(edition):
    with pytest.raises(UsageError, match="edition"):
        gym.make("PastBench-Update-v0", edition=edition)


def test_the_apprentice_suite_has_one_edition():
    assert content_digest("claims", edition=1) == content_digest("claims", edition=2)


def test_a_run_goes_on_in_the_edition_that_it_began_in(tmp_path):
    options = {"family": "preference", "seeds": 1, "out": tmp_path}
    first = past_env.bench(edition=OTHER_EDITION, **options)
    assert json.loads((tmp_path / "run.json").read_text())["config"]["keywords"]["edition"] == OTHER_EDITION
    assert past_env.bench(**options)["overall"] == first["overall"]
    assert past_env.replay(tmp_path)["mismatches"] == []
    with pytest.raises(UsageError, match=f"edition is '{OTHER_EDITION}' there and '{DEFAULT_EDITION}' here"):
        past_env.bench(edition=DEFAULT_EDITION, **options)


def test_a_play_folder_records_its_edition_and_one_that_names_none_is_of_the_first(tmp_path):
    new = PlayFolder.start(tmp_path / "new", "preference", 0, "test", True, False)
    assert new.header.keywords["edition"] == DEFAULT_EDITION
    old = PlayFolder.open(shutil.copytree(RELEASED / "half-play", tmp_path / "old"))
    assert old.header.env_keywords()["edition"] == 1
    assert not old.step('{"name": "mail_list", "arguments": {}}').text.startswith("Error")
