"""Checking a run folder by taking its actions again, and bringing an older folder up to date in the same way."""

from collections.abc import Iterator
from importlib.metadata import version as installed
from os import PathLike
from typing import Any

from past_env.core.errors import UsageError
from past_env.evaluation.execution.content import family_digest
from past_env.evaluation.execution.workers import Progress
from past_env.evaluation.metrics.mechanism import evidence
from past_env.evaluation.runs.checking import check_chain
from past_env.families import known_families
from past_env.grading import version
from past_env.storage.run_folder import RunFolder
from past_env.storage.run_records import ChainKey, RunHeader, StoredChain


def replay(folder: str | PathLike[str], *, progress: Progress | None = None) -> dict[str, Any]:
    """Take a run's stored actions again, and check every observation, verdict and change to the store. No agent runs.

    The result has how many `chains` and `steps` were checked, and the first of the `mismatches` in each chain that
    has any. What a newer grader has put right since the run was made is no mismatch, and is listed in `corrections`.
    The folder is not changed.

    Args:
        folder: A folder that `bench` has written.
        progress: Called as `progress(done, total)` after each chain.

    Example:
        >>> import tempfile
        >>> with tempfile.TemporaryDirectory() as folder:
        ...     summary = past_env.bench("reference", family="preference", seeds=1, out=folder)
        ...     found = past_env.replay(folder)
        >>> found["chains"], found["mismatches"], found["corrections"]
        (2, [], [])
    """
    run = RunFolder(folder)
    _require_same_content(run, "replayed")
    steps = 0
    mismatches, corrections = [], []
    for done, chain in enumerate(run.chains(), 1):
        checked = check_chain(chain, run.header)
        if checked.mismatch:
            mismatches.append(f"{_named(chain.key)}: {checked.mismatch}")
        else:
            corrections += [f"{_named(chain.key)}: {difference.text}" for difference in checked.differences]
        steps += sum(len(session.steps) for session in chain.all_sessions)
        if progress:
            progress(done, len(run))
    return {"chains": len(run), "steps": steps, "mismatches": mismatches, "corrections": corrections}


def prepare_to_resume(run: RunFolder, header: RunHeader) -> None:
    """Make sure that chains played under this header can be added to the run, and give the run that header.

    The chains of another version are checked by their own observations, and are graded again so that two graders are
    never mixed. A chain that cannot be graded again is left out, and so is played again.
    """
    _require_same_content(run, "resumed")
    if run.header.versions != header.versions:
        # The first pass reads every chain, so that a mismatch is refused before anything is written.
        changed = [chain != regraded for chain, regraded in _regraded(run)]
        if any(changed):
            run.replace_chains(regraded for _, regraded in _regraded(run) if regraded)
    header = header.model_copy(update={"prices": header.prices or run.header.prices})
    if header != run.header:
        run.set_header(header)


def _regraded(run: RunFolder) -> Iterator[tuple[StoredChain, StoredChain | None]]:
    for chain in run.scan():
        checked = check_chain(chain, run.header)
        if checked.mismatch:
            raise _other_content(run, "resumed", f"{_named(chain.key)}, {checked.mismatch.partition('. ')[0]}")
        yield chain, checked.regraded


def _require_same_content(run: RunFolder, use: str) -> None:
    """Compare the content digests where that is possible: those of this version, and those of a world file."""
    header, config = run.header, run.header.config
    if header.grader > version.VERSION or header.mech > evidence.VERSION:
        raise UsageError(f"{run.folder} cannot be {use}: a newer past-env graded it. Upgrade past-env.")
    is_world = "world" in config.keywords
    is_current = header.versions == (installed("past-env"), version.VERSION, evidence.VERSION)
    for name, facts in header.families.items():
        if not is_world and name not in known_families():
            raise UsageError(f"{run.folder} has the family {name}. Name the file that registers it, with --include.")
        if (is_world or is_current) and facts.content != family_digest(name, config.split, config.keywords):
            raise _other_content(run, use, name)


def _other_content(run: RunFolder, use: str, where: str) -> UsageError:
    return UsageError(
        f"{run.folder} cannot be {use}: past-env {run.header.version} made it, and there is other content now "
        f"({where.rstrip('.')}). It can still be read with report and compare."
    )


def _named(key: ChainKey) -> str:
    return f"{key.family}, seed {key.seed}, trial {key.trial}, {key.arm} arm"
