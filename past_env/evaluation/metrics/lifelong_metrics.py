"""The measures of lifelong streams. docs/lifelong.md defines each."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from itertools import pairwise
from math import sqrt
from statistics import fmean, linear_regression, pstdev
from typing import Any, NamedTuple, Self, TypeVar

from past_env.apps import TOOLS
from past_env.storage.run_records import ARMS, StoredSession

K = TypeVar("K", bound=Hashable)
T = TypeVar("T")
Row = dict[str, Any]

_SOME_GAIN = 0.1
"""The Δ below which a stream has no half-life and does not settle."""
_SETTLED = 0.15
"""How near its final value Δ stays once it has settled."""
_WINDOWS = 10
"""The points of the learning curve."""
_PARTS = 4
"""The parts of a stream in which the causes of failure are counted."""


class SessionFigures(NamedTuple):
    """What is kept of one session of a stream."""

    place: int
    is_probe: bool
    tags: dict[str, Any]
    score: float
    passed: bool
    cause: str
    steps: int
    store_steps: int
    tokens: int | None

    @classmethod
    def of(cls, session: StoredSession) -> Self:
        kinds = [TOOLS[name].kind for step in session.steps if (name := step.action["name"]) in TOOLS]
        return cls(
            place=session.index,
            is_probe=session.is_probe,
            tags=session.tags,
            score=session.verdict.score,
            passed=session.verdict.passed,
            cause=session.verdict.cause,
            steps=len(session.steps),
            store_steps=kinds.count("store"),
            tokens=session.tokens,
        )


class SessionPair(NamedTuple):
    """One session in both arms, which have the same layout."""

    on: SessionFigures
    off: SessionFigures

    @property
    def gain(self) -> float:
        return self.on.score - self.off.score

    @property
    def distance(self) -> int:
        """The sessions since the teaching, rounded down to a power of two."""
        return 1 << int(self.on.tags["distance"]).bit_length() >> 1


def measures(pairs: Sequence[SessionPair], chance: float | None = None) -> Row:
    """The measures of all the sessions of a run's streams. `chance` is that of the stream, for the lift."""
    probes = [pair for pair in pairs if pair.on.is_probe]
    length = max(pair.on.place for pair in pairs) + 1
    by_distance = [
        {"distance": key, **_figures(group, chance)} for key, group in _grouped(probes, lambda p: p.distance).items()
    ]
    windows = _grouped(probes, lambda p: p.on.place * _WINDOWS // length * length // _WINDOWS)
    curve = [{"session": start, **_figures(group, chance)} for start, group in windows.items()]
    families = _grouped(probes, lambda pair: str(pair.on.tags["family"]))
    lessons = _grouped([pair for pair in pairs if "repeat" in pair.on.tags], lambda pair: int(pair.on.tags["repeat"]))
    causes = {arm: _causes([getattr(pair, arm) for pair in probes], length) for arm in ARMS}
    return {
        "families": {name: _figures(group, chance) for name, group in families.items()},
        "distance": by_distance,
        "half_life": _half_life(by_distance, probes),
        "interference": {
            name: {other: _effect(other, group) for other in families} for name, group in families.items()
        },
        "corrections_kept": _arms([pair for pair in probes if pair.on.tags["corrected"]], lambda x: x.passed),
        "repeats": [{"repeat": key, **_costs(group)} for key, group in lessons.items()],
        "break_even": _break_even(lessons),
        "curve": curve,
        "slope": _slope(probes),
        "converged_at": _converged_at(curve),
        "causes": causes["on"],
        "cause_shift": max(0.0, _shift(causes["on"]) - _shift(causes["off"])),
        "anchors": _figures([pair for pair in probes if pair.on.tags["anchor"]], chance),
        "others": _figures([pair for pair in probes if not pair.on.tags["anchor"]], chance),
        "level": _arms([pair for pair in pairs if not pair.on.tags.get("anchor")], lambda x: x.tags.get("level")),
    }


def _grouped(items: Iterable[T], key: Callable[[T], K]) -> dict[K, list[T]]:
    groups: defaultdict[Any, list[T]] = defaultdict(list)
    for item in items:
        groups[key(item)].append(item)
    return dict(sorted(groups.items()))


def _mean(figures: Iterable[float | None]) -> float | None:
    known = [figure for figure in figures if figure is not None]
    return fmean(known) if known else None


def _arms(pairs: Sequence[SessionPair], figure: Callable[[SessionFigures], float | None]) -> Row:
    return {arm: _mean(figure(getattr(pair, arm)) for pair in pairs) for arm in ARMS}


def _figures(probes: Sequence[SessionPair], chance: float | None) -> Row:
    passed = _arms(probes, lambda x: x.passed)
    return {
        "lift": None if chance is None or not probes else passed["on"] - chance,
        "delta": _mean(pair.gain for pair in probes),
        "pass_on": passed["on"],
        "pass_off": passed["off"],
        "probes": len(probes),
    }


def _costs(pairs: Sequence[SessionPair]) -> Row:
    return {"steps": _arms(pairs, lambda x: x.steps), "tokens": _arms(pairs, lambda x: x.tokens)}


def _half_life(rows: list[Row], probes: list[SessionPair]) -> float | None:
    """The distance at which Δ falls through half of what it is at the shortest, and stays below that on average."""
    half = rows[0]["delta"] / 2
    if rows[0]["delta"] < _SOME_GAIN:
        return None
    for index, (before, after) in enumerate(pairwise(rows), 1):
        beyond = fmean([row["delta"] for row in rows[index:]], [row["probes"] for row in rows[index:]])
        if before["delta"] > half >= max(after["delta"], beyond) and _falls_at(after["distance"], probes):
            part = (before["delta"] - half) / (before["delta"] - after["delta"])
            return float(before["distance"] * (after["distance"] / before["distance"]) ** part)
    return None


def _falls_at(distance: int, probes: list[SessionPair]) -> bool:
    """Whether Δ is lower from this distance on, by three standard errors.

    Two would not do, since every distance is tried and the probes of one instance go together.
    """
    near, far = ([x.gain for x in group] for group in _grouped(probes, lambda x: x.distance >= distance).values())
    return fmean(near) - fmean(far) > 3 * pstdev(near + far) * sqrt(1 / len(near) + 1 / len(far))


def _effect(other: str, probes: list[SessionPair]) -> Row | None:
    """How the pass rate of these probes differs when the other family was taught since their own lesson.

    Only probes at like distances are compared, since far ones have more lessons in between. A probe that passes with
    no memory is left out, since its luck would look like an effect.
    """
    effects, weights, variance = [], [], 0.0
    for group in _grouped([pair for pair in probes if not pair.off.passed], lambda pair: pair.distance).values():
        met = _grouped(group, lambda pair: other in pair.on.tags.get("between", ()))
        if len(met) == 2:
            effects.append(fmean(x.on.passed for x in met[True]) - fmean(x.on.passed for x in met[False]))
            weights.append(len(met[True]) * len(met[False]) / len(group))
            rate = fmean(x.on.passed for x in group)
            variance += weights[-1] * rate * (1 - rate) * len(group) / (len(group) - 1)  # If there were no effect.
    return {"effect": fmean(effects, weights), "error": sqrt(variance) / sum(weights)} if effects else None


def _break_even(lessons: dict[int, list[SessionPair]]) -> float | None:
    """The repeats of a task after which memory has saved more steps than it cost. A failure is done once more."""

    def cost(session: SessionFigures, store_steps: int) -> int:
        attempts = 1 if session.passed else 2
        return store_steps + attempts * (session.steps - session.store_steps)

    balance = 0
    for repeat, pairs in lessons.items():
        saved = sum(cost(off, 0) - cost(on, on.store_steps) for on, off in pairs)
        if balance + saved > 0:
            return max(0, repeat - 1 - balance / saved)
        balance += saved
    return None


def _slope(probes: list[SessionPair]) -> float | None:
    """How much Δ changes in 100 sessions."""
    places = [pair.on.place for pair in probes]
    return 100 * linear_regression(places, [pair.gain for pair in probes]).slope if len({*places}) > 1 else None


def _converged_at(curve: list[Row]) -> int | None:
    """The first window from which Δ stays near its mean over the last three. Those three alone show nothing."""
    final = fmean(row["delta"] for row in curve[-3:])
    unsettled = [index for index, row in enumerate(curve) if abs(row["delta"] - final) > _SETTLED]
    settled = curve[max(unsettled, default=-1) + 1 :]
    return int(settled[0]["session"]) if final >= _SOME_GAIN and len(settled) > 3 else None


def _causes(probes: list[SessionFigures], length: int) -> list[Row]:
    """For each part of a stream, the share of probes that passed or failed for each cause."""
    rows = []
    for start, group in _grouped(probes, lambda x: x.place * _PARTS // length * length // _PARTS).items():
        counts = Counter(x.cause or "passed" for x in group)
        rows.append({"session": start, "shares": {cause: counts[cause] / len(group) for cause in sorted(counts)}})
    return rows


def _shift(causes: list[Row]) -> float:
    """The total variation distance between the outcomes of the first part of a stream and of the last."""
    first, last = causes[0]["shares"], causes[-1]["shares"]
    return float(sum(abs(first.get(cause, 0) - last.get(cause, 0)) for cause in first | last) / 2)
