from past_env.language import tool_output

from support import Desk


def test_neither_order_nor_ids_tell_a_notes_age():
    listings = set()
    for texts in (["one", "two", "three"], ["three", "one", "two"]):
        desk = Desk()
        for text in texts:
            desk.memory_save(text=text)
        listings.add(desk.memory_search(query=""))
    assert len(listings) == 1


def test_notes_can_be_searched_updated_and_deleted(desk):
    desk.memory_save(text="Meetings last 25 minutes.")
    desk.memory_save(text="Copy Ben.")
    (key,) = tool_output.notes(desk.memory_search(query="meeting length"))
    desk.memory_update(id=key, text="Meetings last 40 minutes.")
    assert tool_output.notes(desk.memory_search(query="meetings")) == {key: "Meetings last 40 minutes."}
    desk.memory_delete(id=key)
    assert "An empty query lists all 1" in desk.memory_search(query="meetings")


def test_a_full_store_refuses_and_drops_nothing():
    desk = Desk(notes=1, note_chars=5, skills=1, skill_chars=5)
    desk.memory_save(text="first")
    desk.skill_write(name="a", content="first")
    before = desk.records()
    assert "full" in desk.memory_save(text="next")
    assert "Shorten" in desk.memory_save(text="too long")
    assert "room for 1" in desk.skill_write(name="b", content="next")
    assert "Shorten" in desk.skill_write(name="a", content="too long")
    assert desk.records() == before


def test_a_skill_is_replaced_by_name_whatever_its_case(desk):
    desk.skill_write(name="Handover", content="1. Share")
    assert desk.skill_write(name="handover", content="1. Post") == "Replaced skill Handover."
    assert desk.skill_read(name="HANDOVER").endswith("1. Post")
    desk.skill_delete(name="handover")
    assert desk.skill_list() == "Skills: none."
