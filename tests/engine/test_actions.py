"""No action makes `step` raise."""

import json
from types import SimpleNamespace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule

from past_env.apps import TOOLS
from past_env.core.folding import folded
from past_env.engine.step import LONGEST_OBSERVATION
from past_env.grading.effects import effects_of

from support import BEN, Desk, action

SEARCH = action("mail_search", query="budget")
ENCODED = {"name": "mail_search", "arguments": '{"query": "budget"}'}


def nested(depth):
    return [] if depth == 0 else [nested(depth - 1)]


@pytest.mark.parametrize(
    "form",
    [
        json.dumps(SEARCH),
        ENCODED,
        {**ENCODED, "arguments": json.dumps(ENCODED["arguments"])},
        {"id": "call_1", "type": "function", "function": ENCODED},
        SimpleNamespace(id="call_1", function=SimpleNamespace(**ENCODED)),
        action("mail_search", query="budget", page=None),
        action("mail_search", query="budget", page="1"),
        action("mail_search", query="budget", page=""),
    ],
)
def test_every_usual_form_of_a_call_means_the_same(form):
    assert Desk().send(form) == Desk().send(SEARCH) != "Matches: none."


@pytest.mark.parametrize("arguments", ["", None, "{}", "null", {"unread": "false"}])
def test_no_arguments_can_be_said_in_many_ways(desk, arguments):
    assert desk.send({"name": "mail_list", "arguments": arguments}).startswith("Mail in inbox: 2.")


@pytest.mark.parametrize("to", [BEN.address, [BEN.address], f'["{BEN.address}"]', f"{BEN}, Ben", "BEN OKAFOR"])
def test_one_address_stands_for_a_list(desk, to):
    assert desk.mail_send(to=to, subject=2026, body="") == f"Sent [m3] to {BEN}."


@pytest.mark.parametrize(
    ("bad", "advice"),
    [
        ('{"name": "mail_list"', "not valid JSON at character"),
        (7, "should be a JSON object"),
        ({"arguments": {}}, "names no tool"),
        ({"name": "mail_list", "args": {"folder": "sent"}}, "belong under 'arguments'"),
        (action("mail_serch"), "Did you mean 'mail_search'?"),
        (action("mail_read"), "'id' is missing. Call mail_read(id, page?)."),
        (action("mail_list", foldr="sent"), "Did you mean 'folder'?"),
        (action("wait", minutes=True), "not true or false"),
        ('{"name": "wait", "arguments": {"minutes": NaN}}', "out of range"),
        ('{"name": "wait", "arguments": {"minutes": ' + "9" * 5000 + "}}", "not valid JSON"),
        (action("memory_save", text="\ud800"), "whole characters"),
        (action("files_write", path="/../x", content=""), "from the root"),
        (action("files_write", path="/x", content="x" * 300_000), "256 KiB"),
        (action("mail_list", folder=nested(40)), "32 levels"),
        ("[" * 100_000, "32 levels"),
        (action("calendar_create", title="X", start="2026-03-29T02:30", end="2026-03-29T04:00"), "does not exist"),
        (action("calendar_create", title="X", start="2026-10-25T02:30", end="2026-10-25T04:00"), "Add the offset"),
    ],
    ids=lambda value: ascii(value)[:40],
)
def test_a_mistake_costs_a_step_says_how_to_mend_it_and_changes_no_record(desk, bad, advice):
    before = desk.records()
    text = desk.send(bad)
    assert text.startswith("Error: ")
    assert advice in text
    assert (desk.state.steps, desk.records()) == (1, before)


ANY_TEXT = st.text(st.characters(), max_size=12)
JUNK = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | ANY_TEXT | st.binary(max_size=6),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(ANY_TEXT | st.integers(), inner, max_size=3),
    max_leaves=5,
)
TIMES = ["2026-03-04", "2026-03-04T10:00", "2026-03-11T10:00Z", "2026-03-29T02:30", "1971-01-01", "2199-12-31T23:59"]
PATHS = ["/Drafts/plan.md", "/drafts", "/Records/deed.md", "/Handbook/leave.md", "/a", "/a/b", "/A/", "/", "../x"]
PEOPLE = ["Ben", "Ana", "me", "zoe@partner.example", "#general", ["Ben", "Ana Ruiz"], []]
PLAUSIBLE = {
    "id": ["m1", "m2", "m3", "e1", "e2", "e3", "e4", "n1", "h1"],
    **dict.fromkeys(["start", "end", "date", "until"], TIMES),
    **dict.fromkeys(["path", "folder", "attachments"], PATHS),
    **dict.fromkeys(["cc", "bcc", "attendees", "channel"], PEOPLE),
    **dict.fromkeys(["page", "minutes", "reminder"], (1, 2, "30", 10_000)),
    **dict.fromkeys(["unread", "append", "reply_all"], (True, "false")),
    "to": PEOPLE + PATHS[:6],
    "repeat": ["daily", "monthly"],
    "response": ["accept", "decline"],
    "role": ["editor"],
    "thread": ["c1", "c2"],
    "timezone": ["Pacific/Kiritimati", "America/New_York"],
}


@st.composite
def calls(draw, junk):
    tool = draw(st.sampled_from([tool for tool in TOOLS.values() if tool.name != "finish"]))
    names = [name for name in tool.signature.names if name in tool.signature.required or not draw(st.integers(0, 2))]
    values = {name: st.sampled_from(PLAUSIBLE[name]) if name in PLAUSIBLE else ANY_TEXT for name in names}
    return action(tool.name, **{name: draw(usual | JUNK if junk else usual) for name, usual in values.items()})


def checked(desk, sent):
    before = desk.records()
    text = desk.send(sent)
    assert len(text.encode().decode()) <= LONGEST_OBSERVATION
    assert text.startswith("Error: ") == bool(desk.error)
    assert not desk.error or "Notification: " in text or desk.records() == before


@settings(max_examples=600)
@given(JUNK | calls(junk=True) | st.builds(dict, name=st.sampled_from(list(TOOLS)), arguments=JUNK))
def test_anything_at_all_gets_an_answer(sent):
    checked(Desk(), sent)


class RandomWork(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.desk = Desk(quota=60, notes=3, skills=2)
        self.start = self.previous = self.desk.state
        self.first_records = repr(self.desk.records())

    @rule(sent=calls(junk=False))
    def call(self, sent):
        self.previous = self.desk.state
        checked(self.desk, sent)

    @invariant()
    def time_moves_forward_and_sent_things_stay(self):
        state = self.desk.state
        assert state.now >= self.previous.now
        assert self.previous.chat.rows.items() <= state.chat.rows.items()
        assert all(state.mail.rows[key].body == mail.body for key, mail in self.previous.mail.rows.items())

    @invariant()
    def the_drive_is_a_tree_within_its_quota(self):
        files = self.desk.state.files.rows
        paths = [path.casefold() for path in files]
        assert len(set(paths)) == len(paths)
        assert not any(other.startswith(path + "/") for path in paths for other in paths)
        assert sum(len(file.content.encode()) for file in files.values() if not file.read_only) <= 60
        assert files["/Handbook/leave.md"] == self.start.files.rows["/Handbook/leave.md"]

    @invariant()
    def meetings_have_a_length_and_others_stay_theirs(self):
        meetings = self.desk.state.calendar.rows
        assert all(meeting.end > meeting.start for meeting in meetings.values())
        assert meetings["e3"] == self.start.calendar.rows["e3"]

    @invariant()
    def search_agrees_with_the_records(self):
        for table in (self.desk.state.mail, self.desk.state.files, self.desk.state.chat, self.desk.state.calendar):
            assert table.texts == {key: folded(record.searchable(key)) for key, record in table.rows.items()}

    @invariant()
    def the_store_keeps_its_limits(self):
        assert len(self.desk.state.store.notes) <= 3
        assert len(self.desk.state.store.skills) <= 2

    def teardown(self):
        assert self.desk.state.journal or not effects_of(self.desk.state)
        effects_of(self.desk.state)
        self.desk.state = self.start
        assert repr(self.desk.records()) == self.first_records


TestRandomWork = RandomWork.TestCase
TestRandomWork.settings = settings(max_examples=40, stateful_step_count=60)
