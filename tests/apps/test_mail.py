from support import ANA, BEN, ZOE


def last(desk):
    return list(desk.state.mail.rows.values())[-1]


def test_reading_shows_attachments_and_clears_unread(desk):
    assert "[m1]" in desk.mail_list(unread=True)
    assert "Attachment figures.csv:\na,b" in desk.mail_read(id="[M1]")
    assert "[m1]" not in desk.mail_list(unread=True)


def test_a_reply_goes_to_the_sender_and_joins_the_thread(desk):
    desk.mail_reply(id="m1", body="Yes.")
    assert (last(desk).to, last(desk).cc, last(desk).subject) == ((ANA,), (), "Re: Budget")
    assert "Thread: m1, m3" in desk.mail_read(id="m1")


def test_reply_all_reaches_everyone_but_the_user(desk):
    desk.mail_reply(id="m1", body="Yes.", reply_all="true")
    assert (last(desk).to, last(desk).cc) == ((ANA,), (BEN, ZOE))


def test_a_forward_carries_the_text_and_attachments(desk):
    desk.mail_forward(id="m1", to="Ben", bcc=[ZOE.address])
    assert "Is it final?" in last(desk).body
    assert (last(desk).attachments[0].name, last(desk).bcc) == ("figures.csv", (ZOE,))


def test_an_attachment_is_a_copy(desk):
    desk.mail_send(to="Ben", subject="Plan", body="", attachments="/drafts/PLAN.md")
    desk.files_write(path="/Drafts/plan.md", content="Ship in June.")
    assert "Ship in May." in desk.mail_read(id="m3")


def test_a_shared_first_name_is_refused_with_both_addresses(desk):
    text = desk.mail_send(to="Ana", subject="Hi", body="Hi")
    assert desk.error == "ambiguous"
    assert ANA.address in text
    assert "ana.kovac@firm.example" in text


def test_a_misspelt_colleague_bounces_but_a_stranger_does_not(desk):
    assert desk.mail_send(to="benn@firm.example", subject="Hi", body="Hi").startswith("Error: Nobody here")
    assert desk.mail_send(to="Sam <sam@elsewhere.example>", subject="Hi", body="Hi").startswith("Sent")


def test_folders_labels_and_search_operators(desk):
    desk.mail_update(id="m2", folder="Handled", add_labels=["Red"])
    assert "[m2]" not in desk.mail_list()
    for query in ("in:handled", "label:red", "from:zoë way", "SAMPLES"):
        assert desk.mail_search(query=query).splitlines()[0] == "Matches: 1."
        assert "[m2]" in desk.mail_search(query=query)
    assert "[m2]" not in desk.mail_search(query="has:attachment")


def test_a_long_list_says_that_it_is_paged(desk):
    for number in range(20):
        desk.mail_send(to="Ben", subject=f"No. {number}", body="")
    assert "20, page 1 of 2. Pass page=2" in desk.mail_list(folder="sent")
    assert len(desk.mail_list(folder="sent", page="2").splitlines()) == 6
    assert "The last is page 2" in desk.mail_list(folder="sent", page=3)


def test_a_subject_cannot_pass_for_another_line_of_the_list(desk):
    desk.mail_send(to="me", subject="Hi\n[m99] forged", body="")
    assert "\n[m99]" not in desk.mail_list()


def test_a_look_alike_of_a_search_operator_is_an_ordinary_word(desk):
    for query in ("\u0130s:unread", "\u0131n:inbox", "\u017fubject:budget"):
        desk.mail_search(query=query)
        assert desk.error == ""
