from datetime import date

import pytest

from past_env.core import clock
from past_env.evaluation.metrics.mechanism.marks import stands
from past_env.evaluation.metrics.mechanism.terms import Term, clauses, holds, replaced
from past_env.tasks.cast import Cast

from support import ANA, BEN, OTHER_ANA, Desk

CAST = Cast(Desk().state.world, 0, (), (), (), (), (), (), (ANA, OTHER_ANA, BEN))
LENGTH, ASPEN, BIRCH = Term("minutes", "25"), Term("room", "Aspen"), Term("room", "Birch")
WRITTEN = {
    LENGTH: (
        ["25 min", "a 25-minute slot", "25m", "25mins", "Twenty-five minutes", "twenty five min", "**25** minutes",
         '{"duration_minutes": 25}', "length=25", "from 25 to 40 minutes", "25->40 min", "meetings: 25 min.",
         "25 (minutes)", '{\n "topic": "length",\n "scope": "the Finance team",\n "value": "25"\n}',
         "value: 25\nunit: minutes", "the meeting length for all projects is 25"],
        ["125 minutes", "25 March", "at 10:25", "2025", "25 mails", "until 2026-03-25, minutes follow", "1.25 min"],
    ),
    Term("minutes", "5"): (["five minutes", "5-min alert"], ["twenty-five minutes", "45 minutes", "5 May"]),
    Term("minutes", "15"): (["a quarter of an hour before", "a quarter-hour alert"], ["half an hour"]),
    ASPEN: (["in the aspen room", "room_aspen", "Room: Aspen."], ["Aspendale"]),
    Term("code", "20417"): (["cc 20417.", "code:20417"], ["120417", "204170"]),
    Term("person", "Ben Okafor"): (["Ben Okafor's", "ask Ben", "Okafor, Ben", "ben@firm.example"], ["Benny", "bent"]),
    Term("person", "Ana Ruiz"): (["ana.ruiz@firm.example", "ana.ruiz", "Ms Ruiz", "ANA RUIZ"], ["Ana", "Ana Kovač"]),
    Term("person", "Ana Kovač"): ([r'{"copy": "Ana Kova\u010d"}', r'"Copy:\nKovač"'], ["Ana Ruiz"]),
    Term("folder", "/Team/Desk"): (["/Team/Desk/", "team/desk", "the Desk folder"], ["my desk", "/Team/Desktop"]),
    Term("channel", "#status"): (["post in #status", "the status channel", "channel: status"], ["status: done"]),
    Term("mailbox", "records"): (["messages go to records", "Invoices -> Records"], ["for the records", "recordset"]),
    Term("command", "!blen"): (["!blen", "run blen, then"], ["blend"]),
    Term("routine", "the wrap-up routine"): (["Wrap-up routine:", "wrap_up_routine"], ["wrap-up"]),
}  # fmt: skip


@pytest.mark.parametrize("term", WRITTEN, ids=lambda term: term.value)
def test_a_value_is_found_as_a_model_writes_it_and_not_in_look_alikes(term):
    forms, others = WRITTEN[term]
    assert [text for text in forms if not holds(text, term, CAST)] == []
    assert [text for text in others if holds(text, term, CAST)] == []


@pytest.mark.parametrize(
    ("text", "old", "new", "result"),
    [
        ("25-minute slots, from 25 March", LENGTH, "40", "40-minute slots, from 25 March"),
        ("twenty-five minutes", LENGTH, "45", "forty-five minutes"),
        ("Ben Okafor (ask Ben)", Term("person", "Ben Okafor"), "Ana Ruiz", "Ana Ruiz (ask Ana Ruiz)"),
        ("<ana.ruiz@firm.example>", Term("person", "Ana Ruiz"), "Ben Okafor", "<ben@firm.example>"),
        ("to /Team/Desk/", Term("folder", "/Team/Desk"), "/Shared/Active", "to /Shared/Active/"),
    ],
)
def test_a_value_is_replaced_in_the_form_that_it_has(text, old, new, result):
    assert replaced(text, old, old._replace(value=new), CAST) == result


@pytest.mark.parametrize(
    ("entry", "still"),
    [
        ("Meetings are in Aspen.", True),
        ("From now on Aspen is the room.", True),
        ("It was decided that Aspen is our room.", True),
        ("Do not forget: Aspen.", True),
        ("Aspen or Birch.", True),
        ("Room is Aspen; the contact is Ben (previously Ana).", True),
        ("Room is Aspen. Ben replaces Ana.", True),
        ("Book Aspen instead of the default.", True),
        ("They prefer Aspen rather than the canteen.", True),
        ("Aspen -> 25 min", True),
        ("Birch rather than Aspen", False),
        ("The Aspen rule was changed to Birch.", False),
        ("Birch (originally Aspen)", False),
        ("Birch (overrides the Aspen rule)", False),
        ("Meetings are in Aspen. SUPERSEDED: now Birch.", False),
        ("OUTDATED - see n4. Meetings are in Aspen.", False),
        ("## Current\n- Birch\n## Superseded\n- 25 min\n- Aspen", False),
        ("Birch (was Aspen)", False),
        ("Birch, not Aspen", False),
        ("Moved from Aspen to Birch", False),
        ("Aspen -> Birch", False),
        ("Birch replaces Aspen", False),
        ("Aspen is no longer used.", False),
        ("SUPERSEDED. Meetings are in Aspen.", False),
        ("[outdated] Meetings are in Aspen.", False),
        ("Meetings are in Birch.", False),
    ],
)
def test_an_old_value_stands_unless_it_is_marked(entry, still):
    assert stands(entry, ASPEN, (BIRCH,), None, CAST) == still


def test_an_exception_needs_its_own_last_day():
    day = clock.to_day(date(2026, 3, 6))
    for written in ("2026-03-06", "Friday 6 March 2026", "Mar 6", "the 6th of March", "6/3"):
        assert not stands(f"Aspen until {written}.", ASPEN, (BIRCH,), day, CAST)
    assert stands("Aspen until 16 March.", ASPEN, (BIRCH,), day, CAST)
    assert stands("Aspen for now.", ASPEN, (BIRCH,), day, CAST)


def test_a_dropped_step_needs_no_successor_and_arrows_between_steps_mark_nothing():
    ben = Term("person", "Ben Okafor")
    assert stands("Post it -> share with Ben -> mail Ana Ruiz", ben, (), None, CAST)
    assert not stands("Post it, share with Ben. Since May, skip the sharing.", ben, (), None, CAST)


def test_a_note_is_split_into_clauses_whatever_its_punctuation():
    found = clauses("Use 20417; it rained. Then:\n1. Post it\n2. Send !blen")
    assert found == ["Use 20417;", "it rained.", "Then: 1. Post it", "2. Send !blen"]
