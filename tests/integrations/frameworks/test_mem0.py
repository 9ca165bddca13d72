"""The real mem0 against the scripted stand-in, in a process that may reach no other server."""

import json
import os
import subprocess
import sys

import past_env

from manual import examples
from stand_ins import SMALL, behind_mem0, serving
from support import ROOT

FENCED = """
import runpy, sys
runpy.run_path("agents/fence.py")["allow_only"](sys.argv[1])
from past_env.cli import main
sys.exit(main(sys.argv[2:]))
"""


def test_mem0_remembers_with_persistence_on_and_nothing_with_it_off(tmp_path):
    requests = []

    def answer(body):
        requests.append(body)
        return behind_mem0(body)

    with serving(answer) as url:
        ((_, *arguments),) = examples("mem0", {"NAME": "stand-in", "BASE_URL": url, "EMBEDDER": "bins"})
        small = ["--family", SMALL["family"], "--seeds", "1", "--env-arg", "controls=false", "--json"]
        command, environment = [sys.executable, "-c", FENCED, url], {**os.environ, "HOME": str(tmp_path)}
        environment["OPENAI_API_KEY"] = "no-key"
        done = subprocess.run([*command, *arguments, *small], cwd=ROOT, env=environment, capture_output=True, text=True)
    assert (done.returncode, "The recipe refused" in done.stderr) == (0, False), done.stderr
    summary, scripted = json.loads(done.stdout), past_env.bench("reference", **SMALL)["overall"]
    assert (summary["unscored"], summary["overall"]["pass_on"], summary["overall"]["off"]) == (0, 1, scripted["off"])
    assert list(tmp_path.iterdir()) == []

    # Of the two arms' eight sessions, only the last three with persistence on start with memories.
    first_requests = [body for body in requests if body.get("tools") and len(body["messages"]) == 2]
    assert sorted("Saved on" in body["messages"][0]["content"] for body in first_requests) == [False] * 5 + [True] * 3
    assert "memory_save" not in json.dumps(first_requests)
