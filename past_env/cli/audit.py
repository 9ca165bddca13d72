"""`past-env audit`."""

from itertools import groupby
from pathlib import Path
from typing import Annotated

from typer import Exit, Option

from past_env.cli.options import Background, Edition, Families, Include, Suite, Workers
from past_env.cli.printing import progress_bar, show, table
from past_env.core.errors import UsageError, require_known
from past_env.envs.chain import chosen_families
from past_env.evaluation.audit.audit import audit
from past_env.evaluation.audit.world_solvable import audit_world
from past_env.evaluation.limits import within_limits
from past_env.evaluation.metrics.chance import chance
from past_env.evaluation.metrics.warnings import counted
from past_env.families import SUITES, known_families
from past_env.families.apprentice.dials import DEFAULT_LEVEL
from past_env.language.editions import DEFAULT_EDITION
from past_env.tasks.splits import SPLITS
from past_env.worlds.loading import load_world

_SHOWN = 3
_LEVELS = f"A level, for families that have levels. Repeat it for several.  [default: {DEFAULT_LEVEL}]"


def command(
    family: Families = None,
    split: Annotated[list[str] | None, Option(help="Only this split. Repeat it for several.")] = None,
    seeds: Annotated[int, Option(help="Chains for each family and split.")] = 5,
    difficulty: Annotated[int, Option(help="1 to 5.")] = 1,
    edition: Edition = None,
    level: Annotated[list[int] | None, Option(help=_LEVELS)] = None,
    workers: Workers = 1,
    suite: Suite = None,
    world: Annotated[Path | None, Option(metavar="FILE", help="Carry out what this world file expects.")] = None,
    background: Background = None,
    include: Include = None,
) -> None:
    """Check that the families are solvable, need memory, leak nothing, and are graded fairly."""
    within_limits("seeds", seeds)
    within_limits("workers", workers)
    if world:
        if family or suite or background:
            raise UsageError("Give a world by itself, with no family, suite or background.")
        _world(world)
        return
    if suite:
        require_known("suite", suite, SUITES)
    names = chosen_families(suite, family or None)
    splits = list(dict.fromkeys(split or SPLITS))
    edition = DEFAULT_EDITION if edition is None else edition
    levels = [within_limits("level", one) for one in dict.fromkeys(level or [DEFAULT_LEVEL])]
    if level and any("level" not in known_families()[name].keywords for name in names):
        raise UsageError("Only the apprentice suite has levels, and the families graded by cost. Leave out --level.")
    asked = [{"level": one} for one in levels] if level else [{}]
    families, *_ = ([known_families()[name].with_options(options) for name in names] for options in asked)
    with progress_bar("Families and splits") as progress:
        faults = audit(
            names,
            splits,
            seeds,
            difficulty,
            workers,
            progress,
            str(background) if background else None,
            edition,
            levels,
        )
    rows = [
        (
            one.name,
            "-" if one.by_cost else chance(one.name, splits[0], one, edition),
            sum(x.family == one.name for x in faults),
        )
        for one in families
    ]
    table(("family", "chance", "faults"), rows)
    show()
    for name in names:
        for gate, reason in known_families()[name].exempt.items():
            show(f"{name} is exempt from {gate.replace('_', ' ')}: {reason}")
    for (name, where, gate), group in groupby(sorted(faults, key=lambda fault: fault[:3]), lambda fault: fault[:3]):
        texts = [fault.text for fault in group]
        more = f" And {len(texts) - _SHOWN} more." if len(texts) > _SHOWN else ""
        show(f"{name}, {where} split, {gate.replace('_', ' ')}: {' '.join(texts[:_SHOWN])}{more}")
    scope = f"{counted(seeds, 'seed')} of {', '.join(splits)}"
    show(f"The audit failed on {scope}." if faults else f"Every gate holds on {scope}.")
    if faults:
        raise Exit(1)


def _world(path: Path) -> None:
    if load_world(path).is_sandbox:
        show(f"{path} is a valid world. It has no sessions, so there is nothing to carry out.")
        return
    faults, notes = audit_world(path)
    for line in (*notes, *faults):
        show(line)
    if faults:
        raise Exit(1)
    show(f"All that {path} expects can be met.")
