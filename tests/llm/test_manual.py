"""The shell examples of the README and the docs, run in their order and made small. Some need a served model."""

import re
import shlex
import shutil
from pathlib import Path

import pytest
import typer

from past_env.cli import app, main

from stand_ins import serving
from support import PAGES, ROOT

# These wait for a client, start programs or need a heavy extra, so here they are only parsed. test_mcp.py and the
# tests in tests/rl, tests/frameworks and tests/cluster run their like.
ELSEWHERE = re.compile(r"past-env serve|--agent command|agents/ppo|--scheduler")
FILES = {
    "my_agent.py": "import past_env\n\nmake = past_env.load_agent('forgetful')\n",
    "Inbox.mbox": "From a Mon Mar  2 09:00:00 2026\nFrom: ana@firm.com\nDate: 2 Mar 2026 09:00 +0100\n\nHello.\n",
    "work.ics": "BEGIN:VCALENDAR\nBEGIN:VEVENT\nSUMMARY:Lunch\nDTSTART:20260303T120000\nEND:VEVENT\nEND:VCALENDAR\n",
    "contacts.csv": "Name,Email\nAna Ruiz,ana@firm.com\n",
    "Notes/plan.txt": "A plan.",
}


def commands(page):
    blocks = "".join(re.findall(r"```sh\n(.*?)```", page.read_text("utf-8"), re.DOTALL))
    return re.findall(r"(?:^|&& )(past-env .*)", blocks, re.MULTILINE)


def small(arguments):
    if arguments[0] != "bench":
        return arguments
    chosen = {"--suite", "--world", "--family"} & set(arguments)
    return [*arguments, "--seeds", "1", "--env-arg", "controls=false", *(() if chosen else ("--family", "preference"))]


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """A folder with the files that the pages speak of."""
    monkeypatch.chdir(tmp_path)
    (world,) = re.findall(r"```yaml\n(.*?)```", (ROOT / "docs/worlds.md").read_text("utf-8"), re.DOTALL)
    Path("Notes").mkdir()
    for name, text in (FILES | {"x.yaml": world}).items():
        Path(name).write_text(text, "utf-8")
    assert main(small(["bench", "--out", "runs/other"])) == 0
    assert main(["play", "SERVED", "--family", "preference"]) == 0


@pytest.mark.usefixtures("folder")
@pytest.mark.parametrize("page", [page for page in PAGES if commands(page)], ids=lambda page: page.name)
def test_the_commands_of_a_page_run(page):
    with serving() as url:
        for command in commands(page):
            aimed = re.sub(r"--base-url \S+", f"--base-url {url}", command.replace("--model NAME", "--model stand-in"))
            arguments = shlex.split(aimed, comments=True)[1:]
            assert "llm" not in arguments or url in arguments
            if ELSEWHERE.search(command):
                typer.main.get_command(app).commands[arguments[0]].make_context(arguments[0], arguments[1:])
                if arguments[0] == "serve":
                    shutil.copytree("SERVED", arguments[1], dirs_exist_ok=True)
            else:
                assert main(small(arguments)) == 0, command
