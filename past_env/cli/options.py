"""The options that several commands share."""

import json
import sys
from collections.abc import Callable
from contextlib import redirect_stdout
from inspect import signature
from pathlib import Path
from typing import Annotated, Any

from typer import Option

from past_env.core.errors import UsageError, quoted
from past_env.core.system.loading import load_module
from past_env.language import lexicon
from past_env.language.editions import DEFAULT_EDITION


def _included(sources: list[str] | None) -> list[str] | None:
    with redirect_stdout(sys.stderr):
        for source in sources or ():
            lexicon.register_used_by(load_module(source))
    return sources


_OPTION_NAMES = {"prices": "price", "agent_args": "agent-arg", "persistence": "no-persistence"}
"""The options that are not named as their keywords are."""
_INCLUDE = "Run this Python file or module first, for the families and tools that it registers."
Include = Annotated[list[str] | None, Option(metavar="FILE", help=_INCLUDE, callback=_included)]
Suite = Annotated[str | None, Option(help="In place of the 26 families: apprentice, lifelong, planning or tools.")]
Background = Annotated[Path | None, Option(metavar="FILE", help="A world file to run the families on top of.")]
Edition = Annotated[int | None, Option(help=f"The edition of the content, 1 or 2.  [default: {DEFAULT_EDITION}]")]
Capability = Annotated[str | None, Option(help="Only the families of this capability.")]
Families = Annotated[list[str] | None, Option(help="Only this family. Repeat it for several.")]
EnvArgs = Annotated[list[str] | None, Option(metavar="KEY=VALUE", help="A keyword of the environment.")]
Prices = Annotated[
    list[str] | None,
    Option(metavar="KIND=AMOUNT", help="What a million input, cached_input or output tokens cost. Repeat it for each."),
]
Workers = Annotated[int, Option(help="Processes to run chains in.")]
Concurrency = Annotated[int, Option(help="Threads to run chains in, for an agent that waits for a server.")]


def pairs(option: str, given: list[str] | None) -> dict[str, str]:
    """The values of a repeated KEY=VALUE option, as text."""
    for text in given or ():
        if "=" not in text[1:]:
            raise UsageError(f"{option} takes KEY=VALUE, not {quoted(text)}.")
    return dict(text.split("=", 1) for text in given or ())


def env_keywords(given: list[str] | None, function: Callable[..., Any], *own: str) -> dict[str, Any]:
    """The keywords that --env-arg gives. A value is JSON if it can be, and text otherwise.

    The parameters of `function`, and the names in `own`, have options of their own and are refused. Only
    `edition` can be given either way.
    """
    found: dict[str, Any] = {}
    for key, text in pairs("--env-arg", given).items():
        if key != "edition" and key in (*signature(function).parameters, *own):
            option = _OPTION_NAMES.get(key, key.replace("_", "-"))
            raise UsageError(f"{key} is an option of its own, so give --{option}.")
        try:
            found[key] = json.loads(text.lower() if text in ("True", "False") else text)
        except (ValueError, RecursionError):
            found[key] = text
    return found
