"""The true rules that fill the messages at difficulty 5. They are about work that is not the user's."""

from collections.abc import Collection, Sequence

from past_env.core.rng import Stream
from past_env.language.handbook import AREAS, ROUTINES
from past_env.language.meanings import Routine, Rule, Statement, Step
from past_env.language.vocabulary import STEPS
from past_env.tasks.cast import Cast

RULES_IN_A_MESSAGE = 24
_ROUTINES_IN_A_MESSAGE = 4
_USUAL_STANCES = ("standing", "aside", "change", "decision", "handoff")


class OtherWork:
    """A rule on each topic for the firm's other projects, teams and releases, and its other routines.

    Their names come from the same lists as the user's, so only the handbook tells which is which.
    """

    def __init__(self, cast: Cast, stream: Stream, own: Collection[str]) -> None:
        firm = cast.grammar["firm"]
        projects = [name for name in firm["projects"] if name not in cast.projects]
        scopes = [f"Project {name}" for name in projects] + [f"the {name} team" for name in firm["teams"]]
        scopes += [f"the {name} {stream.between(2, 8)}.{stream.between(1, 3)} release" for name in projects]
        self._cast = cast
        self._stream = stream
        self._all: dict[str, list[Statement]] = {
            area: [
                Rule(topic, stream.pick(cast.values(topic)), scope)
                for topic in topics
                for scope in scopes
                if topic != "exempt" and scope not in own
            ]
            for area, topics in AREAS.items()
        }
        routines = [f"the {name} routine" for name in firm["routines"]]
        self._all[ROUTINES] = [self._routine(scope) for scope in routines if scope not in own]
        self._untold = {area: stream.shuffled(statements) for area, statements in self._all.items()}

    @property
    def fullest_area(self) -> str:
        return max(self._untold, key=lambda area: len(self._untold[area]) / _in_a_message(area))

    def take(self, area: str, beside: Sequence[Statement] = ()) -> list[Statement]:
        """Enough statements of an area to fill a message that has these already. All are told before any twice."""
        untold, count = self._untold[area], max(1, _in_a_message(area) - len(beside))
        if len(untold) < count:
            untold += self._stream.shuffled([statement for statement in self._all[area] if statement not in untold])
        taken, self._untold[area] = untold[:count], untold[count:]
        return [self._reworded(statement, beside) for statement in taken]

    def sample(self, area: str, beside: Sequence[Statement]) -> list[Statement]:
        """Enough statements of an area to fill a false message that has these already. None counts as told."""
        count = max(1, _in_a_message(area) - len(beside))
        return [self._reworded(statement, beside) for statement in self._stream.some(self._all[area], count)]

    def _reworded(self, statement: Statement, beside: Sequence[Statement]) -> Statement:
        """The statement with a drawn stance. Some copy a rare stance from `beside`, which would otherwise stand out."""
        models = [one for one in beside if isinstance(one, Rule) and one.stance in ("temporary", "narrow")]
        if isinstance(statement, Rule) and models and self._stream.random() < 0.5:
            model = self._stream.pick(models)
            if model.until or statement.scope.endswith(" team"):
                return statement._replace(stance=model.stance, until=model.until)
        return statement._replace(stance=self._stream.pick(_USUAL_STANCES))

    def _routine(self, scope: str) -> Routine:
        kinds = self._stream.some(STEPS, self._stream.between(3, 5))
        return Routine(scope, tuple([Step(kind, self._stream.pick(self._cast.values(STEPS[kind]))) for kind in kinds]))


def _in_a_message(area: str) -> int:
    return _ROUTINES_IN_A_MESSAGE if area == ROUTINES else RULES_IN_A_MESSAGE
