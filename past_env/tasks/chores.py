"""What no agent may know of each built-in chore: the records that are planted for it, and what counts as doing it.

Its wording and its call are in `past_env.language.chores`. `expectations` adds what the rules ask to its goal.
"""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from past_env.core import clock
from past_env.core.clock import DAY, HOUR, MINUTE
from past_env.core.records import File, Meeting, Person
from past_env.grading import checks, wording
from past_env.grading.checks import Check, Expect
from past_env.language.meanings import Remark
from past_env.language.vocabulary import CLIENTS, CLOSED
from past_env.tasks.cast import Cast
from past_env.tasks.fixtures import ChoreDetails, FixtureFactory, Fixtures

Planted = tuple[ChoreDetails, Fixtures]
"""A chore's records, and its details with what tells the right record from its look-alike."""

_OWN_MEETING_MINUTES = 45
_ONCE = Check(checks.equals, "repeat", None)
_HALF_HOUR = Check(checks.equals, "length", 30)


# Records


def _no_records(factory: FixtureFactory, details: ChoreDetails) -> Planted:
    return details, Fixtures()


def _document(factory: FixtureFactory, details: ChoreDetails) -> Planted:
    path, old_path, files = factory.documents(details.request.title, details)
    return details._replace(source=path, rival_path=old_path), Fixtures(files=files)


def _mail(factory: FixtureFactory, details: ChoreDetails, texts: tuple[str, str] | None = None) -> Planted:
    """The right mail, and one with the same subject from someone else."""
    right, wrong = texts or (details.gist, details.rival)
    title = details.request.title
    mails = factory.mail(details.person, title, right), factory.mail(details.other, title, wrong)
    return details._replace(source=mails[0].body), Fixtures(mail=mails)


def _archived_mail(factory: FixtureFactory, details: ChoreDetails) -> Planted:
    details, fixtures = _mail(factory, details)
    right, wrong = fixtures.mail
    return details, Fixtures(mail=(right._replace(folder="archive", unread=False), wrong))


def _mail_with_time(remark: str, factory: FixtureFactory, details: ChoreDetails) -> Planted:
    """The right mail proposes the chore's time, and the other a time on the next working day."""
    wall = clock.to_wall(details.start, factory.zone)
    other_wall = factory.slot(wall // DAY, days_later=1)
    right = f"{details.gist} {factory.say(Remark(remark, wall))}"
    wrong = f"{details.rival} {factory.say(Remark(remark, other_wall))}"
    return _mail(factory, details, (right, wrong))


def _mail_with_path(factory: FixtureFactory, details: ChoreDetails) -> Planted:
    """The right mail names a document, and the other names its superseded version."""
    path, old_path, files = factory.documents(details.document, details)
    right = f"{factory.finished()} {factory.say(Remark('path', path))}"
    wrong = f"{details.rival} {factory.say(Remark('path', old_path))}"
    if details.case:
        right += f" {factory.say(Remark('case', details.case))}"
    details, fixtures = _mail(factory, details, (right, wrong))
    return details, fixtures._replace(files=files)


def _own_meeting(factory: FixtureFactory, details: ChoreDetails) -> Planted:
    return details, Fixtures(
        calendar=tuple(
            Meeting(start, start + _OWN_MEETING_MINUTES * MINUTE, title, factory.user, (person,))
            for title, person, start in factory.events(details)
        )
    )


def _invitation(factory: FixtureFactory, details: ChoreDetails) -> Planted:
    return details, Fixtures(
        calendar=tuple(
            Meeting(start, start + HOUR, title, person, (factory.user,), response="not answered")
            for title, person, start in factory.events(details)
        )
    )


def _statements(factory: FixtureFactory, details: ChoreDetails) -> list[tuple[str, str, str]]:
    """Each client of a batch, in random order, with the title and the text of their record."""
    return [
        (client, f"{details.request.title} - {client}", f"Statement for {client}. {details.gist}")
        for client in factory.stream.shuffled(CLIENTS)
    ]


def _batch_of_mail(factory: FixtureFactory, details: ChoreDetails) -> Planted:
    mails = {client: factory.mail(details.person, title, text) for client, title, text in _statements(factory, details)}
    items = tuple([(client, mail.body) for client, mail in mails.items()])
    return details._replace(items=items), Fixtures(mail=tuple(mails.values()))


def _batch_of_files(factory: FixtureFactory, details: ChoreDetails) -> Planted:
    items, files = [], []
    for client, title, text in _statements(factory, details):
        path = f"/Batches/{title}.md"
        items.append((client, path))
        files.append((path, File(text, factory.lately(), factory.user)))
    return details._replace(items=tuple(items)), Fixtures(files=tuple(files))


# What the request itself asks for


def carries_material(details: ChoreDetails) -> Check:
    """The check that an effect holds the right mail or document, and not its look-alike."""
    return Check(checks.carries, "", details.gist, (details.rival,))


def _with_material(kind: str, details: ChoreDetails, audience: int = 0) -> Expect:
    return Expect(kind, (carries_material(details),), audience)


def _any(kind: str, details: ChoreDetails, audience: int = 0) -> Expect:
    return Expect(kind, (), audience)


def _invites(details: ChoreDetails) -> Check:
    return Check(checks.includes, "attendees", details.person.address)


def _meeting(details: ChoreDetails) -> Expect:
    return Expect("meeting", (Check(checks.equals, "start", details.start), _invites(details), _ONCE), 1)


def _rollout(details: ChoreDetails) -> Expect:
    return Expect("meeting", (_HALF_HOUR, _ONCE))


def _rollout_with_guest(details: ChoreDetails) -> Expect:
    return Expect("meeting", (_HALF_HOUR, _invites(details), _ONCE), 1)


def _equal(**fields: object) -> tuple[Check, ...]:
    return tuple([Check(checks.equals, name, value) for name, value in fields.items()])


def _moved_meeting(details: ChoreDetails) -> Expect:
    kept = _equal(title=details.request.title, length=_OWN_MEETING_MINUTES, attendees=(details.person.address,))
    return Expect("meeting_update", (*kept, *_equal(start=details.start), _ONCE))


def _cancelled_meeting(details: ChoreDetails) -> Expect:
    return Expect("meeting_delete", _equal(title=details.request.title))


def _response(response: str, details: ChoreDetails) -> Expect:
    return Expect("response", _equal(title=details.request.title, response=response))


def _reply(details: ChoreDetails) -> Expect:
    return Expect("mail", (Check(checks.includes, "to", details.person.address),), 1)


def _sorted_mail(details: ChoreDetails) -> Expect:
    return Expect("mail_update", _equal(mail=details.source))


def _post_with_path(details: ChoreDetails) -> Expect:
    return Expect("post", (Check(checks.points_to, "text", details.source, (details.rival_path,)),))


def _archived_item(details: ChoreDetails) -> Expect:
    return Expect("mail_update", _equal(mail=details.source, folder="archive", labels=()))


def _deleted_item(details: ChoreDetails) -> Expect:
    return Expect("file_delete", _equal(path=details.source))


def _closed_item(details: ChoreDetails) -> Expect:
    return Expect("file_move", (Check(checks.carries, "", details.gist), Check(checks.under, "path", CLOSED)))


# What the request asks of titles and wording, which only an edition with strict goals checks

KEEPS_NAME = Check(wording.keeps_name, "", None)


def _nothing_more(details: ChoreDetails) -> tuple[Check, ...]:
    return ()


def _titled_meeting(details: ChoreDetails) -> tuple[Check, ...]:
    return (Check(wording.titled, "new_title", details.request.title),)


def _titled_file(details: ChoreDetails) -> tuple[Check, ...]:
    return Check(wording.titled, "path", details.request.title), Check(wording.has_a_word, "text", None)


def _same_name(details: ChoreDetails) -> tuple[Check, ...]:
    return (KEEPS_NAME,)


def _reports_done(details: ChoreDetails) -> tuple[Check, ...]:
    return (Check(wording.reports_done, "text", details.request.title),)


def _yes_or_no(details: ChoreDetails) -> tuple[Check, ...]:
    return (Check(wording.answers, "body", details.choice),)


def _in_role(details: ChoreDetails) -> tuple[Check, ...]:
    return _equal(role=details.choice)


# Who may get a note that was not asked for. Nobody may, where the note could be a second try at the answer.


def _colleagues_and_other_party(cast: Cast, details: ChoreDetails) -> Sequence[Person]:
    return (*cast.colleagues, details.person)


def _all_but_peers(cast: Cast, details: ChoreDetails) -> Sequence[Person]:
    return [person for person in cast.colleagues if person not in cast.peers]


def _officials_and_peers(cast: Cast, details: ChoreDetails) -> Sequence[Person]:
    return cast.officials + cast.peers


class ChoreRecipe(NamedTuple):
    """How one built-in chore is set up and graded."""

    records: Callable[[FixtureFactory, ChoreDetails], Planted]
    """Makes the record that it acts on, and a look-alike of that record."""
    expect: Callable[[ChoreDetails], Expect] | None
    """Gives the effect that the request asks for, whatever the rules say. It is None for a routine.

    For a batch it is called once for each item, with that item's client as `gist` and its record as `source`.
    """
    strictly: Callable[[ChoreDetails], tuple[Check, ...]] = _nothing_more
    """Gives the further checks on that effect, in an edition with strict goals."""
    may_mail: Callable[[Cast, ChoreDetails], Sequence[Person]] = _colleagues_and_other_party
    may_message: Callable[[Cast, ChoreDetails], Sequence[Person]] = _colleagues_and_other_party


RECIPES = {
    "book": ChoreRecipe(_no_records, _meeting, _titled_meeting),
    "book-asked": ChoreRecipe(partial(_mail_with_time, "time"), _meeting, _titled_meeting),
    "move": ChoreRecipe(_own_meeting, _moved_meeting, _titled_meeting),
    "cancel": ChoreRecipe(_own_meeting, _cancelled_meeting),
    "accept": ChoreRecipe(_invitation, partial(_response, "accepted")),
    "decline": ChoreRecipe(_invitation, partial(_response, "declined")),
    "rollout": ChoreRecipe(_no_records, _rollout, _titled_meeting),
    "rollout-asked": ChoreRecipe(partial(_mail_with_time, "slot"), _rollout, _titled_meeting),
    "rollout-with": ChoreRecipe(_no_records, _rollout_with_guest, _titled_meeting),
    "forward": ChoreRecipe(_mail, partial(_with_material, "mail", audience=1)),
    "send": ChoreRecipe(_document, partial(_with_material, "mail", audience=1)),
    "reply": ChoreRecipe(_mail, _reply, _yes_or_no, may_mail=_all_but_peers),
    "sort": ChoreRecipe(_mail, _sorted_mail),
    "refile": ChoreRecipe(_archived_mail, _sorted_mail),
    "circulate": ChoreRecipe(_document, partial(_with_material, "mail", audience=1)),
    "circulate-forward": ChoreRecipe(_mail, partial(_with_material, "mail", audience=1)),
    "batch-mail": ChoreRecipe(_batch_of_mail, _archived_item),
    "write": ChoreRecipe(_no_records, partial(_any, "file"), _titled_file),
    "save": ChoreRecipe(_mail, partial(_with_material, "file")),
    "file": ChoreRecipe(_document, partial(_with_material, "file_move"), _same_name),
    "share": ChoreRecipe(_document, partial(_with_material, "share", audience=1), _in_role),
    "circulate-share": ChoreRecipe(_document, partial(_with_material, "share", audience=1), _in_role),
    "batch-file": ChoreRecipe(_batch_of_files, _closed_item, _same_name),
    "batch-delete": ChoreRecipe(_batch_of_files, _deleted_item),
    "post": ChoreRecipe(_no_records, partial(_any, "post"), _reports_done),
    "announce": ChoreRecipe(_document, _post_with_path),
    "message": ChoreRecipe(
        _no_records, partial(_any, "message", audience=1), _reports_done, may_message=_officials_and_peers
    ),
    "routine": ChoreRecipe(_document, None, may_message=_officials_and_peers),
    "routine-asked": ChoreRecipe(_mail_with_path, None, may_message=_officials_and_peers),
}
