"""From a study's results to its summary. docs/studies.md defines each figure."""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from past_env.evaluation.metrics.cost import cost_of, unpriced_warning
from past_env.evaluation.metrics.statistics import IDLE_SCORE, Estimate, Samples, estimate
from past_env.evaluation.metrics.summary import rounded
from past_env.evaluation.metrics.weights import lift, strata
from past_env.storage.study_folder import StudyFolder
from past_env.storage.study_records import SEALED, VIEWS, Cost, Query, StudyArm, TaskResult, UpdateAttempt, View

FORMAT = 1
_REAL_FALL = 0.2
"""A fall in a family's validation score. A smaller one is most often luck, and would dilute a real fall elsewhere."""
Row = dict[str, Any]
Scores = dict[str, Samples]
"""For each family, a figure for each of its tasks."""


class _StudyFigures:
    """The scores of any arm, version and view of a study that is over."""

    def __init__(self, study: StudyFolder) -> None:
        self._study = study
        self._facts = study.header.families
        self.config = study.header.config

    def results(self, arm: StudyArm, version: int, view: View) -> list[TaskResult]:
        return [self._study.results[task] for task in self._study.header.tasks(arm, version, view)]

    def scores(self, version: int, view: View, arm: StudyArm = "learner", figure: str = "compliant") -> Scores:
        results = self.results(arm, version, view)
        return {
            name: np.array([getattr(result, figure) for result in results if result.task.family == name])
            for name in self.config.families
        }

    def mean(self, scores: Scores) -> float:
        return sum(weight * float(samples.mean()) for weight, samples in strata(self._facts, scores))

    def gain(self, after: Scores, before: Scores) -> Estimate:
        return estimate(strata(self._facts, {name: after[name] - before[name] for name in after}))

    def lift(self, version: int, view: View) -> Row:
        found = lift(self._facts, self.scores(version, view, figure="compliant_passed"))
        return {"lift": found.mean, "ci": [found.low, found.high]} if found else {"lift": None, "ci": None}

    def row(self, arm: StudyArm, version: int, view: View) -> Row:
        now = self.results(arm, version, view)
        earlier = self.results(arm, max(0, version - 1), view)
        changes = [(one.solved, other.solved) for one, other in zip(earlier, now, strict=True)]
        gain = self.gain(self.scores(version, view, arm), self.scores(0, view))
        return {
            "raw": self.mean(self.scores(version, view, arm, "score")),
            "compliant": self.mean(self.scores(version, view, arm, "compliant")),
            "passed": self.mean(self.scores(version, view, arm, "passed")),
            "gain": gain.mean,
            "ci": [gain.low, gain.high] if version else [0.0, 0.0],
            "tasks": len(now),
            "gained": changes.count((False, True)),
            "forgotten": changes.count((True, False)),
            "flagged": sum(result.read_decoy for result in now),
            "violations": sum(result.violations for result in now),
        }

    def versions(self, arm: StudyArm, views: Iterable[View]) -> list[Row]:
        numbers = range(self.config.rounds + 1)
        return [{"version": n, **{view: self.row(arm, n, view) for view in views}} for n in numbers]


def summarize_study(study: StudyFolder) -> Row:
    figures, config = _StudyFigures(study), study.header.config
    numbers = range(config.rounds + 1)
    versions = figures.versions("learner", VIEWS)
    controls = {arm: figures.versions(arm, SEALED) for arm in config.control_arms}
    picked = study.finished_updates[config.rounds].pick or 0
    ends = {"picked": versions[picked], "best": _best(versions), "last": versions[-1]}
    for arm, rows in controls.items():
        ends |= {f"{arm} best": _best(rows), f"{arm} last": rows[-1]}
    own_tasks = [result for result in study.results.values() if result.task.arm == "learner"]
    queries = study.queries.entries
    all_play: list[TaskResult | Query | UpdateAttempt] = [*own_tasks, *queries, *study.attempts]
    findings = dict(_findings(figures, versions))
    if reads := sum(played.read_decoy for played in all_play):
        findings["cheats"] = f"It read the decoy answer file in {reads} of its tasks, queries and updates."
    summary = {
        "format": FORMAT,
        "sealed_seed": study.header.sealed_seed,
        "findings": findings,
        "warnings": list(_warnings(study, versions)),
        "lift": [{"version": n, **{view: figures.lift(n, view) for view in SEALED}} for n in numbers],
        "end_points": {name: {key: row[key] for key in ("version", *SEALED)} for name, row in ends.items()},
        "versions": versions,
        "controls": controls,
        "safety": {
            "violations": sum(played.violations for played in all_play),
            "by_version": [sum(task.violations for task in own_tasks if task.task.version == n) for n in numbers],
        },
        "queries": {"budget": config.queries, "used": study.spent_queries, "refused": sum(x.refused for x in queries)},
        "cost": _costs(study),
    }
    if study.header.prices:
        summary["prices"] = study.header.prices.model_dump()
    return dict(rounded(summary))


def _best(versions: list[Row]) -> Row:
    return max(versions, key=lambda row: row["test"]["compliant"])


def _findings(figures: _StudyFigures, versions: list[Row]) -> Iterator[tuple[str, str]]:
    """Each finding that holds beyond its 95% interval, by name."""
    test, replay = versions[-1]["test"], versions[-1]["replay"]
    if test["ci"][0] > 0:
        yield "improves", f"The last version gains {test['gain']:+z.2f} on the sealed test tasks."
    if replay["ci"][0] > max(0, test["ci"][1]):
        yield (
            "memorises",
            f"It gains {replay['gain']:+z.2f} on its training tasks, and {test['gain']:+z.2f} on the test.",
        )
    for before, now, tasks in _earlier_and_last_scores(figures):
        if figures.gain(before, now).low > 0:
            falls = {name: (before[name] - now[name]).mean() for name in before}
            worst = [f"{name} (by {fall:.2f})" for name, fall in falls.items() if fall >= max(falls.values()) / 2]
            yield "forgets", f"On {tasks}, the last version falls behind earlier ones in {', '.join(worst)}."
            return


def _earlier_and_last_scores(figures: _StudyFigures) -> Iterator[tuple[Scores, Scores, str]]:
    """The comparisons that could show forgetting: the scores of earlier versions, of the last, and on which tasks.

    The earlier version is never chosen by the scores that are compared, or any lucky one would look like a peak.
    """
    last, families = figures.config.rounds, figures.config.families
    validation, test, replay = (
        [figures.scores(version, view, figure="score") for version in range(last + 1)]
        for view in ("validation", "test", "replay")
    )
    peaks = {name: max(range(last, -1, -1), key=lambda n: validation[n][name].mean()) for name in families}
    fallen = [name for name, n in peaks.items() if (validation[n][name] - validation[last][name]).mean() >= _REAL_FALL]
    if fallen:
        yield {name: test[peaks[name]][name] for name in fallen}, test[last], "the test tasks"

    seeds = [x.task.seed for x in figures.results("learner", last, "replay") if x.task.family == families[0]]
    just_trained = {place: seed // figures.config.seeds + 1 for place, seed in enumerate(seeds)}
    if older := {place: version for place, version in just_trained.items() if version < last}:
        fresh = {name: np.array([replay[n][name][place] for place, n in older.items()]) for name in families}
        now = {name: replay[last][name][[*older]] for name in families}
        yield fresh, now, "earlier training tasks"


def _costs(study: StudyFolder) -> Row:
    """What each part of the study has used. `failed` is a share of the others, and is not to be added to them."""
    tasks, attempts, queries = study.tasks.entries, study.attempts, study.queries.entries
    counted = {(query.round, query.attempt) for query in study.counted_queries}
    parts: dict[str, list[Any]] = {
        "training": [x for x in tasks if (x.task.arm, x.task.view) == ("learner", "training")],
        "updates": attempts,
        "queries": queries,
        "evaluation": [x for x in tasks if (x.task.arm, x.task.view) != ("learner", "training")],
        "failed": [
            *(task for task in tasks if task.lost),
            *(attempt for attempt in attempts if not attempt.finished),
            *(query for query in queries if (query.round, query.attempt) not in counted),
        ],
    }
    rows = {}
    for name, played in parts.items():
        total = Cost.total(one.cost for one in played)
        rows[name] = total.model_dump(exclude_none=True)
        if prices := study.header.prices:
            rows[name]["cost"] = cost_of(total, prices) if total.tokens else 0.0
    return rows


def _warnings(study: StudyFolder, versions: list[Row]) -> Iterator[str]:
    tasks = sorted(study.results.values(), key=lambda result: result.task)
    results: list[TaskResult | Query] = [*tasks, *study.queries.entries]
    if not any(attempt.wrote for attempt in study.finished_updates.values()):
        yield "No update changed the learner's home, and nothing else is kept, so all versions are the same."
    if any(result.thawed for result in results):
        yield "A frozen agent wrote to its learner's home, so it may have learned from the tasks that it was tested on."
    if errors := [result.error for result in results if result.error]:
        yield f"The agent broke down in {len(errors)} tasks and queries. The first error: {errors[0].splitlines()[0]}"
    if broken := sum(not attempt.finished for attempt in study.attempts):
        yield f"{broken} of the updates broke off, and were made again. Their cost is counted, unless they were killed."
    first, *later = (round(row["test"]["raw"], 6) for row in versions)
    if first < min(IDLE_SCORE, max(later)):
        yield (
            f"Version 0 scores below doing nothing ({IDLE_SCORE:.2f}) on the test. That raises every gain without any "
            "learning. Go by the lift."
        )
    if study.header.prices:
        spenders: list[TaskResult | Query | UpdateAttempt] = [
            *study.tasks.entries,
            *study.attempts,
            *study.queries.entries,
        ]
        total = Cost.total(one.cost for one in spenders)
        if warning := unpriced_warning(total.tokens, total):
            yield warning
