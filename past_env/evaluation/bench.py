"""Both arms of every chain, paired by seed."""

import time
from collections.abc import Callable, Iterable, Mapping
from contextlib import ExitStack, closing
from functools import partial
from importlib.metadata import version
from itertools import takewhile
from numbers import Real
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

from pydantic_core import to_jsonable_python

from past_env.baselines.protocol import Factory, Unavailable
from past_env.core.errors import UsageError, quoted
from past_env.envs.chain import chosen_families, flag, make_chain
from past_env.evaluation.chance import chance
from past_env.evaluation.content import family_digest
from past_env.evaluation.entrant import Entrant, concealed, described
from past_env.evaluation.guard import Guarded, is_full_disk
from past_env.evaluation.isolation import Isolated
from past_env.evaluation.ledger import Ledger, Tally
from past_env.evaluation.mechanism import evidence
from past_env.evaluation.runs.folder import Writer, as_line, writing
from past_env.evaluation.runs.recording import record
from past_env.evaluation.runs.records import Config, FamilyFacts, Header, Job
from past_env.evaluation.runs.report import publish
from past_env.evaluation.summary import summarize
from past_env.evaluation.workers import Executor, Lost, Progress, executor, require_some
from past_env.families import FAMILIES, write_script

_PAUSES = (0.0, 0.5, 2.0)
"""The seconds before each pass over the chains that are still missing."""
_HOPELESS = 20
"""A pass ends when this many chains in a row are lost."""


def bench(
    agent: str | Factory = "reference",
    *,
    capability: str | None = None,
    family: str | Iterable[str] | None = None,
    split: str = "test",
    seeds: int = 5,
    trials: int = 1,
    interventions: bool = False,
    isolate: bool = False,
    timeout: float | None = None,
    workers: int = 1,
    scheduler: str | None = None,
    out: str | PathLike[str] | None = None,
    agent_args: Mapping[str, Any] | None = None,
    progress: Progress | None = None,
    **keywords: Any,
) -> dict[str, Any]:
    """Measure how much an agent gains from memory, and return the summary.

    `agent` is a spec or a factory, and the options are those of `past-env bench`. `progress(done, total)` is called as
    chains finish. Other keywords go to the environment.
    """
    if "persistence" in keywords:
        raise UsageError("bench runs both arms, so it takes no 'persistence'.")
    if timeout is not None and not (isinstance(timeout, Real) and 0 < timeout <= 1e6):
        raise UsageError(
            f"The timeout should be a number of seconds, above 0 and up to a million, not {quoted(timeout)}."
        )
    entrant, keywords = Entrant(agent, dict(agent_args or {})), {"controls": True, "difficulty": 1, **keywords}
    entrant.factory(), make_chain(split=split, **keywords)  # A mistake should show before any work is done.
    config = Config(
        agent=entrant.name,
        agent_source=entrant.source,
        agent_args=_plain(entrant.public_args),
        families=list(chosen_families(capability, family)),
        split=split,
        seeds=require_some("seeds", seeds),
        trials=require_some("trials", trials),
        interventions=flag("interventions", interventions),
        isolate=flag("isolate", isolate) or timeout is not None,  # Only a process can be stopped.
        timeout=timeout,
        keywords=_plain(keywords),
    )
    with ExitStack() as stack:
        pool = stack.enter_context(closing(executor(workers, scheduler)))
        header = _header(config, digests=out is not None or scheduler is not None)
        load = entrant.packed() if config.isolate or workers > 1 or scheduler is not None else entrant.factory
        work = _Work(load, entrant.secrets, header, keywords, keep=out is not None)
        writer = None if out is None else stack.enter_context(writing(Path(out).expanduser(), header))
        ledger = writer.run.ledger if writer else Ledger(header)
        summary = summarize(ledger, _fill(ledger, pool, work, writer, progress))
        if writer:
            publish(writer.run, summary)
    return summary


class _Work(NamedTuple):
    """What a worker needs to play any chain of a run."""

    load: Callable[[], Factory]
    secrets: tuple[str, ...]
    header: Header
    keywords: dict[str, Any]
    keep: bool

    def play(self, job: Job) -> tuple[Tally, bytes] | Lost:
        config, content = self.header.config, self.header.families[job.family].content
        if content and content != family_digest(job.family, config.split):
            raise UsageError("A worker generates other content than this machine. Install one past-env on all of them.")
        make = partial(Isolated, self.load, config.timeout) if config.isolate else partial(Guarded, self.load())
        try:
            chain = record(make, job, {**self.keywords, "split": config.split}, config.interventions)
        except (Unavailable, OSError) as error:
            if isinstance(error, OSError) and not is_full_disk(error):
                raise
            return Lost(concealed(f"The agent was unavailable: {error}", self.secrets))
        for session in (*chain.sessions, *chain.reruns):
            session.error = concealed(session.error, self.secrets)
        return Tally.of(chain), as_line(chain) if self.keep else b""


def _fill(ledger: Ledger, pool: Executor, work: _Work, writer: Writer | None, progress: Progress | None) -> str:
    """Play what is missing. Gives why a chain was lost for good, if any was."""
    lost: dict[Job, str] = {}
    for pause in _PAUSES:
        time.sleep(pause)
        lost, in_a_row = {}, 0
        for job, result in pool.run(work.play, takewhile(lambda _: in_a_row < _HOPELESS, ledger.missing())):  # noqa: B023
            if isinstance(result, Lost):
                lost[job], in_a_row = result.reason, in_a_row + 1
                continue
            if writer:
                writer.append(job, result[1])
            ledger.add(job, result[0])
            in_a_row = 0
            if progress:
                progress(ledger.done, ledger.total)
        if not lost:
            return ""
    return lost[min(lost)]


def _header(config: Config, digests: bool) -> Header:
    def facts(name: str) -> FamilyFacts:
        return FamilyFacts(
            capability=FAMILIES[name].capability,
            sessions=len(write_script(FAMILIES[name], 0, controls=config.keywords["controls"]).sessions),
            chance=chance(name, config.split),
            content=family_digest(name, config.split) if digests else "",
        )

    return Header(
        version=version("past-env"),
        mech=evidence.VERSION,
        config=config,
        families={name: facts(name) for name in config.families},
    )


def _plain(values: Mapping[str, Any]) -> Any:
    """As JSON would give it back, so that a stored configuration can be compared with this one."""
    sets = {name: sorted(value, key=str) for name, value in values.items() if isinstance(value, set | frozenset)}
    return to_jsonable_python({**values, **sets}, fallback=described, inf_nan_mode="strings")
