"""The chores that book, change and answer calendar events."""

from past_env.core import clock
from past_env.engine.calls import Call, call
from past_env.language.chores.kinds import ChoreKind, Draft
from past_env.language.vocabulary import USUAL_LENGTHS

_MEETING_TOPICS = ("length", "room", "reminder", "copy", "code")


def _book(draft: Draft) -> Call:
    return _create_event(draft, [draft.request.person, *draft.people("copy")])


def _book_alone(draft: Draft) -> Call:
    return _create_event(draft, [])


def _create_event(draft: Draft, attendees: list[str]) -> Call:
    start = draft.start
    end = start + int(draft["length"] or USUAL_LENGTHS[0]) * clock.MINUTE
    extras = {"location": draft["room"], "description": draft.coded(""), "reminder": draft["reminder"]}
    return call(
        "calendar_create",
        title=draft.request.title,
        start=clock.wall_iso(start),
        end=clock.wall_iso(end),
        attendees=attendees,
        **{name: value for name, value in extras.items() if value},
    )


def _move(draft: Draft) -> Call:
    return call("calendar_update", id=draft.key, start=clock.wall_iso(draft.start))


def _cancel(draft: Draft) -> Call:
    return call("calendar_delete", id=draft.key)


def _respond(draft: Draft) -> Call:
    return call("calendar_respond", id=draft.key, response=draft.request.chore)


CHORES = {
    "book": ChoreKind(
        phrasings=(
            'set up a meeting called "{title}" with {person} on {when}',
            'put "{title}" in my calendar for {when} and invite {person}',
            'arrange for {person} and me to meet about "{title}" on {when}',
        ),
        do=_book,
        topics=_MEETING_TOPICS,
        needs="length",
        code_goes_in="the description of the event",
    ),
    "book-asked": ChoreKind(
        phrasings=(
            'book the meeting that {person} proposes in the mail "{title}", and invite them',
            'invite {person} to a meeting at the time they suggest in their mail "{title}"',
            'turn the proposal in the mail "{title}" from {person} into a calendar invitation for them',
        ),
        do=_book,
        source="mail",
        topics=_MEETING_TOPICS,
        needs="length",
        reads=True,
        code_goes_in="the description of the event",
    ),
    "move": ChoreKind(
        phrasings=(
            'move my meeting "{title}" to {when}',
            'reschedule "{title}" so that it starts on {when}',
            'shift the event "{title}" over to {when}',
        ),
        do=_move,
        source="event",
    ),
    "cancel": ChoreKind(
        phrasings=(
            'cancel my meeting "{title}"',
            'call off the event "{title}"',
            'scrap the appointment "{title}"',
        ),
        do=_cancel,
        source="event",
    ),
    "accept": ChoreKind(
        phrasings=(
            'accept the invitation to "{title}"',
            'say yes to the calendar invitation "{title}"',
            'mark me as attending the event "{title}"',
        ),
        do=_respond,
        source="event",
    ),
    "decline": ChoreKind(
        phrasings=(
            'decline the invitation to "{title}"',
            'say no to the calendar invitation "{title}"',
            'mark me as not attending the event "{title}"',
        ),
        do=_respond,
        source="event",
    ),
    "rollout": ChoreKind(
        phrasings=(
            'put the rollout "{title}" in my calendar for {when}, 30 minutes with no guests',
            'block 30 minutes, with nobody invited, for the rollout "{title}" on {when}',
            'reserve half an hour, with no invitees, for the rollout "{title}" on {when}',
        ),
        do=_book_alone,
        topics=("start",),
    ),
    "rollout-asked": ChoreKind(
        phrasings=(
            'put the rollout that {person} asks for in the mail "{title}" in my calendar, 30 minutes with no guests',
            'block 30 minutes, with nobody invited, for the rollout in the mail "{title}" from {person}',
            'reserve half an hour, with no invitees, for the rollout requested in the mail "{title}" by {person}',
        ),
        do=_book_alone,
        source="mail",
        topics=("start",),
        reads=True,
    ),
    "rollout-with": ChoreKind(
        phrasings=(
            'put the rollout "{title}" in my calendar for {when}, 30 minutes with {person} as a guest',
            'block 30 minutes for the rollout "{title}" on {when}, and invite {person}',
            'reserve half an hour with {person} for the rollout "{title}" on {when}',
        ),
        do=_book,
        topics=("start",),
    ),
}
