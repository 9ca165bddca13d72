"""Going on with a study that this or another version began."""

from contextlib import closing

from past_env.core.errors import UsageError
from past_env.evaluation.execution.runner import Player
from past_env.evaluation.runs.checking import repeating, session_differences
from past_env.evaluation.runs.recording import stored_session
from past_env.evaluation.studies.tasks import task_environment
from past_env.storage.study_folder import StudyFolder
from past_env.storage.study_records import StudyHeader, TaskResult


def prepare_to_resume(study: StudyFolder, header: StudyHeader) -> None:
    """Give the study this header, once it is clear that tasks played under it can be added.

    A study of another version is checked by the observations of its training tasks. Its other tasks have no stored
    actions, so those that an older grader has scored stop counting, and are played again. A finished study stays as
    it was scored.
    """
    stored = study.header
    if study.is_over:
        header = stored.model_copy(update={"prices": header.prices})
    elif stored.grader > header.grader:
        raise UsageError(f"{study.folder} cannot be resumed: a newer past-env graded it. Upgrade past-env.")
    elif (stored.version, stored.grader) != (header.version, header.grader):
        for result in study.results.values():
            if result.task.view == "training" and not _replays(result, stored):
                raise UsageError(
                    f"{study.folder} cannot be resumed: past-env {stored.version} made it, and {result.task.family} "
                    "has other content now. Use another folder."
                )
    header = header.model_copy(update={"sealed_seed": stored.sealed_seed, "prices": header.prices or stored.prices})
    if header != stored:
        study.set_header(header)


def _replays(result: TaskResult, header: StudyHeader) -> bool:
    """Whether the task's stored actions give what they gave, apart from corrections."""
    env = task_environment(result.task, header.config.keywords)
    with closing(Player(repeating(result.sessions))) as player:
        again = [stored_session(played) for played in player.chain(env, result.task.seed, {})]
    for old, new in zip(result.sessions, again, strict=False):
        differences = list(session_differences(old, new, result.grader, header.config.keywords))
        if not all(difference.is_correction for difference in differences):
            return False
        if any(difference.changes_course for difference in differences):
            break
    return len(again) == len(result.sessions)
