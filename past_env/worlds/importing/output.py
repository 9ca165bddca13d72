"""Writing an imported world. The output file is replaced only once the new world is whole and known to load."""

import json
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import yaml

from past_env.core.errors import UsageError
from past_env.core.system.atomic import replacing
from past_env.worlds import document
from past_env.worlds.importing.records import too_large
from past_env.worlds.loading import load_world


class _Dumper(getattr(yaml, "CSafeDumper", yaml.SafeDumper)):  # type: ignore[misc]
    """Asks for text of several lines as a block, which people can read and edit."""

    def represent_text(self, text: str) -> Any:
        return self.represent_scalar("tag:yaml.org,2002:str", text, style="|" if "\n" in text else None)


_Dumper.add_representer(str, _Dumper.represent_text)


def write_world(world: dict[str, Any], out: Path) -> None:
    """Write JSON if the file's name ends in .json, and otherwise YAML."""
    with TemporaryDirectory() as scratch:
        draft = Path(scratch, "world.json" if out.suffix.lower() == ".json" else "world.yaml")
        with draft.open("w", encoding="utf-8", newline="") as file:
            if draft.suffix == ".json":
                json.dump(world, file, ensure_ascii=False)
            else:
                yaml.dump(world, file, Dumper=_Dumper, allow_unicode=True, sort_keys=False, width=120)
        if draft.stat().st_size > document.LARGEST_FILE:
            raise too_large()
        try:
            load_world(draft)
        except UsageError as error:
            if "holds at most" in str(error):
                raise too_large() from None
            raise UsageError(f"The result is no valid world, so nothing was written: {error}") from None
        with draft.open(encoding="utf-8", newline="") as source, replacing(out) as target:
            shutil.copyfileobj(source, target)
