"""`past-env examples`."""

import filecmp
import shutil
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import past_env
from past_env.cli.printing import show
from past_env.evaluation.metrics.warnings import counted
from past_env.storage.folders import usable_path


def command(
    folder: Annotated[Path, Argument(metavar="DIR", help="The folder in which to put agents/ and worlds/.")],
    overwrite: Annotated[bool, Option("--overwrite", help="Replace files that differ from the examples.")] = False,
) -> None:
    """Copy the example agents and worlds into a folder. A file that you have changed is kept."""
    folder, source = usable_path(folder), _source()
    copied = 0
    for example in sorted([*source.glob("agents/*.*"), *source.glob("worlds/*.*")]):
        target = folder / example.relative_to(source)
        if target.exists():
            if filecmp.cmp(example, target, shallow=False):
                continue
            if not overwrite:
                show(f"Kept {target}, which differs from the example. --overwrite replaces it.")
                continue
            show(f"Replacing {target}.")
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(example, target)
        copied += 1
    show(f"Copied {counted(copied, 'file')} into {folder / 'agents'} and {folder / 'worlds'}.")


def _source() -> Path:
    """The folder with agents/ and worlds/. A wheel installs it beside the package, and a checkout is that folder."""
    root = Path(past_env.__file__).parents[1]
    installed = root / "past-env-examples"
    return installed if installed.is_dir() else root
