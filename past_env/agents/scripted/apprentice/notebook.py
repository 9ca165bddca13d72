"""Past cases and the latest hypothesis, packed into the notes and skills of the store."""

import re
from base64 import b85decode, b85encode
from collections.abc import Iterable, Sequence
from math import prod
from typing import NamedTuple

from past_env.agents.scripted.base import Play, call_with_retry
from past_env.core.rng import digest
from past_env.engine.calls import call
from past_env.language import tool_output
from past_env.language.apprentice.attributes import Row
from past_env.language.apprentice.briefing import Briefing

MOST_CASES = 720
"""No more are kept however large the store is, so that a session's search takes no longer late in a long chain."""
_SKILL = "past cases {}"
_PIECE = re.compile(r"\d{3} \S+")
_LABEL = len("000 ")


class PastCase(NamedTuple):
    rows: tuple[Row, ...]
    answer: int
    wanted: bool
    """Whether the user wanted this answer, or rejected it."""


class Week(NamedTuple):
    """The cases of one session."""

    cases: tuple[PastCase, ...]
    agreed: int | None = None
    """How many of the answers were right, if that is all that the user said."""


class Notebook:
    """One text, cut into numbered pieces: a checksum, the hypothesis, and then the weeks from the newest on."""

    def __init__(self, briefing: Briefing) -> None:
        self.weeks: list[Week] = []
        self.hypothesis: list[int] = []
        """Whatever numbers below 256 the learner wants to start its next search from."""
        self.missed = 100
        """The percentage of last week's answers that the user did not agree with."""
        self._briefing = briefing
        self._notes: dict[str, str] = {}
        self._sizes = [len(attribute.values) for attribute in briefing.job.attributes[: briefing.attributes]]
        self._offers = len(briefing.answers) if briefing.job.offer else 1
        self._radices = [2, len(briefing.answers), *self._sizes * self._offers]
        self._width = -(-(prod(self._radices) - 1).bit_length() // 8)

    def read(self) -> Play[None]:
        """Load what the store holds. Anything in it that this notebook did not write is passed over."""
        limits, texts = self._briefing.limits, []
        page, more = 1, limits.notes > 0
        while more:
            listed = yield from call_with_retry(call("memory_search", page=page))
            self._notes |= {key: text for key, text in tool_output.notes(listed).items() if _PIECE.fullmatch(text)}
            page, more = page + 1, tool_output.has_more(listed)
        for place in range(limits.skills):
            skill = yield from call_with_retry(call("skill_read", name=_SKILL.format(place)))
            if skill.startswith("Error"):
                break
            texts += skill.split("\n")[1:2]
        self._unpack("".join(text[_LABEL:] for text in sorted([*texts, *self._notes.values()])))

    def write(self) -> Play[None]:
        """Save the hypothesis, and as many of the newest cases as fit."""
        limits = self._briefing.limits
        skills = [limits.skill_chars - _LABEL] * min(limits.skills, 100) if limits.skill_chars > _LABEL else []
        notes = [limits.note_chars - _LABEL] * min(limits.notes, 900) if limits.note_chars > _LABEL else []
        text = self._packed(sum(skills) + sum(notes))
        old_notes = sorted(self._notes, key=self._notes.__getitem__)
        for place, room in enumerate(skills + notes):
            if not text:
                break
            piece, text = f"{place:03} {text[:room]}", text[room:]
            if place < len(skills):
                yield from call_with_retry(call("skill_write", name=_SKILL.format(place), content=piece))
            elif old_notes:
                yield from call_with_retry(call("memory_update", id=old_notes.pop(0), text=piece))
            else:
                yield from call_with_retry(call("memory_save", text=piece))

    def _packed(self, room: int) -> str:
        """The full stop ends the text, since pieces of an earlier and longer one may follow it."""
        parts = [b85encode(bytes([self.missed, *self.hypothesis])).decode()]
        room -= len(f"{self._checksum('')},{parts[0]}.")
        left = MOST_CASES
        for week in self.weeks:
            heading = "" if week.agreed is None else str(week.agreed)
            fitting = min(left, (room - len(f",{heading}:")) // 5 * 4 // self._width)
            if fitting <= 0 or (week.agreed is not None and fitting < len(week.cases)):
                break
            parts.append(f"{heading}:{b85encode(b''.join(map(self._case_bytes, week.cases[:fitting]))).decode()}")
            room -= 1 + len(parts[-1])
            left -= len(week.cases)
        body = ",".join(parts)
        return f"{self._checksum(body)},{body}." if room >= 0 else ""

    def _checksum(self, body: str) -> str:
        """It fits only an undamaged text about cases of this kind."""
        return digest(self._briefing.job.family, self._radices, body)[:6]

    def _unpack(self, text: str) -> None:
        checksum, _, body = text.partition(".")[0].partition(",")
        if checksum != self._checksum(body):
            return
        numbers, *weeks = body.split(",")
        self.missed, *self.hypothesis = b85decode(numbers)
        for week in weeks:
            heading, packed = week.split(":")
            raw = b85decode(packed)
            cases = [self._case(raw[at : at + self._width]) for at in range(0, len(raw), self._width)]
            self.weeks.append(Week(tuple(cases), int(heading) if heading else None))

    def _case_bytes(self, case: PastCase) -> bytes:
        digits = [int(case.wanted), case.answer, *(value for row in case.rows for value in row)]
        return _number(digits, self._radices).to_bytes(self._width)

    def _case(self, raw: bytes) -> PastCase:
        wanted, answer, *values = _digits(int.from_bytes(raw), self._radices)
        length = len(self._sizes)
        rows = [tuple(values[at : at + length]) for at in range(0, len(values), length)]
        return PastCase(tuple(rows), answer, bool(wanted))


def _number(digits: Sequence[int], radices: Sequence[int]) -> int:
    number = 0
    for digit, radix in zip(digits[::-1], radices[::-1], strict=True):
        number = number * radix + digit
    return number


def _digits(number: int, radices: Iterable[int]) -> list[int]:
    digits = []
    for radix in radices:
        number, digit = divmod(number, radix)
        digits.append(digit)
    return digits
