"""The tutorials that need no torch, each followed in an empty folder."""

from pathlib import Path

import pytest

import past_env

from manual import blocks, follow
from stand_ins import serving
from support import ROOT

AGENT, MODEL = ROOT / "docs/tutorials/agent.md", ROOT / "docs/tutorials/language-model.md"


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_the_agent_tutorial_prints_what_it_shows(capsys):
    (code,) = blocks(AGENT, "python")
    assert (ROOT / "agents/archivist.py").read_text("utf-8").endswith(code)
    Path("my_agent.py").write_text(code, "utf-8")
    follow(AGENT)
    printed = " ".join(capsys.readouterr().out.split())
    shown = [" ".join(line.split()) for block in blocks(AGENT, "text") for line in block.splitlines()]
    assert [line for line in shown if line not in printed] == []


def test_the_tutorials_agent_gains_nothing_without_its_note():
    (code,) = blocks(AGENT, "python")
    Path("my_agent.py").write_text("\n".join(line for line in code.splitlines() if "memory_save" not in line), "utf-8")
    summary = past_env.bench("my_agent.py:Archivist", family="exception-list", seeds=2)
    assert (summary["overall"]["pass_on"], summary["warnings"]) == (0, [])


def test_the_model_tutorial_runs_against_the_stand_in(capsys):
    with serving() as url:
        filled = {
            "HuggingFaceTB/SmolLM2-135M-Instruct": "stand-in",
            "http://127.0.0.1:8000/v1": url,
            "NAME --base-url URL": f"stand-in --base-url {url} --family preference",
        }
        follow(MODEL, filled)
    printed = capsys.readouterr().out
    (shown,) = blocks(MODEL, "text")
    scripted = [line for line in shown.splitlines() if "runs/model" not in line]  # The rest is the real model's.
    assert [line for line in scripted if line not in printed] == []
    assert "| stand-in, max_tokens=32, protocol=compact | language model |" in printed
    assert Path("runs/real/report.html").exists()
