"""The examples of the README and the docs, for the tests that run them."""

import re
import runpy
import shlex
import sys
from unittest import mock

import pytest

from past_env.cli import main

from support import ROOT

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
TUTORIALS = sorted(ROOT.glob("docs/tutorials/*.md"))

# These wait for a client, start programs or need a heavy extra. The test that has what each needs asks for it by name.
APART = {
    "serve": "past-env serve",
    "program": "agents/mcp_program.py",
    "hermes": "agents/hermes_recipe.py",
    "nanobot": "agents/nanobot_recipe.py",
    "mem0": "agents/mem0_recipe.py",
    "verifiers": "vf-eval",
    "inspect": "inspect eval",
    "train": "python agents/ppo.py",
    "checkpoint": "agents/ppo.py:make",
    "apprentice": "agents/ppo_apprentice.py",
    "finetune": "agents/finetune.py",
    "study": "agents/ppo_learner.py",
    "cluster": "--scheduler",
}


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text("utf-8"), re.DOTALL)


def commands(page):
    lines = "".join(blocks(page, "sh")).replace("\\\n", "").splitlines()
    return [command for line in lines for command in line.split(" && ")]


def words(command, filled=()):
    """`filled` gives what stands for each placeholder."""
    for placeholder, text in dict(filled).items():
        command = command.replace(placeholder, str(text))
    return shlex.split(command, comments=True)


def examples(name, filled=()):
    found = [words(command, filled) for page in PAGES for command in commands(page) if APART[name] in command]
    assert found, f"The manual has no example of {name}."
    return found


def follow(tutorial, filled=()):
    """Run a tutorial's commands in the current folder, apart from those that install something or serve a model."""
    for command in commands(tutorial):
        program, *arguments = words(command, filled)
        if program == "past-env":
            assert main(arguments) == 0, command
        elif program == "python":
            with mock.patch.object(sys, "argv", arguments), pytest.raises(SystemExit, match="0"):
                runpy.run_path(arguments[0], run_name="__main__")
        else:
            assert program in ("python3", ".", "pip", "export", "transformers"), command
