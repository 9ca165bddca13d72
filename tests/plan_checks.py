"""A second check of the constraints and costs of `schedule` and `itinerary`, which shares no logic with the grader.

It reads the workspace as a person would, with `datetime` and `zoneinfo`, and walks through it minute by minute or
service by service. From the session it takes only what was asked for, and what is hidden. Its numbers are those that
the opening states.
"""

import re
from datetime import UTC, datetime, time, timedelta
from itertools import combinations, product
from zoneinfo import ZoneInfo

DATE = r"\w{3} (\d{4}-\d\d-\d\d)"


def minutes(count):
    return timedelta(minutes=count)


class WeekCheck:
    """The events that the agent has made in `state`, against the workspace as it is there."""

    def __init__(self, session, state):
        self.session, self.user, self.zone = session, state.world.user, ZoneInfo(state.world.zone)
        self.monday = (datetime(1970, 1, 1) + timedelta(session.monday)).date()
        made = {change.key for change in state.journal if change.app == "calendar" and change.before is None}
        events = {key: event for key, event in state.calendar.rows.items() if not event.cancelled}
        self.made = [event for key, event in events.items() if key in made and event.attendees]
        self.others = [event for key, event in events.items() if key not in made and not event.repeat]
        self.rooms, self.room_taken = {}, set()
        for line in state.files.rows["/Office/Room bookings.md"].content.splitlines():
            if heading := re.match(r"## (\w+), at (.*), (\d) seats", line):
                room = heading[1]
                self.rooms[room] = heading[2], int(heading[3])
            elif taken := re.match(rf"- taken {DATE} (\S+)-(\S+)", line):
                start, end = (
                    datetime.fromisoformat(f"{taken[1]} {hour}").replace(tzinfo=self.zone)
                    for hour in taken.groups()[1:]
                )
                self.room_taken |= {
                    (room, minute) for minute in range(int(start.timestamp()), int(end.timestamp()), 60)
                }
        hours = state.files.rows.get("/Office/Working hours.md")
        self.remote = dict(re.findall(r"^- (.*): (\S+),", hours.content, re.MULTILINE)) if hours else {}

    def local(self, instant, name=None):
        return datetime.fromtimestamp(instant, UTC).astimezone(
            ZoneInfo(self.remote[name]) if name in self.remote else self.zone
        )

    def titled(self, title):
        return [event for event in self.made if title.lower() in event.title.lower()]

    def room_of(self, event):
        named = [room for room in self.rooms if room.lower() in event.location.lower()]
        return named[0] if len(named) == 1 else None

    def suits(self, need, event):
        """Whether the event is right by itself, among what was in the workspace already."""
        start, room = self.local(event.start), self.room_of(event)
        names = [guest.name for guest in event.attendees]
        if (
            not room
            or event.repeat
            or event.end - event.start != 60 * need.minutes
            or sorted(names) != sorted(need.people)
        ):
            return False
        site, seats = self.rooms[room]
        if (start.minute % 30, start.second) != (0, 0) or (need.site and need.site != site):
            return False
        if not need.first_day <= (start.date() - self.monday).days <= need.last_day:
            return False
        if len({*names} - {*self.remote}) >= seats:
            return False
        for minute in range(event.start, event.end, 60):
            if (room, minute) in self.room_taken:
                return False
        for name, instant in product([None, *names], (event.start, event.end - 60)):
            if not time(9) <= self.local(instant, name).time() < time(17):
                return False
        for other in self.others:
            there = {other.organizer, *other.attendees}
            gap = max(other.start - event.end, event.start - other.end)
            if gap < 0 and there & {self.user, *event.attendees}:
                return False
            if gap < 3600 and self.user in there and other.location not in ("", site):
                return False
        return True

    def agree(self, one, other):
        """Whether two events can both be, by time and by order."""
        travel = 0 if self.rooms[self.room_of(one)][0] == self.rooms[self.room_of(other)][0] else 3600
        for first, second in self.session.week.order:
            for early, late in ((one, other), (other, one)):
                if (
                    first.lower() in early.title.lower()
                    and second.lower() in late.title.lower()
                    and early.end > late.start
                ):
                    return False
        return max(one.start - other.end, other.start - one.end) >= travel

    def valid(self):
        needs = self.session.week.needs
        if len(self.made) != len(needs) or any(len(self.titled(need.title)) != 1 for need in needs):
            return False
        alone = all(self.suits(need, *self.titled(need.title)) for need in needs)
        return alone and all(self.agree(*pair) for pair in combinations(self.made, 2))

    def declines(self, event):
        moments = [self.local(minute) for minute in range(event.start, event.end, 1800)]
        return sum(
            any(at.weekday() in habit.days and habit.start <= 60 * at.hour + at.minute < habit.end for at in moments)
            for habit in self.session.habits
            if habit.who in [guest.name for guest in event.attendees]
        )

    def points(self, need, event, first=None):
        if first is None:
            return need.priority * self.local(event.start).isoweekday() + 10 * self.declines(event)
        (before,) = first.titled(need.title)
        moved = (before.start, self.room_of(before)) != (event.start, self.room_of(event))
        return 5 * moved + 10 * self.declines(event)

    def cost(self, first=None):
        """The points of a valid plan, or of a repair of the plan in the check `first`."""
        return sum(self.points(need, *self.titled(need.title), first) for need in self.session.week.needs)

    def optimum(self, first=None):
        """By branch and bound over every time and room. The agent's valid plan gives the titles and guests."""
        opens = int(datetime.combine(self.monday, time(9), self.zone).timestamp())
        starts = [opens + 86400 * day + 1800 * step for day in range(5) for step in range(16)]
        options = []
        for need in self.session.week.needs:
            (event,) = self.titled(need.title)
            moved = [event._replace(start=s, end=s + 60 * need.minutes, location=r) for s in starts for r in self.rooms]
            options.append(sorted((self.points(need, one, first), one) for one in moved if self.suits(need, one)))
        options.sort(key=len)

        def best(placed, spent, bound):
            if len(placed) == len(options):
                return spent
            rest = sum(own[0][0] for own in options[len(placed) + 1 :])
            for points, event in options[len(placed)]:
                if spent + points + rest < bound and all(self.agree(event, other) for other in placed):
                    bound = min(bound, best([*placed, event], spent + points, bound))
            return bound

        return best([], 0, self.cost(first) + 1)


class TripCheck:
    """Offers by their codes, against the opening's limits and the workspace in `state`."""

    def __init__(self, session, state):
        zone = ZoneInfo(state.world.zone)
        self.rates, self.dislikes = dict(session.rates), dict(session.network.dislikes)
        self.home, self.budget = session.network.home, int(re.search(r"€(\d+)", session.request)[1])
        self.leaves, self.returns = sorted(
            map(datetime.fromisoformat, re.findall(r"\d{4}-\d\d-\d\d \d\d:\d\d", session.request))
        )
        self.services, self.hotels, self.meetings = {}, {}, []
        for event in state.calendar.rows.values():
            start, end = (datetime.fromtimestamp(at, zone).replace(tzinfo=None) for at in (event.start, event.end))
            if self.leaves < start < self.returns and event.organizer != state.world.user:
                self.meetings.append((event.location, start, end))
        lines = "\n".join(file.content for path, file in state.files.rows.items() if path.startswith("/Travel offers/"))
        for code, *cells, price in (line.split(" | ") for line in lines.splitlines() if re.match(r"[SH]\d", line)):
            name, kind = cells[0].split(", ")
            offer = {"code": code, "name": name, "price": int(price[1:])}
            if code[0] == "H":
                self.hotels[code] = offer | {"town": kind, "nights": re.findall(DATE, cells[1]), "has": cells[2]}
                continue
            origin, day, leaves, to, arrives = re.fullmatch(rf"(.*) {DATE} (\S+) -> (.*) (\S+)", cells[1]).groups()
            leaves, arrives = (datetime.fromisoformat(f"{day} {hour}") for hour in (leaves, arrives))
            self.services[code] = offer | {"mode": kind, "from": origin, "to": to, "leaves": leaves, "arrives": arrives}

    def rides(self, codes):
        return sorted((self.services[code] for code in {*codes} & {*self.services}), key=lambda ride: ride["leaves"])

    def completes(self, rides, codes, place, since):
        """Whether taking exactly these services, from a place and time, makes every later meeting and night."""
        stays, ready = [], since
        for ride in rides:
            if ride["from"] != place or ride["leaves"] < ready:
                return False
            stays.append((place, since, ride["leaves"]))
            place, since, ready = ride["to"], ride["arrives"], ride["arrives"] + minutes(15)
        if place != self.home or since > self.returns:
            return False
        for town, start, end in self.meetings:
            if start > stays[0][1] and not any(
                at == town and came <= start - minutes(30) and left >= end + minutes(30) for at, came, left in stays
            ):
                return False
        beds = {
            (self.hotels[code]["town"], night)
            for code in {*codes} & {*self.hotels}
            for night in self.hotels[code]["nights"]
        }
        return all(
            at == self.home or (at, str(came.date() + timedelta(day))) in beds
            for at, came, left in stays
            for day in range((left.date() - came.date()).days)
        )

    def valid(self, codes):
        spent = sum((self.services | self.hotels)[code]["price"] for code in {*codes})
        return (
            bool(self.rides(codes))
            and spent <= self.budget
            and self.completes(self.rides(codes), codes, self.home, self.leaves)
        )

    def next_stop(self, now):
        ahead = [(town, start - minutes(30)) for town, start, _ in self.meetings if start > now]
        return ahead[0] if ahead else (self.home, self.returns)

    def valid_repair(self, codes, failed):
        """Whether some of the booked services, or the car and some of them, complete the trip after this one failed."""
        place, now = self.services[failed]["from"], self.services[failed]["leaves"] + minutes(1)
        later = [ride for ride in self.rides(codes) if ride["leaves"] >= now]
        if "CAR" in codes:
            later.insert(0, {"from": place, "to": self.next_stop(now)[0], "leaves": now, "arrives": now})
        subsets = (rides for count in range(1, len(later) + 1) for rides in combinations(later, count))
        return any(self.completes(rides, codes, place, now) for rides in subsets)

    def worth(self, code):
        if code == "CAR":
            return 900
        if hotel := self.hotels.get(code):
            return hotel["price"] + len(hotel["nights"]) * sum(
                x for flaw, x in self.dislikes.items() if flaw in hotel["has"]
            )
        ride = self.services[code]
        disliked = {
            "coach": ride["mode"] == "coach",
            "early": ride["leaves"].hour < 7,
            "late": ride["arrives"].time() > time(21),
        }
        return ride["price"] + sum(x for trait, x in self.dislikes.items() if disliked.get(trait))

    def has_fallback(self, failed):
        town, deadline = self.next_stop(failed["leaves"])
        ready = {failed["from"]: failed["leaves"] + minutes(1)}
        for ride in self.rides(self.services):
            if ride["leaves"].date() == failed["leaves"].date() and ride["leaves"] >= ready.get(
                ride["from"], datetime.max
            ):
                if ride["to"] == town and ride["arrives"] <= deadline:
                    return True
                ready[ride["to"]] = min(ready.get(ride["to"], datetime.max), ride["arrives"] + minutes(15))
        return False

    def cost(self, codes):
        risk, arrived = 0, datetime.min
        for ride in self.rides(codes):
            percent = self.rates[ride["name"]] + (
                self.rates[ride["from"]] if ride["leaves"] - arrived < minutes(45) else 0
            )
            risk += percent / 100 * (400 if self.has_fallback(ride) else 900)
            arrived = ride["arrives"]
        return round(risk) + sum(map(self.worth, {*codes}))

    def journeys(self, rides=()):
        """Every series of services from home and back in which each leaves from where the last one arrived."""
        place, since = (rides[-1]["to"], rides[-1]["arrives"]) if rides else (self.home, self.leaves)
        if rides and place == self.home:
            yield rides
        for ride in self.services.values():
            if ride["from"] == place and ride["leaves"] >= since:
                yield from self.journeys((*rides, ride))

    def optimum(self):
        """By trying every journey with every set of hotels that is no larger than the number of nights."""
        nights, costs = len(self.meetings) + 1, []
        stays = [codes for count in range(nights + 1) for codes in combinations(self.hotels, count)]
        for rides in self.journeys():
            if self.completes(rides, self.hotels, self.home, self.leaves):
                tickets = [ride["code"] for ride in rides]
                fitting = [hotels for hotels in stays if self.valid([*tickets, *hotels])]
                costs += [self.cost([*tickets, *min(fitting, key=self.cost)])] if fitting else []
        return min(costs)
