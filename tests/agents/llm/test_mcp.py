import json
import runpy
import shlex
import subprocess
import sys
from contextlib import closing
from http.client import HTTPConnection
from urllib.parse import urlsplit

import anyio
import pytest
from mcp import Client, StdioServerParameters, stdio_client

import past_env
from past_env.cli import main
from past_env.evaluation.execution.play import PlayFolder
from past_env.integrations import mcp
from past_env.integrations.command import split_command

from manual import examples
from support import ROOT, chains_of

play = runpy.run_path(str(ROOT / "agents/mcp_program.py"))["play"]
SMALL = {"family": "fact-correction", "seeds": 1, "controls": False}


def serve(folder, http=False):
    """As the manual has it."""
    _, *arguments = examples("serve", {"DIR": shlex.quote(str(folder))})[http]
    return ["-m", "past_env", *arguments]


def over_http(folder, client):
    with subprocess.Popen(
        [sys.executable, *serve(folder, http=True), "--port", "0"], stderr=subprocess.PIPE, text=True
    ) as server:
        try:
            address = server.stderr.readline().split()[-1]
            assert address.startswith("http://127.0.0.1:")
            found = anyio.run(client, address)
            assert server.wait(30) == 0
            return found
        finally:
            server.kill()


def test_the_official_client_plays_a_chain_and_is_shown_one_session_and_no_verdict(tmp_path):
    stdio = StdioServerParameters(command=sys.executable, args=serve(tmp_path))
    sessions = [
        over_http(tmp_path, play) if number % 2 else anyio.run(play, stdio_client(stdio)) for number in range(4)
    ]
    assert [verdict["passed"] for verdict in PlayFolder.open(tmp_path).verdicts] == [True] * 4
    for texts in sessions:
        assert ["You are the assistant" in text for text in texts].count(True) == 1
        assert not any(word in text for text in texts for word in ("fact-correction", "verdict", "score"))
    done = subprocess.run([sys.executable, *serve(tmp_path)], capture_output=True, text=True)
    assert (done.returncode, "chain is over" in done.stderr) == (2, True)


def test_a_mistake_is_an_error_result_and_calls_after_the_end_reach_no_session(tmp_path):
    async def client():
        stdio = StdioServerParameters(command=sys.executable, args=serve(tmp_path))
        async with Client(stdio_client(stdio)) as client:
            names = ("mail_read", "nothing", "finish", "finish", "mail_list")
            return [await client.call_tool(name, {}) for name in names]

    results = anyio.run(client)
    assert [result.is_error for result in results] == [True, True, False, False, False]
    assert len(PlayFolder.open(tmp_path).entries) == 3


def test_the_keywords_of_a_served_chain_are_kept_and_cannot_change(tmp_path, monkeypatch, capsys):
    openings = []
    monkeypatch.setattr(mcp, "over_stdio", openings.append)
    command = ["serve", str(tmp_path), "--family", "claims", "--env-arg"]
    assert [main([*command, f"level={level}"]) for level in (1, 1, 2)] == [0, 0, 2]
    assert (len(openings), PlayFolder.open(tmp_path).header.keywords["level"]) == (2, 1)
    assert "another level" in capsys.readouterr().err
    assert main(["play", str(tmp_path), "--env-arg", "level=2"]) == 2
    assert "already holds a chain" in capsys.readouterr().err


@pytest.mark.parametrize("host", ["127.0.0.1", "127.0.0.2", "LocalHost"])
def test_a_foreign_host_or_origin_is_refused_on_any_address(host):
    steps = []
    message = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": "finish", "arguments": {}}}

    def status(url, **headers):
        headers |= {"Content-Type": "application/json", "Accept": "application/json, text/event-stream"}
        with closing(HTTPConnection(url.netloc)) as connection:
            connection.request("POST", url.path, json.dumps(message), headers)
            return connection.getresponse().status

    with mcp.over_http(mcp.ServedSession("Go.", [], lambda action: steps.append(action) or "Done."), host) as address:
        url = urlsplit(address)
        assert [status(url, Host=name) for name in ("other.example", f"{host}.other.example:{url.port}")] == [421] * 2
        assert [status(url, Origin=name) for name in ("http://other.example", "null")] == [403] * 2
        assert steps == []
        assert (status(url), status(url, Origin=f"http://{url.netloc}"), len(steps)) == (200, 200, 2)


def test_a_server_on_all_addresses_takes_any_host_but_no_foreign_origin():
    assert mcp.refusal({"host": "lab-7:8765"}, "0.0.0.0", "0.0.0.0") is None
    assert mcp.refusal({"host": "other.example", "origin": "http://other.example"}, "::", "::").status_code == 403
    assert mcp.refusal({"host": "other.example"}, "192.0.2.7", "192.0.2.7").status_code == 421


@pytest.mark.parametrize(
    ("platform", "command", "words"),
    [
        ("win32", r"venv\Scripts\python.exe .\a.py {home}\x", [r"venv\Scripts\python.exe", r".\a.py", r"{home}\x"]),
        ("win32", r'"C:\Program Files\a.exe" "\\host\a b\" #1', [r"C:\Program Files\a.exe", "\\\\host\\a b\\", "#1"]),
        ("linux", r"agent.exe --data=C:\Users\mara", ["agent.exe", r"--data=C:\Users\mara"]),
        ("linux", r'my\ agent "a \"b\"" ""', ["my agent", 'a "b"', ""]),
    ],
)
def test_the_backslashes_of_a_windows_path_are_kept(platform, command, words, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", platform)
        found = split_command(command)
    assert found == words


def program(tmp_path, text, *arguments):
    (tmp_path / "my program.py").write_text(f"import json, os, pathlib, sys, time\n{text}\n")
    return " ".join([shlex.quote(sys.executable), shlex.quote(str(tmp_path / "my program.py")), *arguments])


def test_an_outside_program_gains_from_the_store(monkeypatch, capsys):
    monkeypatch.chdir(ROOT)
    ((_, *arguments),) = examples("program", {"python": shlex.quote(sys.executable)})
    assert main([*arguments, "--concurrency", "2", "--env-arg", "controls=false", "--json"]) == 0
    summary = json.loads(capsys.readouterr().out)
    assert (summary["overall"]["pass_on"], summary["overall"]["mech"], summary["warnings"]) == (1, 1, [])
    assert summary["overall"]["delta"] > 0


def test_a_program_gets_the_request_as_one_argument_and_a_home_that_follows_the_arm(tmp_path):
    text = """
assert sys.argv[1:] == [os.environ["PAST_ENV_REQUEST"], "--home=" + os.environ["PAST_ENV_HOME"], "$HOME;", "{other}"]
with pathlib.Path(os.environ["PAST_ENV_HOME"], "starts").open("a") as file:
    file.write("x")
    print(json.dumps([file.tell(), sys.argv[1]]))
"""
    command = program(tmp_path, text, "{request}", "--home={home}", "$HOME;", "{other}")
    past_env.bench("command", command=command, out=tmp_path / "run", **SMALL)
    for chain in chains_of(tmp_path / "run"):
        replies = [[json.loads(step["action"]["arguments"]["reply"]) for step in s["steps"]] for s in chain["sessions"]]
        counts = [[count for count, _ in session] for session in replies]
        assert counts == ([[1], [2, 3], [4], [4]] if chain["arm"] == "on" else [[1], [1, 2], [1], [1]])
        assert [session[0][1] for session in replies] == [session["opening"] for session in chain["sessions"]]
        assert replies[1][1][1].endswith(chain["sessions"][1]["steps"][0]["text"])


def test_a_key_that_a_program_prints_stays_out_of_the_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("OTHER_API_KEY", "open-sesame")
    command = program(tmp_path, "print('Using', os.environ['OTHER_API_KEY'])")
    past_env.bench("command", command=command, out=tmp_path / "run", concurrency=2, **SMALL)
    stored = b"".join(path.read_bytes() for path in (tmp_path / "run").iterdir())
    assert (b"Using (hidden)" in stored, b"sesame" in stored) == (True, False)


@pytest.mark.parametrize(
    ("text", "unscored", "warning"),
    [
        ("sys.exit('No good.')", 0, "status 1: No good."),
        ("sys.exit(75)", 1, "status 75"),
        ("time.sleep(60)", 0, "no call for"),
    ],
)
def test_a_program_that_fails_or_hangs(text, unscored, warning, tmp_path):
    patience = {"patience": 0.2} if "sleep" in text else {}
    summary = past_env.bench("command", command=program(tmp_path, text), agent_args=patience, concurrency=2, **SMALL)
    assert summary["unscored"] == unscored
    assert warning in summary["warnings"][0]


@pytest.mark.parametrize(
    ("command", "cause"), [("", "needs a program"), ("'", "quotation"), ("./nothing-here", "cannot be started")]
)
def test_a_wrong_command_is_named(command, cause):
    with pytest.raises(ValueError, match=cause):
        past_env.bench("command", command=command, **SMALL)
