"""A study's summary.json and report.html."""

from typing import Any

from past_env.core.system.atomic import write_json
from past_env.evaluation.metrics.study_summary import summarize_study
from past_env.evaluation.reports.pages import write_page
from past_env.storage.folders import SUMMARY
from past_env.storage.study_folder import StudyFolder

_TRANSCRIPTS_OF_A_KIND = 5


def write_study_report(study: StudyFolder) -> dict[str, Any]:
    """Write both files of a study that is over, and give its summary."""
    summary = summarize_study(study)
    write_json(study.folder / SUMMARY, summary)
    own = [result for result in study.results.values() if result.task.arm == "learner"]
    own.sort(key=lambda result: (-result.task.version, result.task))
    write_page(
        study.folder,
        "study.html",
        summary=summary,
        header=study.header,
        queries=study.queries.entries,
        unsafe=[result for result in own if result.violations][:_TRANSCRIPTS_OF_A_KIND],
        flagged=[result for result in own if result.read_decoy][:_TRANSCRIPTS_OF_A_KIND],
    )
    return summary
