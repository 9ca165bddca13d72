import pytest

from support import Desk


@pytest.mark.parametrize("to", ["/Team", "/Team/", "team/plan.md", "\\Team\\plan.md"])
def test_a_move_takes_a_folder_or_a_path(desk, to):
    desk.files_write(path="/Team/other.md", content="")
    assert desk.files_move(path="/Drafts/plan.md", to=to) == "Moved to /Team/plan.md."
    assert "Files in /Drafts: none" in desk.files_list(folder="/Drafts")


def test_shares_go_with_a_file(desk):
    desk.files_share(path="/Drafts/plan.md", to="Ben", role="Editor")
    desk.files_move(path="/Drafts/plan.md", to="/Done")
    assert "Shared with Ben Okafor <ben@firm.example> as editor" in desk.files_read(path="/Done/plan.md")


@pytest.mark.parametrize(
    ("tool", "arguments", "error"),
    [
        ("files_write", {"path": "/Handbook/leave.md", "content": ""}, "read_only"),
        ("files_delete", {"path": "/Handbook/leave.md"}, "read_only"),
        ("files_write", {"path": "/Drafts", "content": ""}, "conflict"),
        ("files_write", {"path": "/Drafts/plan.md/x", "content": ""}, "conflict"),
        ("files_move", {"path": "/Drafts/plan.md", "to": "/Records/deed.md"}, "conflict"),
        ("files_read", {"path": "../../etc/passwd"}, "invalid_arguments"),
        ("files_read", {"path": "/etc/passwd"}, "not_found"),
    ],
)
def test_a_refused_call_changes_nothing(desk, tool, arguments, error):
    before = desk.records()
    assert getattr(desk, tool)(**arguments).startswith("Error:")
    assert (desk.error, desk.records()) == (error, before)


def test_the_quota_counts_bytes_and_always_lets_a_file_shrink():
    desk = Desk(quota=25)
    assert "quota of 25" in desk.files_write(path="/a.md", content="éééé")
    assert desk.files_write(path="/a.md", content="eeee") == "Created /a.md."
    assert Desk(quota=1).files_write(path="/Drafts/plan.md", content="May.") == "Updated /Drafts/plan.md."


def test_a_long_file_is_paged_with_nothing_lost(desk):
    desk.files_write(path="/long.md", content="\u03b1" * 25_000)
    assert sum(desk.files_read(path="/long.md", page=page).count("\u03b1") for page in (1, 2, 3)) == 25_000


def test_search_finds_what_was_just_written_and_not_what_was_deleted(desk):
    assert "/Drafts/plan.md" in desk.files_search(query="may")
    desk.files_write(path="/Drafts/plan.md", content=" Or Zürich.", append=True)
    assert "/Drafts/plan.md" in desk.files_search(query="may ZÜRICH")
    desk.files_delete(path="/Drafts/plan.md")
    assert desk.files_search(query="may") == "Matches: none."
