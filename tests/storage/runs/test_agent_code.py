"""The code that runs is the code that is recorded, and what an agent does on the side never changes its score."""

import asyncio
import json
import os
import signal
import socket
import subprocess
import sys
import time
from contextlib import chdir

import pytest

import past_env
from past_env.cli import main

from support import chains_of

SHORT = {"family": "preference", "seeds": 1, "controls": False}
Reference = past_env.load_agent("reference")
PLAYING = 'import past_env\nNAME = "{}"\ndef make(context): return past_env.load_agent(NAME.strip())(context)\n'
VIA_HELPER = (
    "import past_env\nfrom {} import NAME\ndef make(context): return past_env.load_agent(NAME.strip())(context)\n"
)


def passed(agent, **options):
    return past_env.bench(agent, **SHORT | options)["overall"]["pass_on"]


@pytest.mark.parametrize("form", ["file", "module", "file beside it"])
def test_an_edit_between_two_runs_in_one_process_is_run_and_recorded(form, tmp_path, monkeypatch):
    name = f"edited_{form.replace(' ', '_')}"
    edited, spec = tmp_path / f"{name}.py", f"{tmp_path / name}.py:make"
    if form == "module":
        monkeypatch.syspath_prepend(tmp_path)
        spec = f"{name}:make"
    elif form == "file beside it":
        (tmp_path / "front.py").write_text(VIA_HELPER.format(name))
        spec = f"{tmp_path}/front.py:make"
    edited.write_text(PLAYING.format("reference"))
    assert passed(spec, out=tmp_path / "one") == 1
    edited.write_text(PLAYING.format("idle     "))  # The size stays the same.
    assert passed(spec, out=tmp_path / "two") == 0
    with pytest.raises(ValueError, match="has been edited"):
        passed(spec, out=tmp_path / "one")


@pytest.mark.parametrize("options", [{}, {"isolate": True}, {"workers": 2}])
def test_an_edit_during_a_run_never_mixes_two_agents(options, tmp_path):
    source = tmp_path / "mine.py"
    source.write_text(PLAYING.format("reference"))

    def run():
        return passed(
            f"{source}:make", seeds=3, progress=lambda *_: source.write_text(PLAYING.format("idle")), **options
        )

    if options:
        with pytest.raises(ValueError, match="edited since the command began"):
            run()
    else:
        assert run() == 1


CELL = """
import past_env
LIMIT, calls = {limit}, 0
def helper(): return {word!r}
class Mine:
    def __init__(self, context): pass
    def act(self, observation):
        global calls
        calls += 1
        return {{"name": {tool!r}, "arguments": {{"reply": helper()[:LIMIT]}}}}
"""


@pytest.mark.parametrize("change", [{"tool": "wait"}, {"word": "Bye"}, {"limit": 2}])
def test_a_class_that_a_notebook_has_redefined_is_another_agent(change, tmp_path):
    def defined(**changes):
        exec(CELL.format(**{"tool": "finish", "word": "Done", "limit": 9} | changes), cell := {"__name__": "notebook"})
        return cell["Mine"]

    first = defined()
    assert [passed(agent, out=tmp_path) for agent in (first, first, defined())] == [0, 0, 0]
    with pytest.raises(ValueError, match="has been edited"):
        passed(defined(**change), out=tmp_path)


def bind_socket(path):
    with chdir(path.parent), socket.socket(socket.AF_UNIX) as server:
        server.bind(path.name)


@pytest.mark.parametrize(("create", "kind"), [(os.mkfifo, "FIFO"), (bind_socket, "socket")])
def test_what_cannot_be_copied_from_a_home_costs_a_warning_and_no_score(create, kind):
    def make(context):
        (context.home / "run").mkdir(exist_ok=True)
        create(context.home / "run" / "channel")
        return Reference(context)

    summary = past_env.bench(make, **SHORT)
    assert summary["overall"]["pass_on"] == 1
    assert any(f"context.home held a {kind}" in warning for warning in summary["warnings"])


def nested(depth):
    return {"inner": nested(depth - 1)} if depth else {}


def looping():
    trace = {}
    trace["self"] = trace
    return trace


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("trace", {"image": b"\xff\xd8"}),
        ("trace", looping()),
        ("trace", nested(200)),
        ("usage", property(lambda _: 1 / 0)),
    ],
)
def test_a_report_that_cannot_be_stored_costs_a_warning_and_no_score(name, value, tmp_path):
    def make(context):
        return type("Reporting", (), {"act": staticmethod(Reference(context).act), name: value})()

    summary = past_env.bench(make, out=tmp_path, **SHORT)
    assert summary["overall"]["pass_on"] == 1
    assert any(f"agent.{name} could not be stored" in warning for warning in summary["warnings"])


@pytest.mark.parametrize("ending", ["sys.exit(3)", "raise KeyError", "pass"])
def test_only_the_parent_of_a_forking_agent_goes_on(ending, tmp_path):
    (tmp_path / "forking.py").write_text(
        "import os, sys, past_env\n"
        "def make(context):\n"
        f"    if not (child := os.fork()): {ending}\n"
        "    else: os.waitpid(child, 0)\n"
        "    return past_env.load_agent('reference')(context)\n"
    )
    command = "bench --agent forking.py:make --family preference --seeds 1 --out run --json"
    printed = subprocess.check_output([sys.executable, "-m", "past_env", *command.split()], cwd=tmp_path)
    assert json.loads(printed)["overall"]["pass_on"] == 1
    assert len(chains_of(tmp_path / "run")) == 2


def test_agents_in_threads_may_change_folder(tmp_path, monkeypatch):
    def make(context):
        os.chdir(context.home)
        time.sleep(0.002)
        return Reference(context)

    monkeypatch.chdir(tmp_path)
    assert passed(make, seeds=6, concurrency=4, out="run") == 1
    assert (len(chains_of(tmp_path / "run")), os.getcwd()) == (12, str(tmp_path))


class Waiting:
    def __init__(self, context):
        self.expert = Reference(context)

    async def act(self, observation):
        await asyncio.sleep(0)
        return self.expert.act(observation)

    async def close(self):
        self.usage = {"prompt_tokens": 5, "completion_tokens": 2}


def test_an_async_agent_is_awaited_even_where_a_loop_is_running():
    async def in_a_notebook():
        return past_env.bench(Waiting, concurrency=2, **SHORT)

    for summary in (past_env.bench(Waiting, **SHORT), asyncio.run(in_a_notebook())):
        assert (summary["overall"]["pass_on"], summary["overall"]["tokens"]["on"]) == (1, 7)


@pytest.mark.parametrize("option", ["--agent={}.py:make", "--agent={}:make", "--include={}"])
@pytest.mark.parametrize(
    ("code", "cause"), [("import sys\nsys.exit(0)", "exits"), ("\n{}['room']", "KeyError"), ("def (", "SyntaxError")]
)
def test_a_module_that_fails_on_import_gets_one_line(option, code, cause, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    (tmp_path / "failing.py").write_text(code)
    assert main(["bench", option.format("failing")]) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert cause in line


def test_ctrl_c_while_the_libraries_load_gets_one_line(tmp_path):
    (tmp_path / "gymnasium.py").write_text(f"import os, time\nos.kill(os.getpid(), {signal.SIGINT:d})\ntime.sleep(9)")
    done = subprocess.run(
        [sys.executable, "-m", "past_env", "list"],
        cwd=tmp_path,
        capture_output=True,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # A background job inherits it as ignored.
    )
    assert (done.returncode, done.stderr) == (130, "past-env: Interrupted.\n")


def test_the_version_is_printed(capsys):
    assert main(["--version"]) == 0
    assert capsys.readouterr().out.startswith("past-env 0.")


@pytest.mark.parametrize("value", ["5", "true", "[5]", '{"a": 1}', "1.5"])
def test_tools_that_are_no_names_get_one_line(value, capsys):
    assert main(["bench", "--env-arg", f"tools={value}"]) == 2
    assert len(capsys.readouterr().err.splitlines()) == 1
