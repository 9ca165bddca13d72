"""The shell examples of the README and the docs, run in their order and made small. Some need a served model."""

import re
from pathlib import Path

import pytest

from past_env.cli import main

from manual import APART, PAGES, blocks, commands, words
from stand_ins import serving
from support import ROOT

FILES = {
    "my_agent.py": "import past_env\n\nmake = past_env.load_agent('forgetful')\n",
    "Inbox.mbox": "From a Mon Mar  2 09:00:00 2026\nFrom: ana@firm.com\nDate: 2 Mar 2026 09:00 +0100\n\nHello.\n",
    "work.ics": "BEGIN:VCALENDAR\nBEGIN:VEVENT\nSUMMARY:Lunch\nDTSTART:20260303T120000\nEND:VEVENT\nEND:VCALENDAR\n",
    "contacts.csv": "Name,Email\nAna Ruiz,ana@firm.com\n",
    "Notes/plan.txt": "A plan.",
}


def plain_commands(page):
    return [x for x in commands(page) if x.startswith("past-env ") and not any(mark in x for mark in APART.values())]


def small(arguments):
    if arguments[0] != "bench":
        return arguments
    chosen = {"--suite", "--world", "--family"} & set(arguments)
    return [*arguments, "--seeds", "1", "--env-arg", "controls=false", *(() if chosen else ("--family", "preference"))]


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """A folder with the files that the pages speak of."""
    monkeypatch.chdir(tmp_path)
    (world,) = blocks(ROOT / "docs/worlds.md", "yaml")
    Path("Notes").mkdir()
    for name, text in (FILES | {"x.yaml": world}).items():
        Path(name).write_text(text, "utf-8")
    assert main(small(["bench", "--out", "runs/other"])) == 0


@pytest.mark.usefixtures("folder")
@pytest.mark.parametrize("page", [page for page in PAGES if plain_commands(page)], ids=lambda page: page.name)
def test_the_commands_of_a_page_run(page):
    if any(command.startswith(APART["serve"]) for command in commands(page)):
        assert main(["play", "DIR", "--family", "preference"]) == 0  # The chain that the server would have begun.
    with serving() as url:
        for command in plain_commands(page):
            aimed = re.sub(r"--base-url \S+", f"--base-url {url}", command)
            _, *arguments = words(aimed, {"--model NAME": "--model stand-in"})
            assert "llm" not in arguments or url in arguments
            assert main(small(arguments)) == 0, command
