"""`report`: the page, the summary and the tables of a run folder or a study folder."""

from collections.abc import Iterator, Mapping
from os import PathLike
from pathlib import Path
from typing import Any

from past_env.core.errors import UsageError
from past_env.core.system.atomic import replacing, write_json
from past_env.evaluation.limits import within_limits
from past_env.evaluation.metrics.cost import read_prices
from past_env.evaluation.metrics.curves import Curves
from past_env.evaluation.metrics.run_figures import RunFigures
from past_env.evaluation.metrics.summary import summarize
from past_env.evaluation.reports.pages import write_page
from past_env.evaluation.reports.spreadsheets import write_sessions, write_summary
from past_env.evaluation.reports.study_report import write_study_report
from past_env.storage.folders import REPORT, SUMMARY, usable_path
from past_env.storage.run_folder import SESSION_TABLE, SUMMARY_TABLE, RunFolder
from past_env.storage.run_records import ChainKey, StoredChain
from past_env.storage.study_folder import StudyFolder, holds_study

_PAIRS_ON_A_PAGE = 60
_FEWEST_PAIRS_OF_A_FAMILY = 3


def report(
    folder: str | PathLike[str], *, transcripts: int | None = None, prices: Mapping[str, Any] | None = None
) -> Path:
    """Write a run's or a study's page, summary and tables into its folder, and give the page's path.

    Args:
        folder: A folder that `bench` or `evolve` has written. A run need not be finished.
        transcripts: How many seeds of each family the page shows. By default, few enough to keep the page light.
        prices: What a million tokens cost, as for `bench`. By default, the prices that the folder was made with.

    Example:
        >>> import tempfile
        >>> with tempfile.TemporaryDirectory() as folder:
        ...     summary = past_env.bench("reference", family="preference", seeds=1, out=folder)
        ...     past_env.report(folder, transcripts=1).name
        'report.html'
    """
    if transcripts is not None:
        transcripts = within_limits("transcripts", transcripts)
    token_prices = read_prices(prices)
    path = usable_path(folder)
    if holds_study(path):
        study = StudyFolder(path)
        if not study.is_over:
            raise UsageError(f"The study in {path} is not over. Run its evolve command again to go on.")
        study.header.prices = token_prices or study.header.prices
        write_study_report(study)
    else:
        run = RunFolder(path)
        run.header.prices = token_prices or run.header.prices
        figures = RunFigures.read(run)
        write_run_report(run, figures, summarize(figures), transcripts)
    return path / REPORT


def write_run_report(
    run: RunFolder, figures: RunFigures, summary: dict[str, Any], transcripts: int | None = None
) -> None:
    write_json(run.folder / SUMMARY, summary)
    with replacing(run.folder / SUMMARY_TABLE) as file:
        write_summary(summary, file)
    with replacing(run.folder / SESSION_TABLE) as file:
        write_sessions(run, file, summary["overall"].get("unbounded"))
    if transcripts is not None:
        limit = transcripts
    elif "lifelong" in summary or "apprentice" in summary:
        limit = 1  # One pair of streams is thousands of steps.
    else:
        limit = max(_FEWEST_PAIRS_OF_A_FAMILY, _PAIRS_ON_A_PAGE // len(run.header.families))
    write_page(
        run.folder,
        "report.html",
        summary=summary,
        header=run.header,
        config=run.header.config,
        limit=limit,
        curves=Curves(figures, figures.tables()),
        scored=lambda family: len(figures.seeds(family)),
        pairs=lambda family: _pairs_to_show(run, figures, family, limit),
    )


def _pairs_to_show(run: RunFolder, figures: RunFigures, family: str, limit: int) -> Iterator[list[StoredChain]]:
    """Both arms of the seeds that went worst with persistence on, which a reader comes for, and of the best."""
    scores = figures.table(family)["score", "on"]
    ranked = [seed for _, seed in sorted(zip(scores, figures.seeds(family), strict=True))]
    shown = [*ranked[: limit - 1], ranked[-1]] if 1 < limit < len(ranked) else ranked[:limit]
    for seed in shown:
        trials = (run.chain(ChainKey(family, seed, trial, "on")) for trial in range(run.header.config.trials))
        worst = min(trials, key=lambda chain: sum(probe.verdict.score for probe in chain.probes))
        yield [worst, run.chain(worst.key._replace(arm="off"))]
