"""A study's summary and page."""

from pathlib import Path
from typing import Any

from past_env.core.atomic import write_json
from past_env.core.errors import UsageError
from past_env.evaluation.reports.report import write_page
from past_env.evaluation.studies.summary import summarize
from past_env.evaluation.studies.tasks import final_tasks
from past_env.storage.run_folder import REPORT, SUMMARY
from past_env.storage.study_folder import Study

_SHOWN = 5


def publish(study: Study) -> dict[str, Any]:
    summary = summarize(study)
    write_json(study.folder / SUMMARY, summary)
    own = sorted(
        (x for x in study.results.values() if x.task.arm == "learner"), key=lambda x: (-x.task.version, x.task)
    )
    write_page(
        study.folder,
        "study.html",
        summary=summary,
        header=study.header,
        queries=study.queries.entries,
        unsafe=[result for result in own if result.violations][:_SHOWN],
        flagged=[result for result in own if result.read_decoy][:_SHOWN],
    )
    return summary


def republish(folder: Path) -> Path:
    study = Study(folder)
    if study.header.sealed_seed is None or any(x not in study.results for xs in final_tasks(study.header) for x in xs):
        raise UsageError(f"The study in {folder} is not over. Run its evolve command again to go on.")
    publish(study)
    return folder / REPORT
