def test_a_colleague_answers_after_a_delay(desk):
    assert "Notification" not in desk.chat_send(to="Ben Okafor", text="Which room is it?")
    assert "New message [c3] from Ben Okafor" in desk.wait(minutes=15)
    assert "Messages in ben@firm.example: 2." in desk.chat_read(channel="Ben")


def test_a_mention_in_a_channel_is_answered_in_its_thread(desk):
    desk.chat_send(to="general", text="@Ben is there any left?", thread="c1")
    desk.wait(minutes=15)
    assert desk.chat_read(channel="#General").count("reply to c1") == 2


def test_a_wrong_channel_gets_a_suggestion_and_outsiders_have_no_chat(desk):
    assert "Did you mean '#general'?" in desk.chat_send(to="#genral", text="Hi")
    assert "Use mail_send" in desk.chat_send(to="Zoë", text="Hi")


def test_listing_and_searching_cover_every_conversation(desk):
    desk.chat_send(to="Ben", text="More cake!")
    assert "#random | no recent messages" in desk.chat_list()
    assert desk.chat_search(query="cake").startswith("Matches: 2.")


def test_contacts_are_found_by_team_and_outsiders_are_marked(desk):
    assert desk.contacts_search(query="finance").splitlines()[1:] == [
        "Ana Ruiz <ana.ruiz@firm.example> | Finance | Analyst"
    ]
    assert desk.contacts_search(query="buyer").endswith("| external")
