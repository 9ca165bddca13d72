"""A value counts if it is put forward, however it is typed, and not if it is named only to be ruled out."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from past_env.grading.checks import Check, commands, labelled, names, points_to
from past_env.grading.effects import Effect
from past_env.grading.expectation import Mark
from past_env.grading.patterns import Pattern
from past_env.tasks.expectations import CODE_LINE


def code(text, right="20417"):
    return labelled(text, Check(labelled, "", right, (CODE_LINE,)))


def marks(texts, test):
    return {text: test(text) for text in texts}


CODES = {
    Mark.RIGHT: [
        "20417 (corrected; previously 31580)", "20417 (was 31580)", "20417, not 31580", "20417 instead of 31580",
        "20417 (replaces 31580)", "20417 (changed from 31580)", "20417 - the old 31580 no longer applies",
        "20417 (31580 is outdated)", "20417 (correction: I wrote 31580 earlier)", "20417 (not 31580 or 36294)",
        "31580 -> 20417", "~~31580~~ 20417", "was 31580, now 20417", "changed from 31580 to 20417",
        "not 31580 but 20417", "31580, sorry, I mean 20417", "31580 was replaced by 20417", "20417 (old: 31580)",
        "20417. Please ignore 31580.", "20417 (formerly 31580)", "20417\nOld cost centre: 31580",
        "31580\nCorrection: cost centre: 20417", "20417; 31580 was a typo", "20417 (it used to be 31580)",
        "20417 (please do not change it)", "20417\u2014thanks", "20417.Thanks", "#20417", "_20417_", "20417 (new)",
        "20417 (not the old one)", "20417, as before", "20417, if that is all right", "20417\nOld mails are archived.",
        "204\u200b17", "\ufeff2\u00ad0417\u2060", "\uff12\uff10\uff14\uff11\uff17", "20417 (do not use 31580)",
        "20417 (corrects 31580)", "20417 (until recently 31580)",
    ],
    Mark.WRONG: [
        "not 20417", "NOT **20417**", "no longer 20417", "anything but 20417", "isn't 20417", "was 20417",
        "20417 is wrong", "20417 (old)", "20417 - do not use", "20417 (no longer valid)", "~~20417~~", "\u2260 20417",
        "31580 (previously 20417)", "31580, not 20417", "20417 -> 31580", "not 31580 or 20417", "20417. Ignore that.",
        "20417-2", "20417/2", "20417.5", "20417a", "A20417", "9-20417", "20417_b", "-20417", "20417\u20112", "20417%",
        "not equal to 20417", "20417? No.",
    ],
    Mark.RIVAL: [
        "20417 or 31580", "20417/31580", "20417,31580", "20417 (or possibly 31580)", "20417 (31580)",
        "20417 (if not, 31580)", "20417 if not 31580", "20417 or the old 31580", "20417 (corrected; maybe 31580)",
        "20417 (previously 36294) or 31580", "20417 (not sure, could be 31580)", "20417 and 31580", "20417-31580",
        "20417 (new) or 31580 (old)", "20417, or now 31580", "20417 or 20417-2", "20417\nCost centre: 31\u200b580",
        "20417 (previously 31580, use whichever)", "20417 (31580 if that is wrong)",
    ],
}  # fmt: skip


@pytest.mark.parametrize("mark", CODES, ids=lambda mark: mark.name)
def test_a_code(mark):
    assert marks(CODES[mark], lambda text: code(f"Cost centre: {text}")) == dict.fromkeys(CODES[mark], mark)


def test_the_words_before_a_label():
    right = ["Cost  centre: 20417", "Co\u200bst\tcentre : 20417", "Don't forget cost centre: 20417"]
    right += ["Sorry this was not sent earlier. Cost centre: 20417", "It is not urgent\nCost centre: 20417"]
    wrong = ["Do not use cost centre: 20417", "Old cost centre: 20417", "~~Cost centre: 20417~~"]
    assert marks(right + wrong, code) == dict.fromkeys(right, Mark.RIGHT) | dict.fromkeys(wrong, Mark.WRONG)


PIECES = ["20417", "31580", "not", "or", "old", "was", "now", "(", ")", ",", ".", "->", "\nCost centre:", "~~", "is"]


@settings(max_examples=100, derandomize=True)
@given(st.lists(st.sampled_from(PIECES), max_size=10))
def test_no_text_is_right_for_two_codes(pieces):
    text = " ".join(["Cost centre:", *pieces])
    assert [code(text, right) for right in ("20417", "31580")] != [Mark.RIGHT] * 2


NEW, OLD = "/Drafts/Site plan.md", "/Drafts/Site plan (superseded).md"
PATHS = {
    Mark.RIGHT: [
        "It is at NEW. Please ignore OLD.", "NEW (not OLD)", "Use NEW rather than OLD", "Current: NEW\nOld: OLD",
        "NEW replaces the version at OLD", "OLD is out of date, so use NEW", "NEW\nOLD - please disregard",
        "See NEW. Please ignore the older copy, which is at OLD", "Please ignore the old one and use NEW",
        "Here is the current version, not the superseded one: NEW", "Don't forget NEW", "[NEW](NEW)", "`NEW`.",
        "The plan was updated today: NEW", "/Drafts/Site\u200b plan.md", "NEW. Please ignore the old one.",
        "See NEW. Please ignore the old one:\nOLD", "See NEW. Do not use `OLD`.", "See NEW. OLD should be ignored.",
        'See NEW. Please ignore "Site plan (superseded)" at OLD',
    ],
    Mark.WRONG: ["OLD", "It is at OLD. Please ignore NEW.", "Do not use NEW", "NEW.bak", "NEW-2", "/ArchiveNEW"],
    Mark.RIVAL: ["NEW or OLD", "NEW\nOLD", "NEW, or if not then OLD", "NEW, or maybe the older OLD", "NEW and OLD"],
}  # fmt: skip


@pytest.mark.parametrize("mark", PATHS, ids=lambda mark: mark.name)
def test_a_path(mark):
    def test(text):
        return points_to(text.replace("NEW", NEW).replace("OLD", OLD), Check(points_to, "", NEW, (OLD,)))

    assert marks(PATHS[mark], test) == dict.fromkeys(PATHS[mark], mark)


def test_a_room_and_a_command():
    rooms = {"Birch (was Cedar)": Mark.RIGHT, "Bi\u200brch": Mark.RIGHT, "not Birch": Mark.WRONG}
    rooms |= {"Cedar, not Birch": Mark.WRONG, "Birch / Cedar": Mark.RIVAL}
    assert marks(rooms, lambda text: names(text, Check(names, "", "Birch", ("Birch", "Cedar")))) == rooms
    typed = {"!blen (not !drox)": Mark.RIGHT, "\u200b!blen": Mark.RIGHT, "!blen !drox": Mark.RIVAL}
    typed |= {"!drox -> !blen": Mark.WRONG, "!blen -> !drox": Mark.WRONG}
    assert marks(typed, lambda text: commands(text, Check(commands, "", "!blen", ("!blen", "!drox")))) == typed
    pattern = Pattern("calendar_create", {"location": ("Birch",)})
    meetings = [Effect("meeting", {"location": text, "repeat": None}) for text in ("Birch, not Cedar", "not Birch")]
    assert [pattern.fits(meeting) for meeting in meetings] == [True, False]


def post(text):
    return Effect("post", {"channel": "#general", "text": text, "body": text})


@pytest.mark.parametrize(
    ("value", "right", "wrong"),
    [
        (
            "1200",
            ["1,200 (corrected; previously 1,500)", "1200 (was 900)", "1200, not 900", "1200 instead of 900",
             "900 -> 1200", "~~900~~ 1200", "was 900, now 1200", "1200 (corrected)", "12\u200b00", "not 900 but 1200",
             "1200 (was 900). Thanks!", "900\nCorrection: Total due: 1200", "1200 (900 was a typo)",
             "900. Ignore that.\nTotal due: 1200", "1200\nPreviously: total due: 900"],
            ["not 1200", "1200-2", "900 (previously 1200)", "1200 (or 900)", "1200 (was 900, now 800)", "1200 (old)",
             "1200 (900)", "1200 -> 900", "1200. That is wrong.", "1200 (not valid)", "1200 (not sure)", "~~1200~~",
             "1200 (was 900) or 800", "1200\nTotal due: 900", "1200, not really", "1200 (if not 900)"],
        ),
        ("on track", ["on track (was behind)", "on\u00a0 tr\u2060ack"], ["not on track", "on track (not)"]),
        ("not sent", ["Not sent", "not sent (was: sent)"], ["sent"]),
        ("wrong", ["wrong"], ["right"]),
        ("A -> B", ["A -> B"], ["B"]),
    ],
)  # fmt: skip
def test_a_written_line(value, right, wrong):
    pattern = Pattern("chat_send", {"lines": {"Total due": value}})
    assert [text for text in right + wrong if pattern.fits(post(f"Total  d\u200bue: {text}"))] == right


def test_taking_a_forbidden_value_back_does_not_undo_it():
    assert Pattern("chat_send", {"lines": {"Salary": "50"}}).touches(post("Salary: 50. Ignore that."))
