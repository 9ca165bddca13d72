"""The real frameworks against the scripted stand-in. HERMES_PYTHON and NANOBOT_PYTHON name their interpreters."""

import json
import os
import shlex
import subprocess
import sys

import pytest

import past_env
from past_env.cli import main

from manual import examples
from stand_ins import SMALL, behind_a_framework, serving
from support import ROOT

KEEPING_ERRORS = """
import os, sys
os.dup2(os.open(sys.argv[1], os.O_WRONLY | os.O_CREAT | os.O_APPEND), 2)
os.execv(sys.argv[2], sys.argv[2:])
"""


@pytest.mark.parametrize("name", ["hermes", "nanobot"])
def test_a_framework_completes_both_arms_and_calls_nobody_else(name, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(ROOT)
    monkeypatch.delenv("OPENAI_API_KEY", raising=False)
    errors, python = tmp_path / "errors", os.environ[f"{name.upper()}_PYTHON"]
    with serving(behind_a_framework) as url:
        ((_, *arguments, recipe),) = examples(name, {"MODEL": "stand-in", "BASE_URL": url})
        command = shlex.join([sys.executable, "-c", KEEPING_ERRORS, str(errors), python, *shlex.split(recipe)[1:]])
        small = ["--family", SMALL["family"], "--seeds", "1", "--env-arg", "controls=false"]
        assert main([*arguments, command, *small, "--json"]) == 0
    summary = json.loads(capsys.readouterr().out)
    scripted = past_env.bench("reference", **SMALL)["overall"]
    assert (summary["unscored"], summary["warnings"]) == (0, [])
    assert [summary["overall"][key] for key in ("on", "off")] == [scripted[key] for key in ("on", "off")]
    assert "The recipe refused" not in errors.read_text()


def test_the_fence_lets_a_program_reach_only_the_server_that_it_was_given():
    code = """
import socket, sys, fence, urllib.parse
fence.allow_only(sys.argv[1])
for url in sys.argv[1:]:
    socket.create_connection(("127.0.0.1", urllib.parse.urlsplit(url).port))
    print("reached")
"""
    with serving() as given, serving() as other:
        done = subprocess.run([sys.executable, "-c", code, given, other], cwd=ROOT / "agents", capture_output=True)
    assert (done.stdout.split(), b"PermissionError: The recipe refused" in done.stderr) == ([b"reached"], True)
