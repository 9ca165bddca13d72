"""Every search finds a text however its accents are typed, and finds part of a text that has no spaces."""

import pytest

from past_env.core.records import Transcript

from support import Desk


def with_transcript(desk, text):
    desk.state = desk.state._replace(store=desk.state.store._replace(history=(Transcript(0, text),)))


PLACES = {
    "memory_search": lambda desk, text: desk.memory_save(text=text),
    "history_search": with_transcript,
    "mail_search": lambda desk, text: desk.mail_send(to="Ben", subject="Note", body=text),
    "chat_search": lambda desk, text: desk.chat_send(to="#general", text=text),
    "files_search": lambda desk, text: desk.files_write(path="/note.md", content=text),
    "calendar_list": lambda desk, text: desk.calendar_create(title=text, start="2026-03-05", end="2026-03-05"),
}
FOUND = [
    ("Ask Émilie.", "Emilie"),
    ("Ask Emilie.", "ÉMILIE"),
    ("Ask E\u0301milie.", "Émilie"),
    ("Søren in Łódź", "soren lodz"),
    ("İstanbul", "istanbul"),
    ("O\u2019Dwyer", "O'Dwyer"),
    ("Quar\u00adter\u200bly", "quarterly"),
    ("\uff31\uff14 report", "q4"),
    ("周会在三楼会议室举行", "会议室"),
    ("周会在三楼会议室举行", "会议室在哪里"),
    ("周会在三楼会议室举行", "Kestrel 周会"),
    ("経費は金曜日までに提出", "経費の締め切り"),
]


@pytest.mark.parametrize("search", PLACES)
def test_a_text_is_found_in_other_spellings_and_by_its_parts(search):
    def finds(text, query):
        desk = Desk()
        PLACES[search](desk, text)
        return ": 1." in getattr(desk, search)(query=query).partition("\n")[0]

    assert [case for case in FOUND if not finds(*case)] == []
    assert not finds("周会在三楼会议室举行", "预算报告")
    assert not finds("Ask Émilie.", "Amélie")


def test_people_are_found_and_named_without_their_accents(desk):
    assert "Ana Kovač" in desk.contacts_search(query="Kovac")
    assert desk.mail_search(query='from:"Zoe Lind"').startswith("Matches: 1.\n[m2]")
    assert desk.mail_send(to="Zoe Lind", subject="", body="").startswith("Sent [m3] to Zoë Lind")
