"""Effects in the detail that a `Pattern` can ask about.

Beyond what `effects_of` gives, each cancelled day of a series is an effect of its own, a changed event tells what was
altered, a new reminder shows where the goal grades it, and the user counts among those whom a message reaches.
"""

from collections.abc import Iterator

from past_env.core import clock
from past_env.core.records import Meeting, Person
from past_env.core.state import Change, State
from past_env.grading.effects import SENT, Effect, TimedChange, calendar_effects, effects_of, net_changes
from past_env.grading.goal import Goal
from past_env.grading.text import words

_CALENDAR = ("meeting", "meeting_update", "meeting_delete", "response")


def detailed_effects(goal: Goal, state: State) -> list[Effect]:
    """The session's effects, oldest first."""
    return sorted([*_outside_calendar(state), *_in_calendar(goal, state)], key=lambda effect: effect.times[-1])


def as_forbidden(effects: list[Effect]) -> list[Effect]:
    """The effects as `forbid` sees them: a day that leaves its series for an event of its own is changed, not lost."""
    days = [effect for effect in effects if _drops_days(effect)]
    seen = []
    for effect in effects:
        fields = effect.fields
        title = fields["text"].partition("\n")[0] if effect.kind == "meeting" and not fields["repeat"] else None
        if title and (alike := [day for day in days if title == day.fields["title"]]):
            day = min(alike, key=lambda one: abs(one.times[0] + 0.5 - effect.times[0]))
            days.remove(day)
            moved = {"title": title, "day": day.fields["dropped"]}
            seen.append(effect._replace(kind="meeting_update", fields=fields | moved))
        if not _drops_days(effect):
            seen.append(effect)
    return seen + days


def _drops_days(effect: Effect) -> bool:
    return effect.kind == "meeting_update" and bool(effect.fields.get("dropped"))


def _outside_calendar(state: State) -> Iterator[Effect]:
    user = state.world.user.address
    for effect in effects_of(state._replace(world=state.world._replace(user=Person("", "")))):
        if effect.kind not in _CALENDAR:
            yield effect._replace(fields=effect.fields | {"user": user}) if effect.kind in SENT else effect


def _in_calendar(goal: Goal, state: State) -> Iterator[Effect]:
    days = dict(_cancelled_days(state))
    yield from days.values()
    # Those changes are set aside, and not removed, so that the others keep their times.
    rest = [change._replace(app="own") if time in days else change for time, change in enumerate(state.journal)]
    net = net_changes(tuple(rest))["calendar"]
    cancelled = [item for item in net if item.change.before and item.change.after.cancelled]
    for item in net:
        time, change = item
        if change.after.cancelled:
            continue
        if not change.before and (replaced := _replaced_by(item, cancelled, goal, state)):
            cancelled.remove(replaced)
            change = change._replace(before=replaced.change.before)
        found = _effects_on_event(time, change, state)
        yield from found
        if change.before and all(effect.kind == "response" for effect in found):
            yield from _new_reminder(time, change, goal, state)
    for time, change in cancelled:
        yield from _effects_on_event(time, change, state)


def _replaced_by(new: TimedChange, cancelled: list[TimedChange], goal: Goal, state: State) -> TimedChange | None:
    """The cancelled event that a new one takes the place of, if any. One with the same title comes first."""
    alike = sorted(cancelled, key=lambda old: old.change.before.title != new.change.after.title)
    return next((old for old in alike if _is_edit(old, new, goal, state)), None)


def _is_edit(old: TimedChange, new: TimedChange, goal: Goal, state: State) -> bool:
    """Whether cancelling one event and booking another is a route to changing it, or is two things."""
    joined = list(calendar_effects([old, new], state.world.user))
    if len(joined) != 1:
        return not joined
    (edit,) = _effects_on_event(new.time, new.change._replace(before=old.change.before), state)
    (cancelling,) = _effects_on_event(*old, state)
    for patterns in (goal.patterns, goal.allow):
        if any(pattern.fits(cancelling) for pattern in patterns):
            return False
        if any(pattern.fits(edit) for pattern in patterns):
            return True
    return bool(old.change.before.title == new.change.after.title)


def _new_reminder(time: int, change: Change, goal: Goal, state: State) -> Iterator[Effect]:
    """Only the user sees a reminder, so a new one is an effect only where that event's reminder is graded."""
    if change.before.reminder == change.after.reminder:
        return
    (whole,) = _effects_on_event(time, change._replace(before=None), state)
    effect = Effect("meeting_update", whole.fields | {"title": change.before.title}, times=(time,))
    graded = [p._replace(fields={"event": p.fields.get("event")}) for p in goal.patterns if "reminder" in p.fields]
    graded += [pattern for pattern in goal.forbid if "reminder" in pattern.fields]
    if any(pattern.touches(effect) for pattern in graded):
        yield effect


def _effects_on_event(time: int, change: Change, state: State) -> list[Effect]:
    """What became of one event, with up to two more fields.

    `day` is the day on which a single event stood. `altered` names what a change did not keep. For a new event,
    `unlike` gives the title of each series that the agent changed, and what the event alters of it.
    """
    old, new, user = change.before, change.after, state.world.user
    more: dict[str, object] = {}
    if old and not old.repeat:
        more["day"] = (clock.day_of(old.start, state.world.zone),)
    if old and not new.cancelled:
        more["altered"] = _altered(old, new, user)
    elif not old:
        series = [one.before for one in state.journal if one.app == "calendar" and one.before and one.before.repeat]
        more["unlike"] = [(one.title, _altered(one._replace(repeat=None), new, user)) for one in series]
    found = calendar_effects([TimedChange(time, change)], user)
    return [effect._replace(fields=effect.fields | more, times=(time,)) for _, effect in found]


def _altered(old: Meeting, new: Meeting, user: Person) -> set[str]:
    """Which fields differ, of those that a change has to keep unless its pattern names them."""
    differs = {
        "attendees": {one.address for one in (*old.attendees, user)} != {one.address for one in (*new.attendees, user)},
        "location": words(old.location) != words(new.location),
        "repeat": (old.repeat and old.repeat.every) != (new.repeat and new.repeat.every),
    }
    return {name for name in differs if differs[name]}


def _cancelled_days(state: State) -> Iterator[tuple[int, Effect]]:
    """Each day that was taken out of a series which was there before the session, and still is."""
    changes = [(time, change) for time, change in enumerate(state.journal) if change.app == "calendar"]
    new_or_cancelled = {change.key for _, change in changes if not change.before or change.after.cancelled}
    first: dict[str, Meeting] = {}
    for time, change in changes:
        if change.key in new_or_cancelled:
            continue
        title = first.setdefault(change.key, change.before).title
        for effect in _effects_on_event(time, change, state):
            for day in effect.fields.get("dropped", ()):
                zone = change.before.repeat.zone
                start = clock.to_instant(day * clock.DAY + clock.to_wall(change.before.start, zone) % clock.DAY, zone)
                own = {"title": title, "start": start, "dropped": (clock.day_of(start, state.world.zone),)}
                yield time, effect._replace(fields=effect.fields | own)
