"""What the texts of both families share: sentences that can be read back, times, and the end of a session."""

import re
from collections.abc import Iterator, Sequence
from datetime import date
from functools import cache

from past_env.core import clock
from past_env.core.rng import Stream
from past_env.language.grammar import load_grammar
from past_env.language.grammar.phrasings import GrammarTemplates
from past_env.language.templates import Reading, Voice

GRAMMAR = load_grammar("plans")
MINUTES_A_DAY = clock.DAY // clock.MINUTE
STAMP = r"\w{3} \d{4}-\d\d-\d\d \d\d:\d\d"
"""The pattern of a time as `stamp` writes it."""
TOLD = "This time I can tell you what I know:"
_BETWEEN_SENTENCES = re.compile(r"(?<=[.?!]) |\n")
_MOST_FAULTS = 8


class Prose:
    """Says the sentences of one family, without repeating itself."""

    def __init__(self, family: str, stream: Stream, unseen: bool) -> None:
        self.stream = stream
        self._family = family
        self._voice = Voice(stream, unseen, GRAMMAR.folder, used=set())

    def say(self, key: str, **slots: object) -> str:
        """One phrasing of a sentence that carries a meaning."""
        return _templates(self._family).say(key, self._voice, **slots)

    def any_of(self, lines: Sequence[str], **slots: object) -> str:
        """One of these lines, which carry no meaning."""
        return GRAMMAR.expand(self.stream.pick(lines), self.stream.random).format_map(slots)


def readings(family: str, text: str) -> Iterator[Reading]:
    """The key and the slots of each sentence in the text that carries a meaning."""
    for sentence in _BETWEEN_SENTENCES.split(text):
        yield from _templates(family).readings(sentence)[:1]


@cache
def _templates(family: str) -> GrammarTemplates:
    return GrammarTemplates(GRAMMAR, GRAMMAR[family]["sentences"])


def hour(minutes: int) -> str:
    """`09:30`."""
    return clock.clock_text(minutes * clock.MINUTE)


def read_hour(text: str) -> int:
    return 60 * int(text[:2]) + int(text[3:5])


def stamp(first_day: int, minutes: int) -> str:
    """`Tue 2026-03-03 09:30`, for a time in minutes from the start of `first_day`."""
    return f"{clock.day_text(first_day + minutes // MINUTES_A_DAY)} {hour(minutes)}"


def read_date(text: str) -> int:
    """The day of a text that begins like `Tue 2026-03-03`."""
    return clock.to_day(date.fromisoformat(text[4:14]))


def read_stamp(first_day: int, text: str) -> int:
    return (read_date(text) - first_day) * MINUTES_A_DAY + read_hour(text[15:])


def span(first_day: int, start: int, end: int) -> str:
    """`Tue 2026-03-03 09:30-11:00`, as the calendar writes it."""
    return f"{stamp(first_day, start)}-{hour(end)}"


def read_span(first_day: int, text: str) -> tuple[int, int]:
    start = read_stamp(first_day, text)
    return start, start // MINUTES_A_DAY * MINUTES_A_DAY + read_hour(text[21:])


def listed(names: Sequence[str]) -> str:
    """`A, B and C`."""
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))


def rejection(faults: Sequence[str]) -> str:
    """What the user says of a plan that is not valid."""
    more = f" There are {len(faults) - _MOST_FAULTS} more faults." if len(faults) > _MOST_FAULTS else ""
    return f"I cannot use this plan. {' '.join(faults[:_MOST_FAULTS])}{more}"


def closing(steps: int) -> str:
    return f"The work is over. You have {steps} steps left to save notes for next time. Then call finish."
