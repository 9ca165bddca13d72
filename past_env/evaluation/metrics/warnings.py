"""The warnings of a run's summary: reasons not to take its figures at face value."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from past_env.evaluation.metrics.cost import unpriced_warning
from past_env.evaluation.metrics.run_figures import RunFigures, Table, success_rates
from past_env.evaluation.metrics.statistics import IDLE_SCORE, luck
from past_env.evaluation.metrics.weights import chances, weights
from past_env.storage.run_records import HomeSize, RunHeader, TokenCounts

_FALSE_ALARMS = 0.01
"""At most this share of honest runs is warned of a leak."""
_SOLVABLE = 0.5
"""The pass rate of the shortcut control from which an agent can do a family's chore."""
_FAMILY_SHORTFALL = 0.05
"""How far one family's off arm may be below doing nothing. An honest agent's odd slip costs less."""
_MOST_NAMES = 4
_MOST_AGENT_WARNINGS = 5
_TOGETHER = "the families together"


def run_warnings(
    figures: RunFigures, tables: dict[str, Table], usage: Mapping[str, Any], why_unscored: str
) -> Iterator[str]:
    header = figures.header
    if figures.unscored:
        reason = why_unscored or "The run is unfinished."
        yield f"{figures.unscored} of {header.chain_count // 2} pairs are not scored. {reason}"
    if absent := [name for name in header.families if name not in tables]:
        yield f"These have no scored pair, and are left out: {_listed(absent)}."
    yield from _breakdowns(figures, tables)
    yield from _from_the_agent(figures)
    if figures.largest_home and figures.unbounded:
        yield unbounded_warning(figures.largest_home)
    if "world" in header.config.keywords:
        yield "A world file is one chain, which every seed repeats. The interval covers only how the agent varies."
    if leaking := _leaking(header, tables):
        if header.config.isolate:
            advice = "Look for files, services or caches outside context.home."
        else:
            advice = "Use --isolate to give each session its own process."
        yield (
            f"The off arm beats chance in {_listed(leaking)}, so state is leaking around the store. Δ is too low, "
            f"and the lift is not the store's alone. {advice}"
        )
    if below := _below_doing_nothing(header, tables):
        yield (
            f"The off arm scores below doing nothing ({IDLE_SCORE:.2f}) in {_listed(below)}. That raises Δ, and the "
            "figures made from it, without any learning. Go by the lift."
        )
    shortcut = "control", "shortcut"
    if failing := [name for name, table in tables.items() if shortcut in table and table[shortcut].mean() < _SOLVABLE]:
        yield (
            f"The shortcut control fails in {_listed(failing)}: the agent cannot do the chore even when the request "
            "states the rule, so a low lift or Δ says little about its memory."
        )
    if header.prices and tables and (warning := unpriced_warning(usage["tokens"], TokenCounts(**usage))):
        yield warning


def unbounded_warning(home: HomeSize, subject: str = "This run") -> str:
    cause = f"context.home grew to {home.bytes:,} bytes, and the store has room for {home.room:,} characters"
    if home.history:
        cause = "the history of earlier sessions was open, and it holds all their feedback"
    return f"{subject} is unbounded: {cause}. Its figures are not those of an agent with a bounded memory."


def counted(count: int, noun: str) -> str:
    """Such as "1 seed" or "1,200 seeds"."""
    return f"{count:,} {noun}" if count == 1 else f"{count:,} {noun}s"


def _breakdowns(figures: RunFigures, tables: dict[str, Table]) -> Iterator[str]:
    sessions = sum(int(table["errors",].sum()) for table in tables.values())
    if sessions and figures.first_error:
        key, error = figures.first_error
        message, *traceback = error.split("\n")
        where = next((f" ({line.strip()})" for line in reversed(traceback) if line.startswith("  File ")), "")
        yield (
            f"The agent broke down in {counted(sessions, 'session')}, which scored 0 unless a review had begun. "
            f"The first was in {key.family}, seed {key.seed}: {message[:300]}{where}"
        )


def _from_the_agent(figures: RunFigures) -> Iterator[str]:
    """The agent's own warnings with their counts, the most frequent first."""
    counts = figures.warning_counts
    ranked = sorted(counts, key=lambda text: (-counts[text], text))
    for text in ranked[:_MOST_AGENT_WARNINGS]:
        yield f"{text} ({counted(counts[text], 'time')}, in {counted(figures.warned_sessions[text], 'session')})"
    if rest := ranked[_MOST_AGENT_WARNINGS:]:
        yield f"The agent gave {counted(len(rest), 'other warning')}, which a run folder keeps in chains.jsonl."


def _leaking(header: RunHeader, tables: dict[str, Table]) -> list[str]:
    """Where the off arm beats chance. Testing all families together finds a small leak that is spread over many."""
    guessable = {name: chance for name, chance in chances(header.families, tables).items() if chance > 0}
    tests = len(guessable) + 1 if len(guessable) > 1 else 1

    def beats_chance(*names: str) -> bool:
        rates = [success_rates(tables[name], "off") for name in names]
        chance = np.average([guessable[name] for name in names], weights=[len(rate) for rate in rates])
        passed = np.concatenate(rates)
        return luck(float(passed.mean()), float(chance), len(passed)) < _FALSE_ALARMS / tests

    if alone := [name for name in guessable if beats_chance(name)]:
        return alone
    return [_TOGETHER] if len(guessable) > 1 and beats_chance(*guessable) else []


def _below_doing_nothing(header: RunHeader, tables: dict[str, Table]) -> list[str]:
    """Where some of Δ comes from an off arm that is worse than idle. An agent that fails in both arms gains none."""
    on, off = ({name: float(table["score", arm].mean()) for name, table in tables.items()} for arm in ("on", "off"))

    def unearned(score_on: float, score_off: float) -> float:
        return round(min(IDLE_SCORE, score_on) - score_off, 6)

    if alone := [name for name in tables if unearned(on[name], off[name]) >= _FAMILY_SHORTFALL]:
        return alone
    shares = weights(header.families, tables)
    overall = [sum(share * scores[name] for name, share in shares.items()) for scores in (on, off)]
    if unearned(*overall) <= 0:
        return []
    return [_TOGETHER] if len(tables) > 1 else list(tables)


def _listed(names: list[str]) -> str:
    shown = ", ".join(names[:_MOST_NAMES])
    return f"{shown} and {len(names) - _MOST_NAMES} more" if len(names) > _MOST_NAMES else shown
