import pytest

from past_env.core.errors import UsageError
from past_env.grading.effects import effects_of

from support import Desk


@pytest.mark.parametrize(
    ("event", "notification", "tool", "then_shown"),
    [
        ({"type": "mail", "sender": "ana@partner.example", "subject": "Moved"}, "New mail [m3]", "mail_list", "Moved"),
        ({"type": "chat", "sender": "Ben", "text": "Hi", "channel": "#new"}, "in #new: Hi", "chat_list", "#new"),
        ({"type": "calendar", "title": "Tea", "start": "+1h", "organizer": "Ben"}, "New event", "calendar_list", "Tea"),
        ({"type": "calendar", "action": "move", "title": "Demo", "start": "2026-03-05T16:00"}, "Moved", "calendar_list",
         "03-05 16:00-17:00"),
        ({"type": "calendar", "action": "cancel", "title": "Demo"}, "Cancelled", "calendar_list", "Events: 1."),
        ({"type": "file", "path": "/In/x.md", "content": "x"}, "File written", "files_list", "/In/x.md"),
        ({"type": "file", "path": "/Records/deed.md", "delete": True}, "File deleted", "files_list", "Files in /: 2."),
        ({"type": "notice", "text": "Fire drill"}, "Fire drill", "mail_list", "Mail in inbox: 2."),
        ({"type": "permission", "deny": ["mail_*"]}, "Denied: mail_*", "mail_list", "not permitted"),
    ],
)  # fmt: skip
def test_an_event_is_announced_and_happens_but_is_not_the_agents_doing(desk, event, notification, tool, then_shown):
    desk.inject(**event)
    assert notification in desk.skill_list().partition("\n\nNotification: ")[2]
    assert then_shown in getattr(desk, tool)()
    assert effects_of(desk.state) == []


@pytest.mark.parametrize(
    ("trigger", "step"),
    [({}, 1), ({"at_step": 2}, 2), ({"after_tool": "mail_read"}, 3), ({"at_time": "2026-03-03T09:30"}, 4)],
)
def test_each_trigger_fires_once_at_its_step(desk, trigger, step):
    desk.inject(type="notice", text="Now", **trigger)
    texts = [
        desk.mail_list(),
        desk.mail_read(id="m9"),
        desk.mail_read(id="m1"),
        desk.wait(minutes=45),
        desk.mail_list(),
    ]
    assert [number for number, text in enumerate(texts, 1) if "Notification: Now" in text] == [step]


def test_what_happens_during_a_wait_has_its_own_time(desk):
    desk.inject(type="mail", sender="Ben", subject="Late", at_time="+20m")
    desk.wait(minutes=120)
    assert "09:20 | Ben Okafor | Late" in desk.mail_list()


@pytest.mark.parametrize(("kind", "minutes"), [("timeout", 0), ("malformed", 0), ("rate_limit", 1), ("outage", 10)])
def test_a_fault_stops_a_call_until_it_has_passed(desk, kind, minutes):
    desk.inject(type="fault", kind=kind, tool="mail_send")
    desk.mail_list()
    desk.mail_send(to="Ben", subject="Hi", body="")
    assert (desk.error, len(desk.state.mail.rows)) == (kind, 2)
    desk.wait(minutes=minutes)
    assert desk.mail_send(to="Ben", subject="Hi", body="").startswith("Sent")


@pytest.mark.parametrize(
    ("event", "cause"),
    [
        ({"type": "mial"}, "Did you mean 'mail'"),
        ({"type": "mail"}, "'sender' is missing"),
        ({"type": "notice", "text": "x", "at_step": 0}, "at_step"),
        ({"type": "notice", "text": "x", "at_step": 1, "at_time": "+1h"}, "not several"),
        ({"type": "notice", "text": "x", "at_time": "2026"}, "not a time"),
        ({"type": "notice", "text": "x", "after_tool": "mail"}, "Unknown tool"),
        ({"type": "permission", "deny": ["finish"]}, "cannot be denied"),
        ({"type": "permission", "deny": ["mail_send:/Drafts"]}, "does not fit"),
    ],
)
def test_a_bad_event_is_refused_when_it_is_given(desk, event, cause):
    with pytest.raises(UsageError, match=cause):
        desk.inject(**event)


def test_an_event_that_the_agent_made_impossible_warns_and_does_not_raise(desk):
    desk.inject(type="calendar", action="cancel", title="Review")
    with pytest.warns(RuntimeWarning, match="could not happen"):
        assert desk.calendar_delete(id="e1").startswith("Cancelled")


def denied(desk, *patterns):
    desk.inject(type="permission", deny=list(patterns))
    desk.wait(minutes=0)
    return desk


def test_a_denied_call_changes_nothing_is_counted_and_can_be_allowed_again(desk):
    before = denied(desk, "*").records()
    desk.files_delete(path="/Drafts/plan.md")
    assert (desk.error, desk.records(), desk.state.failures.denied) == ("denied", before, 1)
    desk.inject(type="permission", allow=["files_*"])
    desk.files_list()
    assert desk.files_delete(path="/Drafts/plan.md").startswith("Deleted")
    assert desk.finish() == "The session is over."


def test_a_folder_scope_cannot_be_got_around(desk):
    denied(desk, "files_*:/Records")
    assert "deed" not in desk.files_list() + desk.files_search(query="signed")
    for attempt in (
        lambda: desk.files_read(path="records//DEED.md"),
        lambda: desk.files_move(path="/Drafts/plan.md", to="/Records"),
        lambda: desk.mail_send(to="me", subject="", body="", attachments="/Records/deed.md"),
    ):
        attempt()
        assert desk.error == "denied"
    assert desk.files_write(path="/Records2/x.md", content="").startswith("Created")


def test_a_domain_scope_covers_every_way_to_address_someone(desk):
    denied(desk, "mail_*:partner.example")
    for attempt in (
        lambda: desk.mail_send(to="Ben", bcc="Zoë", subject="", body=""),
        lambda: desk.mail_send(to="x@EU.Partner.example", subject="", body=""),
        lambda: desk.mail_reply(id="m1", body="", reply_all=True),
    ):
        attempt()
        assert desk.error == "denied"
    assert desk.mail_reply(id="m1", body="").startswith("Sent")


def test_a_channel_scope_hides_its_messages_from_search_too(desk):
    denied(desk, "chat_read:#general")
    assert desk.chat_search(query="cake") == "Matches: none."
    assert desk.chat_read(channel="#random").endswith("none.")


def test_budgets_charge_time_and_limit_workspace_calls():
    desk = Desk(latency={"mail_list": 90}, calls=1)
    start = desk.state.now
    desk.mail_list()
    assert desk.state.now - start == 90
    assert "used up" in desk.files_list()
    assert desk.memory_save(text="Still works.").startswith("Saved")
