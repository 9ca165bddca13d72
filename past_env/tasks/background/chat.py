"""A week of chat: notices, progress, banter and direct messages, some with an answer."""

from itertools import cycle
from operator import attrgetter

from past_env.core import clock
from past_env.core.records import Message, Person
from past_env.core.rng import Stream
from past_env.core.table import numbered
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
    user, pick = cast.world.user, stream.pick
    writer, templates, projects = Writer(cast, stream), cast.grammar["chat"]["messages"], project_facts(cast)
    places = {"board": NOTICE_BOARDS, "work": cast.values("channel"), "random": ("#random",)}
    # Whoever the user points to has one message on the boards, so the pointer can mean only that one.
    speakers = cast.bystanders
    messages = [*fixtures.chat, Message(now - 14 * clock.DAY, _DESKBOT, BOT, _HELP)]
    threads: list[tuple[Message, Message]] = []
    drawn = cycle(stream.some(templates, min(len(templates), round(_FEWEST_TEMPLATES * max(1, size)))))
    coming = iter(recent_times(stream, now, cast.world.zone, max(1, round(COUNT * size)), days=5))
    for time in coming:
        template = next(drawn)
        where, text = template[0], template[1]
        if "{" in text:
            text = text.format_map(writer.slots_of_a_message(pick(projects)))
        sender = pick(speakers)
        channel = sender.address if where == "direct" else pick(places[where])
        messages.append(message := Message(time, sender, channel, text))
        if len(template) > 2 and next(coming, None):
            answerer = user if where == "direct" else speakers[speakers.index(sender) - 1]
            messages.append(answer := Message(time + clock.MINUTE, answerer, channel, template[2]))
            if where != "direct":
                threads.append((message, answer))
    messages.sort(key=attrgetter("time"))
    rows = numbered("c", messages)
    keys = dict(zip(map(id, messages), rows, strict=True))
    for message, answer in threads:
        rows[keys[id(answer)]] = Message(*answer[:4], keys[id(message)])
    return rows
