"""`Writer`, which draws the text that holds no rule: small talk, letters and the layout of documents."""

from collections.abc import Mapping, Sequence
from functools import cache
from itertools import chain, repeat
from typing import NamedTuple
from zlib import crc32

from past_env.core import clock
from past_env.core.records import Person
from past_env.core.rng import Stream
from past_env.language.grammar import load_grammar
from past_env.language.templates import Voice
from past_env.tasks.cast import Cast


class Manner(NamedTuple):
    """How one person writes."""

    letters: tuple[str, ...]
    """Each greeting with each sign-off and the signature, around a `{text}`."""
    reply: str
    casual: bool
    talk: tuple[str, ...]
    """Everybody's small talk, and then that about this person's own interests."""


@cache
def _manners(folder: str) -> tuple[Manner, ...]:
    return tuple(
        Manner(
            tuple(
                f"{greeting}\n\n{{text}}\n\n{sign_off}{manner['signature']}"
                for greeting in manner["greetings"]
                for sign_off in manner["sign_offs"]
            ),
            manner["reply"],
            manner.get("casual", False),
            load_grammar(folder)["talk"]["spoken"] + manner.get("interests", ()),
        )
        for manner in load_grammar(folder)["people"]["manner"]
    )


class Slots(dict[str, object]):
    """The values for a line's slots. One that was not given is drawn when it is first asked for, and then kept.

    Such a slot is `weekday`, `number`, `colleague`, a topic such as `room`, or a list in words.toml. None of these
    draws knows a rule, so chatter names the right room no more often than any other.
    """

    __slots__ = ("writer",)
    writer: "Writer"

    def __missing__(self, name: str) -> object:
        cast, stream, grammar = self.writer.cast, self.writer.stream, self.writer.grammar
        value: object
        if name == "weekday":
            value = clock.WEEKDAYS[stream.between(0, 4)]
        elif name == "number":
            value = stream.between(2, 9)
        elif name == "colleague":  # Nobody whom a rule can name, and neither the writer nor the reader.
            value = stream.pick([p for p in cast.officials + cast.peers if p != self.get("speaker")]).first_name
        else:
            value = stream.pick(grammar.topic_values.get(name) or grammar["words"][name])
        self[name] = value
        return value


class Writer:
    """Draws text from the grammar of a cast's edition, in the manner of whoever writes it."""

    def __init__(self, cast: Cast, stream: Stream) -> None:
        self.cast = cast
        self.stream = stream
        self.grammar = cast.grammar
        self._manners = _manners(cast.edition.grammar)
        self._reader = cast.world.user.first_name

    def manner(self, person: Person) -> Manner:
        """It goes by the address, so a person writes alike in every session."""
        return self._manners[crc32(person.address.encode()) % len(self._manners)]

    def voice(self, unseen: bool, speaker: Person | None = None) -> Voice:
        """The voice for one passage by this person, or by the user."""
        speaker = speaker or self.cast.world.user
        return Voice(self.stream, unseen, self.grammar.folder, self.manner(speaker).casual, speaker.name, set())

    def slots(self, given: Mapping[str, object]) -> Slots:
        slots = Slots(given)
        slots.writer = self
        return slots

    def slots_of_a_message(self, given: Mapping[str, object]) -> Slots:
        """Slots whose `weekday` and `number` are drawn at once, whether or not the message uses them."""
        random = self.stream.random
        slots = Slots(given, weekday=clock.WEEKDAYS[int(random() * 5)], number=2 + int(random() * 8))
        slots.writer = self
        return slots

    def write(self, lines: Sequence[str], speaker: Person | None = None, **given: object) -> str:
        """One of these lines, filled in. Where there is only one, nothing is drawn for it."""
        speaker = speaker or self.cast.world.user
        line = lines[0] if len(lines) == 1 else self.stream.pick(lines)
        given["speaker"] = speaker
        return self.grammar.expand(line, self.stream.random, self.manner(speaker).casual).format_map(self.slots(given))

    def small_talk(self, count: int, speaker: Person | None = None, formal: bool = False) -> list[str]:
        """So many different sentences. A `formal` one is fit for a memo."""
        speaker = speaker or self.cast.world.user
        manner = self.manner(speaker)
        lines = self.stream.some(self.grammar["talk"].get("written", manner.talk) if formal else manner.talk, count)
        expanded = [self.grammar.expand(line, self.stream.random, manner.casual) for line in lines]
        return [line.format_map(self.slots({"speaker": speaker})) if "{" in line else line for line in expanded]

    def message(self, business: str, talk: Sequence[str], app: str) -> str:
        """The text of a mail, a memo, some chat or what the user says: its business, and small talk around that."""
        lines = self.grammar["talk"]
        if app == "file":
            return f"{business}\n\n{self.stream.pick(lines['headings'])}{' '.join(talk)}"
        opening = self.stream.between(0, 1) if app in ("mail", "chat") else 0  # The user comes to the point first.
        leads = chain([self.stream.pick(lines["asides"])], self.stream.shuffled(lines["further"]), repeat(""))
        after = " ".join([self._led_in(lead, sentence) for sentence, lead in zip(talk[opening:], leads, strict=False)])
        return ("\n\n" if app == "mail" else "\n").join(filter(None, (*talk[:opening], business, after)))

    def _led_in(self, lead: str, sentence: str) -> str:
        first_word = sentence.partition(" ")[0].removesuffix("'s")
        names = [person.first_name for person in self.cast.officials + self.cast.peers]
        keeps_capital = not lead or first_word in names or first_word.partition("'")[0] == "I"
        return lead + (sentence if keeps_capital else sentence[0].lower() + sentence[1:])

    def letter(self, sender: Person, text: str, varied: bool = False) -> str:
        """The body of a mail to the user. It has the sender's usual greeting and sign-off, unless it is `varied`."""
        letters = self.manner(sender).letters
        letter = self.stream.pick(letters) if varied else letters[-1]
        name, _, team, role = sender
        return letter.format(to=self._reader, text=text, first=name.partition(" ")[0], name=name, role=role, team=team)

    def reply(self, sender: Person, text: str, earlier_sender: Person, earlier_text: str) -> str:
        """The body of a reply, which may quote what it answers."""
        quoted = earlier_text.replace("\n\n", "\n").replace("\n", "\n> ")
        return self.manner(sender).reply.format(
            text=text, first=sender.first_name, other=earlier_sender.name, quoted=quoted
        )
