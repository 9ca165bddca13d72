"""Several runs side by side, as Markdown tables. Runs share a table only if they were set the same task."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from past_env.agents import BASELINES
from past_env.core.errors import UsageError, quoted
from past_env.core.system.terminal import figure
from past_env.evaluation.metrics.run_figures import RunFigures
from past_env.evaluation.metrics.summary import summarize
from past_env.families import CAPABILITIES, SUITES, list_families
from past_env.storage.folders import usable_path
from past_env.storage.run_folder import RunFolder
from past_env.storage.run_records import RunConfig, RunHeader

_LONGEST_SETTING = 60
_UNSHOWN_ARGUMENTS = ("model", "base_url", "checkpoint", "command")
"""The model is the row's name. The others hold addresses and paths, which mean nothing to a reader."""
_WORD_COLUMNS = ("agent", "kind", "run")


class _Run(NamedTuple):
    folder: Path
    header: RunHeader
    summary: dict[str, Any]
    kind: str


def results_table(folders: Iterable[Path], kinds: Mapping[str, str]) -> str:
    """A section of Markdown for each task among these run folders.

    Args:
        folders: Folders that `bench` has written.
        kinds: What the agent of a folder is, such as "model play", where its settings do not tell.
    """
    opened = {run.folder.resolve(): run for run in map(RunFolder, folders)}
    stated = {usable_path(folder).resolve(): kind for folder, kind in kinds.items()}
    if strays := stated.keys() - opened.keys():
        raise UsageError(f"--kind names {quoted(str(min(strays)), 200)}, which is not among the run folders.")
    tasks: defaultdict[tuple[str, str], list[_Run]] = defaultdict(list)
    for path, run in opened.items():
        config = run.header.config
        summary = summarize(RunFigures.read(run))
        task = _title(run.header), repr(sorted(_task_keywords(config).items()))
        tasks[task].append(_Run(run.folder, run.header, summary, stated.get(path) or _kind(config)))
    return "\n\n".join("\n".join(_section(title, runs)) for (title, _), runs in tasks.items())


def _kind(config: RunConfig) -> str:
    if config.agent in BASELINES:
        return "scripted baseline"
    if "checkpoint" in config.agent_args:
        return "trained policy"
    if "model" in config.agent_args:
        return "language model"
    return "outside program" if config.agent == "command" else "custom agent"


def _task_keywords(config: RunConfig) -> dict[str, Any]:
    """The keywords that bear on the probes. Control sessions do not, and difficulty 1 is the default."""
    return {
        name: value
        for name, value in config.keywords.items()
        if name != "controls" and (name, value) != ("difficulty", 1)
    }


def _title(header: RunHeader) -> str:
    config, played = header.config, set(header.families)
    groups = {
        f"The {len(list_families())} families": list_families(),
        **{f"The {name} families": list_families(name) for name in CAPABILITIES},
        **{f"The {name} suite": list_families(name) for name in SUITES},
    }
    name = next((name for name, group in groups.items() if set(group) == played), _escaped(", ".join(sorted(played))))
    keywords = _task_keywords(config)
    keywords |= {key: Path(keywords[key]).name for key in ("world", "background") if key in keywords}
    edition = keywords.pop("edition")
    return f"{name}: {', '.join([f'{config.split} split', f'edition {edition}', *_settings(keywords)])}"


def _section(title: str, runs: list[_Run]) -> Iterator[str]:
    runs = sorted(runs, key=_rank, reverse=True)
    rows = [_cells(run) for run in runs]
    columns = [name for name in rows[0] if any(row[name] != "n/a" for row in rows)]
    yield f"### {title}\n"
    yield _line(columns)
    yield _line("---" if name in _WORD_COLUMNS else "---:" for name in columns)
    yield from (_line(row[name] for name in columns) for row in rows)
    if notes := list(_notes(runs)):
        yield ""
        yield from (f"- {note}" for note in notes)


def _rank(run: _Run) -> tuple[float, ...]:
    """By lift, and then by score, which is all that a family with no chance has."""
    overall = run.summary["overall"]
    return tuple(-float("inf") if overall[key] is None else overall[key] for key in ("lift", "on"))


def _cells(run: _Run) -> dict[str, str]:
    config, overall = run.header.config, run.summary["overall"]
    arguments = {name: value for name, value in config.agent_args.items() if name not in _UNSHOWN_ARGUMENTS}
    name = _escaped(str(config.agent_args.get("model", config.agent)))
    agent = ", ".join([name, *_settings(arguments)])
    has_cases = any(facts.capability == "apprentice" for facts in run.header.families.values())
    success = overall["cases"]["on"] if "cases" in overall else overall["pass_on"]
    first, last = config.seed_range[0], config.seed_range[-1]
    return {
        "agent": f"{agent} (unbounded)" if overall.get("unbounded") else agent,
        "kind": _escaped(run.kind),
        "lift": figure(overall["lift"], "+z.2f"),
        "95% interval": "{:+z.2f} to {:+z.2f}".format(*overall["lift_ci"]) if overall["lift_ci"] else "n/a",
        "cases right" if has_cases else "passed": figure(success),
        "score": figure(overall["on"]),
        "Δ": figure(overall["delta"], "+z.2f"),
        "Mech": figure(overall["mech"]),
        "seeds": str(first) if first == last else f"{first} to {last}",
        "run": _escaped(str(run.folder)),
    }


def _notes(runs: list[_Run]) -> Iterator[str]:
    if len({run.header.versions for run in runs}) > 1:
        yield "These runs come from different versions of past-env or of its grader."
    for run in runs:
        yield from (_escaped(f"{run.folder}: {warning}") for warning in run.summary["warnings"])


def _settings(values: Mapping[str, Any]) -> list[str]:
    texts = [f"{name}={values[name]}" for name in sorted(values)]
    return [_escaped(text if len(text) <= _LONGEST_SETTING else f"{text[:_LONGEST_SETTING]}…") for text in texts]


def _line(cells: Iterable[str]) -> str:
    return f"| {' | '.join(cells)} |"


def _escaped(text: str) -> str:
    """The text on one line, with nothing that Markdown would act on. An underscore within a word is harmless."""
    return re.sub(r"[\\`*\[\]<>|&~$]|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", " ".join(text.split()))
