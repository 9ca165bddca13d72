"""How families are averaged: equally within a capability, and capabilities equally."""

from collections.abc import Iterable, Mapping

from past_env.evaluation.metrics.statistics import Estimate, Samples, Stratum, estimate
from past_env.storage.run_records import FamilyFacts

Weights = dict[str, float]
"""Each family's share of an average."""


def by_capability(facts: Mapping[str, FamilyFacts], families: Iterable[str]) -> dict[str, list[str]]:
    groups: dict[str, list[str]] = {}
    for name in families:
        groups.setdefault(facts[name].capability, []).append(name)
    return groups


def weights(facts: Mapping[str, FamilyFacts], families: Iterable[str]) -> Weights:
    groups = by_capability(facts, families)
    return {name: 1 / len(group) / len(groups) for group in groups.values() for name in group}


def strata(facts: Mapping[str, FamilyFacts], samples: Mapping[str, Samples]) -> list[Stratum]:
    """Each family's samples with its weight, ready for `estimate`."""
    return [Stratum(weight, samples[name]) for name, weight in weights(facts, samples).items()]


def chances(facts: Mapping[str, FamilyFacts], families: Iterable[str]) -> dict[str, float]:
    """The chance of each of these families that has one."""
    return {name: chance for name in families if (chance := facts[name].chance) is not None}


def lift(facts: Mapping[str, FamilyFacts], pass_rates: Mapping[str, Samples]) -> Estimate | None:
    """The pass rate minus chance, averaged over the families that have a chance. With no such family it is None."""
    known = chances(facts, pass_rates)
    if not known:
        return None
    chance = sum(weight * known[name] for name, weight in weights(facts, known).items())
    passed = estimate(strata(facts, {name: pass_rates[name] for name in known}), usual=(0, 1))
    return Estimate(passed.mean - chance, max(0.0, passed.low) - chance, passed.high - chance)
