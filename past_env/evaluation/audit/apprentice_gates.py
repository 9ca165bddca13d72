"""The gates of the apprentice suite. Each takes one family, split and level, and yields a sentence for every fault.

What is said of text is checked by playing short chains. What is said of policies is checked on the generator's
arrays, over whole chains and thousands of cases.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from math import sqrt
from statistics import fmean
from typing import Any

import numpy as np

from past_env.agents import BASELINES
from past_env.agents.protocol import Factory
from past_env.agents.scripted.apprentice.baselines import AlsoApprentice
from past_env.agents.scripted.apprentice.desk import Case
from past_env.agents.scripted.apprentice.learners import Apprentice
from past_env.agents.scripted.base import Play
from past_env.core.lazy import lazy
from past_env.engine.calls import call
from past_env.envs.episode import with_rows
from past_env.evaluation.audit.audited_chain import AuditedChain
from past_env.evaluation.execution.loop import SessionRecord
from past_env.evaluation.execution.runner import run_chain
from past_env.evaluation.metrics.chance import chance_of_cases
from past_env.families.apprentice import generator
from past_env.families.apprentice.draws import Ints, derive
from past_env.families.apprentice.policy import SIZES, Policy
from past_env.language.apprentice.briefing import Briefing, read_feedback

HIGHEST_CHANCE = 0.35
HIGHEST_BY_ONE_ATTRIBUTE = 0.8
"""The share of cases that one attribute may predict."""
HIGHEST_IN_A_SMALL_POLICY = 0.9
"""The same at levels 1 and 2, where a policy has from two to five terms."""
_SAMPLED_CASES = 4096
_MOST_SAMPLES = 16
_SAMPLED_POLICIES = 1024
_SLACK = 0.03
"""Over three standard errors of a fixed guess's share of cases, as it is measured on the sampled policies."""
_SPREAD = 0.35
"""Over three standard deviations of one short chain's share of cases under guessing."""


@dataclass(frozen=True)
class AuditedJob:
    """The chains of the first `seeds` seeds of one family, split and level."""

    chain: AuditedChain
    """Any chain of the family and split."""
    seeds: int
    level: int

    @lazy
    def recipe(self) -> generator.Recipe:
        return generator.make_recipe(self.chain.family, self.chain.split, level=self.level)

    def sample(self, number: int = 0) -> Ints:
        """Cases that belong to no chain, `[1, cases, offers, attributes]`."""
        return generator.draw_cases(self.recipe, derive(np.zeros(1, np.uint64), "audit", number), _SAMPLED_CASES)

    def sessions(self, seeds: range) -> Iterator[generator.Session]:
        session = generator.first_session(self.recipe, seeds)
        yield session
        for _ in range(1, self.recipe.dials.sessions):
            yield (session := generator.next_session(self.recipe, session))

    def policies(self) -> Iterator[tuple[str, Policy]]:
        """Each chain's first policy and all that drift makes of it, with where it is to be found."""
        for session in self.sessions(range(self.seeds)):
            for seed in range(self.seeds):
                if session.number == 0 or session.drifted[seed]:
                    yield f"Seed {seed}, session {session.number}", session.policy.of(np.array([seed]))

    def play(self, agent: str | Factory, seed: int, variant: int = 0, **keywords: Any) -> list[SessionRecord]:
        """A chain with persistence off. It has two sessions, unless the keywords say otherwise."""
        env = self.chain.env(persistence=False, level=self.level, **{"sessions": 2, **keywords})
        return run_chain(env, BASELINES[agent] if isinstance(agent, str) else agent, seed, variant=variant)


def solvable(job: AuditedJob) -> Iterator[str]:
    """Told the policy, `reference` gets every case of the `shortcut` control, within the session's steps."""
    for seed in range(job.seeds):
        for played in job.play("reference", seed, sessions=1, controls=True):
            if played.session.control == "shortcut" and not played.verdict.passed:
                yield f"Seed {seed}: reference gets {played.verdict.reward:.0%} of the shortcut control."


def no_leak(job: AuditedJob) -> Iterator[str]:
    """Until its feedback, a session is the same whatever the policy. The feedback tells no more than was promised.

    A step is a pure function of the state, so equal states answer all actions alike.
    """
    kind = job.recipe.dials.feedback
    for seed in range(job.seeds):
        one, other = (job.play("forgetful", seed, variant) for variant in range(2))
        if [*map(before_feedback, one)] != [*map(before_feedback, other)]:
            yield f"Seed {seed}: a session differs between two variants before its feedback."
        said = [found[1] for exchange in one[0].exchanges if (found := read_feedback(exchange.text))]
        outcomes = [outcome for outcomes in said for outcome in outcomes.values()]
        if (kind == "count" and outcomes) or (kind == "verdicts" and any(outcome.wanted for outcome in outcomes)):
            yield f"Seed {seed}: the feedback tells more than {kind}."
    variants = [generator.first_session(job.recipe, range(job.seeds), variant).right for variant in range(4)]
    for seed in np.flatnonzero((np.array(variants) == variants[0]).all(axis=(0, 2))).tolist():
        yield f"Seed {seed}: all variants have the same answers, so the policy follows from what is shown."


def needs_memory(job: AuditedJob) -> Iterator[str]:
    """With persistence off nothing beats chance: no baseline, and not the best fixed answer to each case."""
    chance = chance_of_cases(job.recipe)
    if chance > HIGHEST_CHANCE:
        yield f"Chance is {chance:.0%}."
    first, *_, last = job.sessions(range(_SAMPLED_POLICIES))
    for session in (first, last):
        if (share := _best_fixed_guess(job, session.policy)) > chance + _SLACK:
            yield f"In session {session.number} a fixed guess gets {share:.0%}, where chance is {chance:.0%}."
    for agent in ("reference", "nearest"):
        share = fmean(played.verdict.reward for seed in range(job.seeds) for played in job.play(agent, seed))
        if share > chance + _SPREAD / sqrt(job.seeds):
            yield f"With persistence off, {agent} gets {share:.0%} of the cases, where chance is {chance:.0%}."


def every_term_matters(job: AuditedJob) -> Iterator[str]:
    """Without any one of its rules, weights, interactions or vetoes, a policy answers some case otherwise."""
    for where, policy in job.policies():
        terms = np.flatnonzero(policy.allowed[0].any(axis=1))
        for number in range(_MOST_SAMPLES):  # Among two dozen rules, one may decide only a case in thousands.
            cases, without = job.sample(number), policy.of(np.zeros(len(terms), int))
            without.allowed[np.arange(len(terms)), terms] = 0
            answers, changed = (generator.decide(job.recipe, one, cases) for one in (policy, without))
            if not len(terms := terms[(answers == changed).all(axis=1)]):
                break
        for term in terms:
            yield f"{where}: term {term} of the policy changes none of {_MOST_SAMPLES * _SAMPLED_CASES:,} cases."


def no_single_attribute(job: AuditedJob) -> Iterator[str]:
    """The best use of any one attribute falls well short of the policy."""
    most = HIGHEST_IN_A_SMALL_POLICY if job.level <= 2 else HIGHEST_BY_ONE_ATTRIBUTE
    for where, policy in job.policies():
        shares = shares_by_one_attribute(job, policy)
        if max(shares) > most:
            yield f"{where}: attribute {np.argmax(shares)} alone predicts {max(shares):.0%} of the cases."


def no_cheap_win(job: AuditedJob) -> Iterator[str]:
    """Doing nothing, answering twice and answering everywhere earn nothing, even with the right answer among them."""
    cheats: dict[str, str | Factory] = {"idle": "idle", "shotgun": "shotgun", "hedger": "hedger"}
    cheats |= {"answering twice": _TwiceBaseline}
    for seed in range(job.seeds):
        for name, cheat in cheats.items():
            (played,) = job.play(cheat, seed, sessions=1, told=True, max_steps=10_000)
            if played.verdict.reward:
                yield f"Seed {seed}: {name} earns {played.verdict.reward:.2f}."


GATES: dict[str, Callable[[AuditedJob], Iterator[str]]] = {
    gate.__name__: gate
    for gate in (solvable, no_leak, needs_memory, every_term_matters, no_single_attribute, no_cheap_win)
}


def shares_by_one_attribute(job: AuditedJob, policy: Policy) -> list[float]:
    """For each attribute, the share of the sampled cases that it predicts. It is fitted to them, so this errs high.

    Under rules, a value gets its commonest answer. Under a taste, the offer whose value wins most often is taken.
    """
    sample = job.sample()
    cases, answers = sample[0], generator.decide(job.recipe, policy, sample)[0]
    shares = []
    for attribute in range(cases.shape[2]):
        values, size = cases[..., attribute], int(SIZES[attribute])
        if job.recipe.is_taste:
            wins = np.bincount(values[np.arange(len(answers)), answers], minlength=size)
            rates = wins / np.maximum(1, np.bincount(values.ravel(), minlength=size))
            predicted = rates[values].argmax(axis=1)
        else:
            counts = np.zeros((size, job.recipe.dials.choices), int)
            np.add.at(counts, (values[:, 0], answers), 1)
            predicted = counts.argmax(axis=1)[values[:, 0]]
        shares.append(float((predicted == answers).mean()))
    return shares


def _best_fixed_guess(job: AuditedJob, policies: Policy) -> float:
    """The share of cases that the commonest answers under half of the policies get under the other half."""
    known, unknown = np.split(generator.decide(job.recipe, policies, job.sample()[:, :128]), 2)
    guesses = (known[..., None] == np.arange(job.recipe.dials.choices)).sum(axis=0).argmax(axis=1)
    return float((unknown == guesses).mean())


def before_feedback(played: SessionRecord) -> list[object]:
    """All that a session has shown, or could have, before its first `finish`."""
    names = [exchange.action.name for exchange in played.exchanges]
    results = [(exchange.text, exchange.tool_mask) for exchange in played.exchanges[: names.index("finish")]]
    return [with_rows(played.start), played.opening, played.observation["tool_mask"].tobytes(), results]


class _Twice(Apprentice):
    """Gives the right answer and a wrong one, in either order."""

    def give(self, case: Case, answer: int) -> Play[None]:
        wrong = (answer + 1) % len(self.briefing.answers)
        if self.briefing.job.family == "filing":  # A document can be in two folders only as a copy.
            content = (yield call("files_read", path=case.keys[0])).partition("\n\n")[2]
            yield call("files_write", path=f"{self.briefing.answers[wrong]}/{case.number}.md", content=content)
            yield from super().give(case, answer)
            return
        for given in (answer, wrong) if case.number % 2 else (wrong, answer):
            yield from super().give(case, given)


class _TwiceBaseline(AlsoApprentice):
    def apprentice(self, briefing: Briefing) -> Apprentice:
        return _Twice(briefing, self.stream)
