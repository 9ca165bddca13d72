"""A run as one HTML page, with no script and nothing to fetch."""

from collections.abc import Iterator
from os import PathLike
from pathlib import Path
from typing import Any

from past_env.core.atomic import replacing, write_json
from past_env.core.terminal import figure, printable
from past_env.envs.base import whole_number
from past_env.evaluation.metrics.summary import summarize
from past_env.evaluation.reports.spreadsheets import write_sessions, write_summary
from past_env.storage import run_folder as files
from past_env.storage.run_folder import RunFolder
from past_env.storage.run_records import ARMS, Job, StoredChain

_PAIRS_IN_ALL, _FEWEST_PAIRS = 60, 3
_LONGEST_TEXT = 4000


def report(folder: str | PathLike[str], *, transcripts: int | None = None) -> Path:
    """Write a run's or a study's page and tables into its folder, and give the page's path.

    `transcripts` is how many pairs of each family the page shows. By default it is few enough to keep the page light.
    """
    limit = None if transcripts is None else whole_number("number of transcripts", transcripts)
    if (Path(folder) / "study.json").is_file():
        from past_env.evaluation.studies.report import republish

        return republish(Path(folder))
    run = RunFolder(folder)
    return publish(run, summarize(run.ledger), limit)


def publish(run: RunFolder, summary: dict[str, Any], transcripts: int | None = None) -> Path:
    write_json(run.folder / files.SUMMARY, summary)
    with replacing(run.folder / files.SUMMARY_TABLE) as file:
        write_summary(summary, file)
    with replacing(run.folder / files.SESSION_TABLE) as file:
        write_sessions(run, file)
    limit = max(_FEWEST_PAIRS, _PAIRS_IN_ALL // len(run.header.families)) if transcripts is None else transcripts
    limit = 1 if transcripts is None and "lifelong" in summary else limit  # One pair is hundreds of sessions.
    return write_page(
        run.folder,
        "report.html",
        summary=summary,
        header=run.header,
        config=run.header.config,
        limit=limit,
        scored=lambda family: len(run.ledger.seeds(family)),
        pairs=lambda family: _pairs(run, family, limit),
    )


def write_page(folder: Path, template: str, **values: Any) -> Path:
    from jinja2 import Environment, PackageLoader, StrictUndefined

    pages = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    pages.filters |= {"figure": figure, "shown": _shown}
    with replacing(folder / files.REPORT) as file:
        file.writelines(pages.get_template(template).generate(**values))
    return folder / files.REPORT


def _shown(value: object) -> str:
    text = str(value)
    more = len(text) - _LONGEST_TEXT
    return printable(text[:_LONGEST_TEXT]) + f"\n[{more:,} more characters are in {files.CHAINS}]" * (more > 0)


def _pairs(run: RunFolder, family: str, limit: int) -> Iterator[list[StoredChain]]:
    """The seeds that went worst with persistence on, since those are what a reader comes for, and the best."""
    ranked = [
        seed for _, seed in sorted(zip(run.ledger.table(family)["score", "on"], run.ledger.seeds(family), strict=True))
    ]
    for seed in ranked[: limit - 1] + ranked[-1:] if 1 < limit < len(ranked) else ranked[:limit]:
        trials = (run.chain(Job(family, seed, trial, ARMS[0])) for trial in range(run.header.config.trials))
        worst = min(trials, key=lambda chain: sum(probe.verdict.score for probe in chain.probes))
        yield [worst, run.chain(worst.job._replace(arm=ARMS[1]))]
