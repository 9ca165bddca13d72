"""World files as people type them."""

import json
import runpy
import subprocess
import sys

import gymnasium as gym
import jsonschema
import pytest
import yaml
from gymnasium.utils.env_checker import check_env

import past_env
from past_env.cli import main
from past_env.worlds import document
from past_env.worlds.loading import load_world

from support import FINISH, ROOT, action

CLEAN = """\
user: {name: Mara Lind, email: mara@acme.example, timezone: Europe/Berlin}
people:
  - {name: Jörg Weiß, email: joerg@acme.example}
mail:
  - sender: joerg@acme.example
    time: "2026-03-13T08:10"
    subject: "10:30"
    body: "no"
    unread: false
files: {/notes/year.md: "2026"}
sessions:
  - role: near
    time: "2026-03-13T09:00"
    request: Book it.
    expect:
      - calendar_create:
          start: "2026-03-16T10:30"
          end: "2026-03-16T11:00"
          attendees: [joerg@acme.example]
"""
EXAMPLES = sorted(ROOT.glob("worlds/*.yaml"))


@pytest.fixture
def saved(tmp_path):
    def save(text, name="world.yaml", encoding="utf-8"):
        (path := tmp_path / str(len([*tmp_path.iterdir()])) / name).parent.mkdir()
        path.write_bytes(text.encode(encoding))
        return path

    return save


def meaning(path):
    loaded = load_world(path)
    return loaded.spec.cast, loaded.archive.records, [(s.content, s.goal) for s in loaded.spec.sessions]


@pytest.mark.parametrize(
    ("clean", "typed"),
    [
        ('"', ""),
        ("\n", "\r\n"),
        ("user:", "\ufeff---\nformat: 1\nuser:"),
        ("sender: joerg@", "sender: Joerg@"),
        ("sender: joerg@acme.example", "sender: Jörg"),
        ("unread: false", "unread: no  # seen"),
        ("role: near", "role: Near"),
        ("Book it.", "Book it.  ## 4711"),
        ("[joerg@acme.example]", "JOERG@acme.example"),
        ("[joerg@acme.example]", "[Jörg Weiß, mara@acme.example, ~]"),
        ("  - {name", "  {name"),
        ("      - calendar_create", "        calendar_create"),
        ("mail:\n", "chat:\ncalendar: []\nmail:\n  -\n"),
        ("    unread:", "    cc:\n    unread:"),
        ('"2026-03-16T11:00"', "11:00"),
        ('"2026-03-16T11:00"', "11 am"),
        *[
            ("2026-03-13T08:10", spelling)
            for spelling in (
                *("2026-03-13 8:10", "2026/03/13 08:10", "13.03.2026 08:10", "13/03/2026 08:10", "3/13/2026 8:10 AM"),
                *("Fri 13 March 2026, 08:10", "March 13, 2026 at 8:10am", "2026-03-13T07:10:00Z", "2026-3-13 08:10"),
                *("2026-03-13 07:10 UTC", "2026-03-13 02:10 -05:00", "2026-03-13 02:10:00-05:00"),
                *("2026-03-13T06:10-01:00", "2026-03-13 08:10+01:00", "8:10 13 March 2026"),
            )
        ],
    ],
)
def test_another_way_to_type_it_means_the_same(clean, typed, saved):
    assert clean in CLEAN
    assert meaning(saved(CLEAN.replace(clean, typed))) == meaning(saved(CLEAN))


def test_json_and_other_encodings_mean_the_same(saved):
    as_json = saved(json.dumps(yaml.safe_load(CLEAN), indent="\t"), "world.json")
    for path in (as_json, saved(CLEAN, encoding="utf-16"), saved(CLEAN, encoding="cp1252")):
        assert meaning(path) == meaning(saved(CLEAN))
    mail = load_world(as_json).archive.records.mail[0]
    assert (mail.subject, mail.body, mail.sender.name, mail.unread) == ("10:30", "no", "Jörg Weiß", False)


@pytest.mark.parametrize(
    ("clean", "typed", "message"),
    [
        ("2026-03-13T08:10", "03/04/2026 08:10", "line 6: .*could be 2026-03-04 or 2026-04-03"),
        ("2026-03-13T08:10", "13 March 08:10", "line 6: .*not a whole date"),
        ("2026-03-13T08:10", "Monday 13 March 2026", "line 6: .*is a Friday, not a Monday"),
        ("2026-03-13T08:10", "08:10", "line 6: .*has no date"),
        ("2026-03-13T08:10", "2026-03-13 08:10 EST", "line 6: .*zone .* ambiguous"),
        ("2026-03-13T08:10", "2026-03-29 02:30", "line 6: .*does not exist in Europe/Berlin"),
        ("    subject:", "    subjet:", "line 7: .*'subjet'. Did you mean 'subject'"),
        ("  - sender:", "  - from:", "line 5: .*Did you mean 'sender'"),
        ("user:", "usr:", "line 1: .*Did you mean 'user'"),
        ("    unread: false", "    body: again", "line 9: the key 'body' is here twice"),
        ("calendar_create", "calender_create", "line 16: .*Did you mean 'calendar_create'"),
        ("attendees: [joerg", "attendees: [jorg", "line 19: .*Did you mean 'joerg@acme.example'"),
        ("Book it.", "Post it in #general", "line 14: YAML takes '#general' for a comment"),
        ("Book it.", "Pay invoice #4711", "line 14: YAML takes '#4711' for a comment. Put the text in quotes"),
        ("Book it.", "Pay invoice\t#4711", "line 14: YAML takes '#4711'"),
        ('"10:30"', "#4711", "line 7: YAML takes '#4711'"),
        ('"2026"', "Größe, then more", "line 10: the comma before 'then more' makes it a new key"),
        ('"2026"', "Dear Ana, note: call", "line 10: the comma before 'note'"),
        ("unread: false", "attachments: {a.md: see b.md, c.md}", "line 9: the comma before 'c.md'"),
        ("attendees: [joerg@acme.example]", "lines: {Amount: 1,200}", "line 19: the comma before '200'"),
        ("[joerg@acme.example]", "[Jörg, '#general']", "line 19: .*'#general' is a channel"),
        *[
            ("2026-03-16T10:30", span, "line 17: .*looks like a span of time")
            for span in (
                *("2026-03-16 09:00-10:00", "2026-03-16T09:00-10:00", "16 March 2026 9:00 - 10:00", "09:00-10:00"),
                *("2026-03-16 22:00-02:00", "2026-03-16 9:00-10", "2026-03-16 9am-10am", "2026-03-16 09:00 10:00"),
            )
        ],
        ("Book it.", "Note: book it", "line 14: .*put it in quotes"),
        ("    request: Book it.\n", "", "line 12: `request` is missing"),
        ("role: near", "role: probe", "line 12: `role` should be"),
        ("Europe/Berlin", "Berlin", "line 1: .*not a time zone"),
        ("  - sender", "\t- sender", "line 5: .*spaces, not tabs"),
        ("user:", "format: 2\nuser:", "line 1: this is a newer format"),
        ("files:", "events: {type: mail, sendr: x}\nfiles:", "line 10: .*Did you mean 'sender'"),
        ("files:", "deny: mail_sned\nfiles:", "line 10: .*Did you mean 'mail_send'"),
        ("files:", "---\nfiles:", "line 11: a second document"),
        ("Book it.", "!!python/object/apply:os.getcwd []", "line 14: a world file takes no tag"),
        ("Book it.", "!include other.yaml", "line 14: a world file takes no tag"),
        ("Book it.", "[" * 100 + "]" * 100, "line 14: .*32 levels"),
    ],
)
def test_what_is_wrong_or_ambiguous_is_named_with_its_file_and_line(clean, typed, message, saved):
    assert clean in CLEAN
    with pytest.raises(ValueError, match=f"world.yaml, {message}"):
        load_world(saved(CLEAN.replace(clean, typed)))


def test_a_fault_in_json_has_its_line_too(saved):
    text = json.dumps(yaml.safe_load(CLEAN), indent=1)
    for typed, message in [
        ('"subjet"', "no key 'subjet'"),
        ('"time"', "'time' is here twice"),
        ("subject", "not JSON"),
    ]:
        with pytest.raises(ValueError, match=f"line 17: .*{message}"):
            load_world(saved(text.replace('"subject"', typed), "world.json"))


def test_an_alias_explosion_and_an_oversize_file_are_refused_under_caps_on_memory_and_time(saved):
    resource = pytest.importorskip("resource")
    levels = [f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 9)}]" for n in range(1, 30)]
    merges = [f"a{n}: &a{n} {{<<: [*a{n - 1}, *a{n - 1}]}}" for n in range(1, 60)]
    long = f"a: &a {'x' * 10**6}\nb: [{'*a, ' * 10**4}]"
    paths = [
        saved(text) for text in ("\n".join(["a0: &a0 x", *levels]), "\n".join(["a0: &a0 {x: y}", *merges]), long, "")
    ]
    with paths[-1].open("wb") as file:
        file.truncate(10**10)

    def capped():
        resource.setrlimit(resource.RLIMIT_DATA, (2**30, 2**30))
        resource.setrlimit(resource.RLIMIT_CPU, (20, 20))

    code = "import sys; from past_env.cli import main; print([main(['audit', '--world', x]) for x in sys.argv[1:]])"
    done = subprocess.run([sys.executable, "-c", code, *paths], preexec_fn=capped, capture_output=True, text=True)
    assert (done.stdout, done.stderr.count("50 MB")) == ("[2, 2, 2, 2]\n", 4)


def test_too_many_values_are_refused_in_json_too(saved, monkeypatch):
    monkeypatch.setattr(document, "MOST_VALUES", 100)
    assert load_world(saved(json.dumps(yaml.safe_load(CLEAN) | {"description": "," * 200}), "world.json"))
    with pytest.raises(ValueError, match="at most 100 values"):
        load_world(saved(json.dumps([[]] * 200), "world.json"))


@pytest.mark.parametrize("path", EXAMPLES, ids=lambda path: path.name)
def test_an_example_can_be_met_and_fits_the_published_schema(path):
    assert main(["audit", "--world", str(path)]) == 0
    published = json.loads((ROOT / "docs/world.schema.json").read_text("utf-8"))
    data = json.loads(json.dumps(yaml.safe_load(path.read_text("utf-8")), default=str))
    jsonschema.validate(data, published)
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(data | {"mail": [{"subjet": "x"}]}, published)


def test_the_published_schema_is_current():
    """If it is not, run scripts/make_schema.py."""
    script = runpy.run_path(str(ROOT / "scripts/make_schema.py"))
    assert json.loads(script["schema"]()) == json.loads(script["PAGE"].read_text("utf-8"))


def test_format_1_still_opens():
    """This file is never edited."""
    assert main(["audit", "--world", str(ROOT / "tests/worlds/world-format-1.yaml")]) == 0


def test_the_audit_names_what_cannot_be_met(saved, capsys):
    assert main(["audit", "--world", str(saved(CLEAN + "    deny: calendar_create\n"))]) == 1
    assert "Session 1 (near) cannot be passed" in (said := capsys.readouterr().out)
    assert "calendar_create is not permitted" in said


def test_bench_checks_the_file_and_then_asks_for_an_agent(saved, tmp_path):
    with pytest.raises(ValueError, match="line 1: "):
        past_env.bench(world=saved("usr: x"))
    with pytest.raises(ValueError, match=r"valid world.*--agent"):
        past_env.bench(world=(path := saved(CLEAN)))
    summary = past_env.bench("idle", world=path, seeds=2, out=tmp_path / "run")
    assert (summary["overall"]["on"], summary["families"]["world"]["chance"]) == (0.2, None)
    assert past_env.replay(tmp_path / "run")["mismatches"] == []
    path.write_text(CLEAN.replace("Book it", "Do book it"), "utf-8")
    with pytest.raises(ValueError, match="cannot be resumed"):
        past_env.bench("idle", world=path, seeds=2, out=tmp_path / "run")


def test_a_world_is_a_proper_env_and_can_be_played(tmp_path, capsys):
    check_env(gym.make("PastBench-v0", world=ROOT / "worlds/outage.yaml").unwrapped, skip_render_check=True)
    assert main(["play", str(tmp_path), "--world", str(ROOT / "worlds/planted-rule.yaml")]) == 0
    assert main(["play", str(tmp_path), '{"name": "memory_search"}']) == 0
    assert "Noor likes short mails." in capsys.readouterr().out


def test_a_file_with_no_sessions_is_a_sandbox():
    env = gym.make("PastWorkspace-v0", world=ROOT / "worlds/sandbox.yaml")
    env.reset()
    assert "Have you had a look yet?" in env.step(action("wait", minutes=20))[0]["text"]
    assert not any(env.step(action("mail_list"))[2] for _ in range(50))
    _, reward, terminated, _, info = env.step(FINISH)
    assert (reward, terminated, "verdict" in info) == (0, True, False)
    with pytest.raises(ValueError, match="has no sessions"):
        gym.make("PastBench-v0", world=ROOT / "worlds/sandbox.yaml")


@pytest.mark.parametrize("keeps", [True, False])
def test_the_workspace_is_kept_only_if_asked_and_later_messages_arrive_either_way(keeps, saved):
    text = (ROOT / "worlds/shared-notebook.yaml").read_text("utf-8")
    env = gym.make("PastBench-v0", world=saved(text.replace("keep_workspace: true", f"keep_workspace: {keeps}")))
    env.reset()
    assert "44" not in env.step(action("chat_read", channel="#survey"))[0]["text"]
    env.step(action("files_write", path="/a.md", content="x"))
    env.step(FINISH)
    assert env.step(action("chat_read", channel="#survey"))[0]["text"].count("seedlings") == 2
    assert ("/a.md" in env.step(action("files_list"))[0]["text"]) == keeps


def test_a_sessions_own_events_and_permissions_end_with_it(saved):
    own = "    deny: files_*\n    events: [{type: permission, deny: chat_*}, {type: notice, text: Late, at_step: 9}]\n"
    env = gym.make("PastBench-v0", world=saved(CLEAN + own + "  - {role: far, request: Hm., expect: []}"), deny="wait")
    env.reset()
    tools = [action(name) for name in ("files_list", "chat_list")] + [action("wait", minutes=1)]
    assert [env.step(tool)[4]["error"] for tool in tools] == ["denied"] * 3
    env.step(FINISH)
    results = [env.step(tool) for tool in tools * 4]
    assert [result[4]["error"] for result in results] == ["", "", "denied"] * 4
    assert not any("Late" in result[0]["text"] for result in results)
