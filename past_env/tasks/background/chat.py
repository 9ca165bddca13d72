"""A week of chat: notices, progress, banter and direct messages, some with an answer."""

from itertools import cycle

from past_env.core import clock
from past_env.core.records import Message, Person
from past_env.core.rng import Stream
from past_env.language.vocabulary import BOT, CHANNELS, COMMANDS
from past_env.tasks.cast import NOTICE_BOARDS, Cast
from past_env.tasks.fixtures import Fixtures
from past_env.tasks.times import recent_times

COUNT = 40

# Where it is said, the message, and an answer if there is one. {0} is a project, {1} a weekday, {2} a number.
# Posts in the channels that a rule can name mention no project or team, so they suggest no rule.
_MESSAGES = (
    ("board", "There is cake in the kitchen, first come first served.", "Gone already, I am sorry to report."),
    ("board", "Has anyone seen a grey scarf? I left it on the second floor.", "It is at reception."),
    ("board", "The guest wifi is flaky today. IT is looking at it.", ""),
    ("board", "Visitors are coming on {1}, so please clear the sofas.", ""),
    ("board", "Welcome to our {2} new starters this month!", ""),
    ("board", "The bike shed has a new lock. Your badge opens it.", ""),
    ("board", "Is it just me, or is it freezing in here?", "Not just you. Somebody has been called."),
    ("board", "Flu jabs are on {1}, no appointment needed.", ""),
    ("work", "Closed {2} tickets today, and the queue is looking healthy.", ""),
    ("work", "The nightly export ran late but it did finish.", "Thanks for checking."),
    ("work", "The figures for last month are reconciled.", ""),
    ("work", "Still waiting on {2} signatures. I will chase on {1}.", ""),
    ("work", "The test environment is back up.", "Confirmed, it works for me."),
    ("work", "First draft of the newsletter is out for comments.", ""),
    ("work", "Stock count is done, with {2} items unaccounted for.", "Try the cupboard under the stairs."),
    ("work", "The backup restore drill passed.", ""),
    ("work", "Shipment cleared customs this morning.", ""),
    ("work", "I am picking up the overdue reports from {1}.", ""),
    ("work", "Dashboard is refreshed with this week's data.", ""),
    ("work", "No blockers from my side today.", ""),
    ("random", "Any podcast tips for a long drive?", "I will send you a list."),
    ("random", "Five-a-side on {1}: we are {2} players short.", "Count me in."),
    ("random", "My tomato plant has produced exactly one tomato.", "Frame it."),
    ("random", "The crossword today is brutal.", ""),
    ("random", "Quiz night is on {1}. We need somebody who knows geography.", ""),
    ("direct", "Have you got five minutes later for {0}?", "Sure, grab me after lunch."),
    ("direct", "Running a little late, start without me.", "No problem."),
    ("direct", "Thanks for the help with {0} yesterday.", "Any time."),
    ("direct", "Are you in the office on {1}?", "Yes, all day."),
    ("direct", "I left the {0} printouts on your chair.", ""),
)
_DESKBOT = Person("Deskbot", "deskbot@notices.example")
_HELP = f"I take one command a message and queue it without answering. I know {', '.join(COMMANDS)}."


def chat(stream: Stream, cast: Cast, now: int, size: float, fixtures: Fixtures) -> dict[str, Message]:
    user, random, pick = cast.world.user, stream.random, stream.pick
    places = {"board": NOTICE_BOARDS, "work": CHANNELS, "random": ("#random",)}
    # Whoever the user points to has one message on the boards, so the pointer can mean only that one.
    speakers = cast.colleagues[len(cast.officials + cast.peers) :]
    messages: list[tuple[Message, Message | None]] = [(message, None) for message in fixtures.chat]
    messages.append((Message(now - 14 * clock.DAY, _DESKBOT, BOT, _HELP), None))
    templates = cycle(stream.shuffled(_MESSAGES))
    coming = iter(recent_times(stream, now, cast.world.zone, max(1, round(COUNT * size)), days=5))
    for time in coming:
        where, text, answer = next(templates)
        if "{" in text:
            text = text.format(pick(cast.projects), clock.WEEKDAYS[int(random() * 5)], 2 + int(random() * 8))
        sender = pick(speakers)
        channel = sender.address if where == "direct" else pick(places[where])
        message = Message(time, sender, channel, text)
        messages.append((message, None))
        if answer and next(coming, None):
            answerer = user if where == "direct" else speakers[speakers.index(sender) - 1]
            messages.append((Message(time + clock.MINUTE, answerer, channel, answer), message))
    messages.sort(key=lambda pair: pair[0].time)
    rows: dict[str, Message] = {}
    keys: dict[int, str] = {}
    for number, (message, parent) in enumerate(messages, 1):
        key = keys[id(message)] = f"c{number}"
        threaded = parent is not None and message.channel[0] == "#"
        rows[key] = Message(*message[:4], keys[id(parent)]) if threaded else message
    return rows
