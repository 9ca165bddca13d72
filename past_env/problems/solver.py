"""Choosing options at the least total cost, exactly, with HiGHS.

Costs and weights are whole numbers. Nothing that these functions return depends on how HiGHS breaks ties, and so on
its version.
"""

from collections.abc import Iterable, Mapping, Sequence
from importlib import import_module
from itertools import accumulate
from math import inf
from typing import NamedTuple

from past_env.core.rng import Stream

_TIE_BREAKS = 100


class Row(NamedTuple):
    """A constraint: the weights of the chosen options, by their places, add up to between `low` and `high`."""

    weights: Mapping[int, int]
    low: float = -inf
    high: float = inf


def exactly_one(options: Iterable[int]) -> Row:
    return Row(dict.fromkeys(options, 1), 1, 1)


def at_most_one(options: Iterable[int]) -> Row:
    return Row(dict.fromkeys(options, 1), high=1)


def only_with(options: Iterable[int], needed: Iterable[int]) -> Row:
    """No more of `options` are chosen than of `needed`."""
    return Row(dict.fromkeys(options, 1) | dict.fromkeys(needed, -1), high=0)


def least_cost(costs: Sequence[int], rows: Sequence[Row]) -> int | None:
    """The cost of the best choice, or None if no choice meets the constraints."""
    chosen = _solve(costs, rows)
    return None if chosen is None else sum(costs[option] for option in chosen)


def best_choice(costs: Sequence[int], rows: Sequence[Row], most: int) -> list[int] | None:
    """The places of the options in one best choice, which is always the same one. No choice needs over `most` options.

    A small fixed amount is added to each cost, too small to change which choices are best. That nearly always leaves
    one. Any that still tie are all found, and the first in order is taken.
    """
    stream = Stream("ties")
    distinct = [cost * (most * _TIE_BREAKS + 1) + stream.between(1, _TIE_BREAKS) for cost in costs]
    if (chosen := _solve(distinct, rows)) is None:
        return None
    as_cheap = Row(dict(enumerate(distinct)), high=sum(distinct[option] for option in chosen) + 0.5)
    tied, others = [], [*rows, as_cheap]
    while chosen is not None and sum(distinct[option] for option in chosen) < as_cheap.high:
        tied.append(chosen)
        others.append(Row(dict.fromkeys(chosen, 1), high=len(chosen) - 1))
        chosen = _solve(distinct, others)
    return min(tied)


def _solve(costs: Sequence[int], rows: Sequence[Row]) -> list[int] | None:
    highspy = import_module("highspy")  # Only these families need it, and it is slow to import.

    if any(not row.weights and not row.low <= 0 <= row.high for row in rows):
        return None
    model = highspy.HighsLp()
    model.num_col_, model.num_row_ = len(costs), len(rows)
    model.col_cost_, model.col_lower_, model.col_upper_ = list(costs), [0] * len(costs), [1] * len(costs)
    model.integrality_ = [highspy.HighsVarType.kInteger] * len(costs)
    model.row_lower_, model.row_upper_ = [row.low for row in rows], [row.high for row in rows]
    matrix = model.a_matrix_
    matrix.format_ = highspy.MatrixFormat.kRowwise
    matrix.start_ = [0, *accumulate(len(row.weights) for row in rows)]
    matrix.index_ = [option for row in rows for option in row.weights]
    matrix.value_ = [weight for row in rows for weight in row.weights.values()]

    highs = highspy.Highs()
    for option, value in {"output_flag": False, "threads": 1, "mip_rel_gap": 0.0}.items():
        highs.setOptionValue(option, value)
    highs.passModel(model)
    if highs.run() == highspy.HighsStatus.kError:  # A user's own HiGHS has fixed another number of threads.
        highs.setOptionValue("threads", 0)
        highs.run()
    status = highs.getModelStatus()
    if status == highspy.HighsModelStatus.kInfeasible:
        return None
    if status != highspy.HighsModelStatus.kOptimal:
        raise RuntimeError(f"HiGHS found no optimum: {highs.modelStatusToString(status)}.")
    return [option for option, value in enumerate(highs.getSolution().col_value) if value > 0.5]
