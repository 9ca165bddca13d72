"""Writing a folder's report.html from a template. A page has no script and fetches nothing."""

from pathlib import Path
from typing import Any

from past_env.core.system.atomic import replacing
from past_env.core.system.terminal import figure, printable
from past_env.evaluation.metrics.cost import money
from past_env.evaluation.metrics.warnings import counted
from past_env.storage.folders import REPORT
from past_env.storage.run_folder import CHAINS

_LONGEST_TEXT = 4000


def write_page(folder: Path, template: str, **values: Any) -> Path:
    from jinja2 import Environment, PackageLoader, StrictUndefined

    pages = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    pages.filters |= {"counted": counted, "figure": figure, "money": money, "shown": _shown}
    with replacing(folder / REPORT) as file:
        file.writelines(pages.get_template(template).generate(**values))
    return folder / REPORT


def _shown(value: object) -> str:
    """Text from a user or an agent, cut to a length that a page can hold."""
    text = str(value)
    if len(text) <= _LONGEST_TEXT:
        return printable(text)
    return f"{printable(text[:_LONGEST_TEXT])}\n[{len(text) - _LONGEST_TEXT:,} more characters are in {CHAINS}]"
