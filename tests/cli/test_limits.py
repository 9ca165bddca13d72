"""A number that is too large, or a path that cannot be used, is refused in one line, and leaves no folder."""

from typing import get_type_hints

import pytest

import past_env
from past_env.cli import app, main
from past_env.evaluation.limits import LIMITS

from support import ROOT

HUGE = str(10**30)
LEARNER = f"{ROOT}/tests/released/learner.py:Learner"
COMMANDS = {
    "bench": ["--family", "preference", "--out", "DIR"],
    "evolve": ["--learner", LEARNER, "--family", "preference", "--out", "DIR"],
    "audit": ["--family", "preference"],
    "rate": ["--agent", "forgetful"],
    "report": ["DIR"],
    "show": ["--family", "preference"],
    "play": ["DIR", "--family", "preference"],
    "serve": ["DIR", "--family", "preference"],
}
NUMBERS = [
    (command.name, f"--{name.replace('_', '-')}")
    for command in app.registered_commands
    if command.name in COMMANDS
    for name, kind in get_type_hints(command.callback).items()
    if kind in (int, int | None, float, float | None)
]


def complaint(capsys, command, folder, *more):
    arguments = [str(folder) if word == "DIR" else word for word in COMMANDS.get(command, ["DIR"])]
    assert main([command, *arguments, *more]) == 2
    (line,) = capsys.readouterr().err.splitlines()
    return line


@pytest.mark.parametrize(("command", "option"), NUMBERS)
@pytest.mark.parametrize("value", [HUGE, "-1"])
def test_every_number_has_limits(capsys, tmp_path, command, option, value):
    assert option.removeprefix("--").split("-")[0] in complaint(capsys, command, tmp_path / "out", option, value)
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(("command", "factor"), [("bench", "--trials"), ("evolve", "--rounds")])
def test_numbers_that_are_too_large_together_are_refused(capsys, tmp_path, command, factor):
    assert "at most 10,000,000" in complaint(capsys, command, tmp_path / "out", "--seeds", "100000", factor, "1000")
    assert not (tmp_path / "out").exists()


def test_the_manual_states_each_limit():
    text = (ROOT / "docs/runs.md").read_text("utf-8")
    assert [name for name in LIMITS if f"`--{name.replace('_', '-')}`" not in text] == []


@pytest.mark.parametrize("path", ["~no-such-user/x", "x" * 300], ids=["home", "long"])
def test_a_path_that_cannot_be_used_is_named(capsys, path):
    for command in ("bench", "evolve", "report", "replay", "export", "play", "serve"):
        assert "cannot be used" in complaint(capsys, command, path)
    with pytest.raises(ValueError, match="cannot be used"):
        past_env.compare(path, path)


@pytest.mark.parametrize(
    ("command", "name"), [("play", "play.jsonl"), ("replay", "run.json"), ("report", "study.json")]
)
def test_a_file_that_cannot_be_read_is_named(capsys, tmp_path, command, name):
    (tmp_path / name).mkdir()
    assert main([command, str(tmp_path)]) == 2
    assert capsys.readouterr().err == f"past-env: Cannot read {tmp_path / name}: Is a directory.\n"


@pytest.mark.parametrize("option", ["--world", "--background"])
def test_a_world_file_in_the_home_of_nobody_is_named(capsys, option):
    assert main(["bench", option, "~no-such-user/world.yaml"]) == 2
    assert capsys.readouterr().err == "past-env: There is no file '~no-such-user/world.yaml'.\n"
