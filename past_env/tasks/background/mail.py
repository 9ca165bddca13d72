"""Two weeks of mail: colleagues, partners and newsletters, some of it answered."""

from itertools import cycle, repeat
from operator import attrgetter
from typing import Any

from past_env.core.records import Attachment, Mail, Person
from past_env.core.rng import Stream
from past_env.tasks.background.projects import project_facts
from past_env.tasks.cast import Cast
from past_env.tasks.fixtures import Fixtures
from past_env.tasks.times import recent_times
from past_env.tasks.writer import Writer

COUNT = 30
_OTHER_THREADS, _NAMESAKES = 12, 2
_NOTHING_SETTLED: dict[str, Any] = {}

Thread = tuple[tuple[str, ...], dict[str, Any]]
"""Who writes, the subject, and the texts of sender and user by turns. With it, the slots that are settled."""


def mail(stream: Stream, cast: Cast, now: int, size: float, fixtures: Fixtures) -> dict[str, Mail]:
    user, random, pick = cast.world.user, stream.random, stream.pick
    writer, data, projects = Writer(cast, stream), cast.grammar["mail"], project_facts(cast)
    robots, attachments = data["robots"], data["attachments"]
    senders = {
        "colleague": cast.colleagues,
        "official": cast.officials,
        "outsider": cast.outsiders,
        "bystander": cast.bystanders,
    }
    times = recent_times(stream, now, cast.world.zone, max(1, round(COUNT * size)), days=10)
    unread_from = times[len(times) * 5 // 6]
    mails = list(fixtures.mail)
    threads, coming = cycle(_threads(stream, data, projects, fixtures.about, len(times))), iter(times)
    for time in coming:
        (kind, heading, text, *replies), settled = next(threads)
        slots = writer.slots_of_a_message(pick(projects))
        slots.update(settled)
        if kind in robots:
            sender = Person(*robots[kind])
            body = text = text.format_map(slots)
        else:
            sender = slots["speaker"] = settled["lead"] if kind == "lead" else pick(senders[kind])
            text = text.format_map(slots)
            body = writer.letter(sender, text, varied=True)
        subject, thread = heading.format_map(slots), f"t{len(mails)}"
        unread = time >= unread_from and not replies
        folder = "archive" if not unread and random() < 0.2 else "inbox"
        attached = (Attachment(*attachments[heading]),) if heading in attachments else ()
        mails.append(Mail(time, sender, (user,), subject, body, thread, folder, unread, attached))
        author, reader = user, sender
        for reply in replies:
            if not (later := next(coming, None)):
                break
            earlier, text = text, reply.format_map(slots)
            body = writer.reply(author, text, reader, earlier)
            mails.append(
                Mail(later, author, (reader,), f"Re: {subject}", body, thread, "sent" if author is user else folder)
            )
            author, reader = reader, author
    mails.sort(key=attrgetter("time"))
    return {f"m{n}": found if found.thread else found._replace(thread=f"m{n}") for n, found in enumerate(mails, 1)}


def _threads(
    stream: Stream, data: dict[str, Any], projects: list[dict[str, Any]], about: str, count: int
) -> list[Thread]:
    """The threads in the order that they begin. Each project has one, and some share the words of the chore's title."""
    own: list[Thread] = [(("lead", *stream.pick(facts["threads"])), facts) for facts in projects if "threads" in facts]
    if about and "namesakes" in data:
        own += [(("bystander", *thread), {"title": about}) for thread in stream.some(data["namesakes"], _NAMESAKES)]
    drawn = stream.some(data["threads"], min(max(count, COUNT) - len(own), len(data["threads"])))
    others: list[Thread] = list(zip(drawn, repeat(_NOTHING_SETTLED)))
    if not own:
        return others
    early = max(0, min(_OTHER_THREADS, count // 3) - len(own) // 2)  # These are sure to be reached.
    return stream.shuffled(own + others[:early]) + others[early:]
