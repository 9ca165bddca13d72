"""False statements that have the form of true ones.

A false twin uses the same app as the true message, and draws its time, length and tone in the same way, so that only
its sender gives it away.
"""

from collections.abc import Iterable, Sequence
from itertools import combinations

from past_env.core.clock import MINUTE
from past_env.core.rng import Stream
from past_env.language.meanings import Edit, Freeze, Routine, Rule, Statement, Step, listed
from past_env.language.vocabulary import CLIENTS, STEPS
from past_env.tasks.cast import Cast

_EXEMPTIONS = tuple([listed(three) for three in combinations(CLIENTS, 3)])
_FREEZE_SHIFTS = tuple([quarters * 15 * MINUTE for quarters in range(-8, 9) if quarters])


class Forger:
    """Changes every value of a statement, and nothing else. No two versions share a value, so a vote tells nothing."""

    def __init__(self, cast: Cast, stream: Stream, taught: Iterable[Statement]) -> None:
        self._cast = cast
        self._stream = stream
        self._taught = {value for statement in taught for value in _values_in(statement)}
        """These are avoided while there are others, so that a false value in a store can be told from a true one."""

    def versions(self, statement: Statement, count: int) -> list[Statement]:
        """So many false versions of a statement."""
        match statement:
            case Rule(topic, value):
                values = _EXEMPTIONS if topic == "exempt" else self._cast.values(topic)
                return [statement._replace(value=other) for other in self._others(values, value, count)]
            case Routine(_, steps):
                rivals = zip(*[self._steps(step, count) for step in steps], strict=True)
                return [statement._replace(steps=other) for other in rivals]
            case Edit(step=Step() as step):
                return [statement._replace(step=other) for other in self._steps(step, count)]
            case Edit(kind=kind):
                return [statement._replace(kind=other) for other in self._others(tuple(STEPS), kind, count)]
        assert isinstance(statement, Freeze)
        return [statement._replace(end=statement.end + shift) for shift in self._stream.some(_FREEZE_SHIFTS, count)]

    def _steps(self, step: Step, count: int) -> list[Step]:
        values = self._cast.values(STEPS.get(step.kind, step.kind))
        return [step._replace(value=other) for other in self._others(values, step.value, count)]

    def _others(self, values: Sequence[str], right: str, count: int) -> list[str]:
        others = [value for value in values if value != right]
        untaught = [value for value in others if value not in self._taught]
        return self._stream.some(untaught if len(untaught) >= count else others, count)


def _values_in(statement: Statement) -> list[str]:
    match statement:
        case Rule(_, value) | Edit(step=Step(_, value)):
            return [value]
        case Routine(_, steps):
            return [step.value for step in steps]
    return []
