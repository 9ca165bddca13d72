"""A week of chat: notices, progress, banter and direct messages, some with an answer."""

from itertools import cycle

from past_env.core import clock
from past_env.core.records import Message, Person
from past_env.core.rng import Stream
from past_env.language.vocabulary import BOT, COMMANDS, NOTICE_BOARDS
from past_env.tasks.background.projects import project_facts
from past_env.tasks.cast import Cast
from past_env.tasks.fixtures import Fixtures
from past_env.tasks.times import recent_times
from past_env.tasks.writer import Writer

COUNT = 40
_FEWEST_TEMPLATES = 30

_DESKBOT = Person("Deskbot", "deskbot@notices.example")
_HELP = f"I take one command a message and queue it without answering. I know {', '.join(COMMANDS)}."


def chat(stream: Stream, cast: Cast, now: int, size: float, fixtures: Fixtures) -> dict[str, Message]:
    """Posts in the channels that a rule can name mention no project or team, so they suggest no rule."""
    user, random, pick = cast.world.user, stream.random, stream.pick
    writer, templates, projects = Writer(cast, stream), cast.grammar["chat"]["messages"], project_facts(cast)
    places = {"board": NOTICE_BOARDS, "work": cast.values("channel"), "random": ("#random",)}
    # Whoever the user points to has one message on the boards, so the pointer can mean only that one.
    speakers = cast.bystanders
    messages: list[tuple[Message, Message | None]] = [(message, None) for message in fixtures.chat]
    messages.append((Message(now - 14 * clock.DAY, _DESKBOT, BOT, _HELP), None))
    drawn = cycle(stream.some(templates, min(len(templates), round(_FEWEST_TEMPLATES * max(1, size)))))
    coming = iter(recent_times(stream, now, cast.world.zone, max(1, round(COUNT * size)), days=5))
    for time in coming:
        where, text, *answers = next(drawn)
        if "{" in text:
            slots = writer.slots(pick(projects))
            slots["weekday"] = clock.WEEKDAYS[int(random() * 5)]
            slots["number"] = 2 + int(random() * 8)
            text = text.format_map(slots)
        sender = pick(speakers)
        channel = sender.address if where == "direct" else pick(places[where])
        message = Message(time, sender, channel, text)
        messages.append((message, None))
        if answers and next(coming, None):
            answerer = user if where == "direct" else speakers[speakers.index(sender) - 1]
            messages.append((Message(time + clock.MINUTE, answerer, channel, answers[0]), message))
    messages.sort(key=lambda pair: pair[0].time)
    rows: dict[str, Message] = {}
    keys: dict[int, str] = {}
    for number, (message, parent) in enumerate(messages, 1):
        key = keys[id(message)] = f"c{number}"
        threaded = parent is not None and message.channel[0] == "#"
        rows[key] = Message(*message[:4], keys[id(parent)]) if threaded else message
    return rows
