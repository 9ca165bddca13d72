"""Channels, direct messages and threads."""

from past_env.apps.contacts import person_named, reachable
from past_env.apps.listing import Page, clip, key_of, paged, paged_text, search
from past_env.core import clock
from past_env.core.errors import ToolError, quoted, suggestion
from past_env.core.records import Message, Person
from past_env.core.rng import number
from past_env.core.state import Transaction
from past_env.core.tool import tool

LONGEST_MESSAGE = 4000

# Colleagues know nothing that a session hides, so asking them is no way around memory.
_ANSWERS = ("Sorry, I don't know offhand.", "No idea, I'm afraid.", "I couldn't tell you, sorry.")
_THANKS = ("Thanks, got it.", "Noted, thank you.", "Seen, thanks!", "Great, thanks for letting me know.")


@tool("read")
def chat_list(transaction: Transaction, page: Page = 1) -> str:
    """List the channels and direct conversations."""
    latest = {message.channel: message for message in transaction.state.chat.rows.values()}

    def line(channel: str) -> str:
        if (last := latest.get(channel)) is None:
            return f"{channel} | no recent messages"
        return f"{channel} | last {clock.stamp(last.time, transaction.zone)} by {last.sender.name}"

    return paged("Conversations", transaction.permitted(_channels(transaction)), line, page, size=30)


@tool("read")
def chat_read(transaction: Transaction, channel: str, page: Page = 1) -> str:
    """Read a conversation, newest first.

    channel: #name, or a person for direct messages
    """
    channel = _conversation(transaction, channel)
    transaction.require(channel)
    rows = transaction.state.chat.rows
    lines = [_line(transaction, key, LONGEST_MESSAGE) for key in reversed(rows) if rows[key].channel == channel]
    if sum(map(len, lines)) > 10_000:
        return paged_text("\n".join(lines), page)
    return paged(f"Messages in {channel}", lines, str, page, size=30)


@tool("read")
def chat_search(transaction: Transaction, query: str, page: Page = 1) -> str:
    """Find messages in every conversation."""
    rows, texts = transaction.state.chat.rows, transaction.state.chat.texts
    if transaction.state.permissions.grants:
        open_to_us = {
            name for name in _channels(transaction) if transaction.may(name) and transaction.may(name, "chat_read")
        }
        texts = {key: text for key, text in texts.items() if rows[key].channel in open_to_us}
    keys, what = search(texts, query)
    return paged(what, keys, lambda key: _line(transaction, key, 500), page)


@tool("write")
def chat_send(transaction: Transaction, to: str, text: str, thread: str = "") -> str:
    """Post in a channel or message a colleague. It cannot be taken back.

    to: #name, or one person's address or full name
    thread: id of the message to answer
    """
    channel = _conversation(transaction, to)
    rows = transaction.state.chat.rows
    transaction.require(channel)
    if not text.strip() or len(text) > LONGEST_MESSAGE:
        raise ToolError("invalid_arguments", f"'text' should have 1 to {LONGEST_MESSAGE} characters.")
    if thread:
        parent = key_of({key: None for key in rows if rows[key].channel == channel}, thread, "c", "chat_read")
        thread = rows[parent].thread or parent
    direct = not channel.startswith("#")
    addressed = _colleague(transaction, channel) if direct else _mentioned(transaction, text)
    key = post(transaction, Message(transaction.state.now, transaction.user, channel, text, thread))
    if addressed and addressed != transaction.user and addressed.address not in transaction.state.world.assisted:
        draw = number(addressed.address, transaction.state.now)
        answers = _ANSWERS if "?" in text else _THANKS
        where = {"thread": thread} if direct else {"channel": channel, "thread": thread or key}
        due = transaction.state.now + (3 + draw % 10) * clock.MINUTE
        transaction.schedule(due, "chat", sender=addressed.address, text=answers[draw % len(answers)], **where)
    return f"Sent [{key}] to {channel}."


def post(transaction: Transaction, message: Message) -> str:
    """Put a message in its conversation, and give its id."""
    key = transaction.state.chat.next_id("c")
    transaction.put("chat", key, message)
    return key


def _channels(transaction: Transaction) -> list[str]:
    return sorted(
        {*transaction.state.world.channels, *(message.channel for message in transaction.state.chat.rows.values())}
    )


def _conversation(transaction: Transaction, text: str) -> str:
    name = "#" + text.strip().lower().removeprefix("#")
    if name in transaction.state.world.channels or name in (known := _channels(transaction)):
        return name
    if text.lstrip().startswith("#"):
        channels = [channel for channel in known if channel.startswith("#")]
        raise ToolError("not_found", f"There is no channel {quoted(text)}. {suggestion(name, channels)}")
    return person_named(transaction.state.world, text).address


def _colleague(transaction: Transaction, address: str) -> Person:
    (person,) = reachable(transaction, [person_named(transaction.state.world, address)])
    if person.domain != transaction.user.domain:
        raise ToolError("not_found", f"{person.name} is external and has no chat. Use mail_send.")
    return person


def _mentioned(transaction: Transaction, text: str) -> Person | None:
    if "@" not in text:
        return None
    colleagues = [
        person for person in transaction.state.world.people.values() if person.domain == transaction.user.domain
    ]
    by_name = (person for person in colleagues if f"@{person.name}" in text)
    by_first_name = (person for person in colleagues if f"@{person.first_name}" in text)
    return next(by_name, None) or next(by_first_name, None)


def _line(transaction: Transaction, key: str, limit: int) -> str:
    time, sender, channel, text, thread = transaction.state.chat.rows[key]
    where = f"{channel}, reply to {thread}" if thread else channel
    return f"[{key}] {clock.stamp(time, transaction.zone)} | {where} | {sender.name}: {clip(text, limit)}"
