"""`past-env audit`."""

from itertools import groupby
from typing import Annotated

from typer import Exit, Option

from past_env.cli.printing import progress_bar, show, table
from past_env.envs.chain import chosen_families
from past_env.evaluation.audit import audit
from past_env.evaluation.chance import chance
from past_env.families.story import SPLITS

_SHOWN = 3


def command(
    family: Annotated[list[str] | None, Option(help="Only this family. Repeat it for several.")] = None,
    split: Annotated[list[str] | None, Option(help="Only this split. Repeat it for several.")] = None,
    seeds: Annotated[int, Option(help="Chains for each family and split.")] = 5,
    difficulty: Annotated[int, Option(help="1, 2 or 3.")] = 1,
    workers: Annotated[int, Option(help="Processes to run chains in.")] = 1,
) -> None:
    """Check that the families are solvable, need memory, leak nothing, and are graded fairly."""
    splits = list(dict.fromkeys(split or SPLITS))
    with progress_bar("Families and splits") as progress:
        faults = audit(family or None, splits, seeds, difficulty, workers, progress)
    names = chosen_families(None, family or None)
    rows = [(name, chance(name, splits[0]), sum(fault.family == name for fault in faults)) for name in names]
    table(("family", "chance", "faults"), rows)
    show()
    for (name, where, gate), group in groupby(sorted(faults, key=lambda fault: fault[:3]), lambda fault: fault[:3]):
        texts = [fault.text for fault in group]
        more = f" And {len(texts) - _SHOWN} more." * (len(texts) > _SHOWN)
        show(f"{name}, {where} split, {gate.replace('_', ' ')}: {' '.join(texts[:_SHOWN])}{more}")
    scope = f"{seeds} seed{'s' * (seeds > 1)} of {', '.join(splits)}"
    show(f"The audit failed on {scope}." if faults else f"Every gate holds on {scope}.")
    if faults:
        raise Exit(1)
