"""`past-env serve`: one session of a play folder, over the Model Context Protocol."""

import json
import sys
import time
from pathlib import Path
from threading import Event
from typing import Annotated, Any

from typer import Argument, Option

from past_env.cli.options import Edition, EnvArgs, Include, env_keywords
from past_env.core.errors import UsageError
from past_env.evaluation.execution.play import PlayFolder
from past_env.storage.play_folder import holds_chain

_LINGERING = 1.0
"""The seconds for a client to take its last answer and leave."""


def command(
    folder: Annotated[Path, Argument(metavar="DIR", help="Where the chain is kept, as for play.")],
    family: Annotated[str | None, Option(help="Start a chain of this family, if DIR holds none.")] = None,
    seed: Annotated[int | None, Option(help="Its seed.  [default: 0]")] = None,
    split: Annotated[str | None, Option(help="Its split.  [default: test]")] = None,
    no_persistence: Annotated[bool, Option("--no-persistence", help="Wipe its store between sessions.")] = False,
    edition: Edition = None,
    env_arg: EnvArgs = None,
    http: Annotated[bool, Option("--http", help="Serve over HTTP, and not standard input and output.")] = False,
    host: Annotated[str, Option(help="Where to listen, with --http.")] = "127.0.0.1",
    port: Annotated[int, Option(min=0, max=65535, help="With --http. 0 takes a free one.")] = 8765,
    include: Include = None,
) -> None:
    """Serve a chain's current session over MCP. Run it again, with a fresh client, for the next."""
    from past_env.integrations.mcp import OVER, ServedSession, over_http, over_stdio

    keywords = {"edition": edition} | env_keywords(env_arg, PlayFolder.start)
    if not holds_chain(folder):
        PlayFolder.start(folder, family, seed or 0, split or "test", not no_persistence, False, keywords=keywords)
    game = PlayFolder.open(folder)
    ended = Event()
    asked_for = {"family": family, "seed": seed, "split": split, "persistence": False if no_persistence else None}
    held = game.header.env_keywords() | {"seed": game.header.seed}
    if held.get("background") and isinstance(background := keywords.get("background"), str):
        keywords["background"] = str(Path(background).expanduser().resolve())  # As the folder records it.
    for name, given in (asked_for | keywords).items():
        if given not in (None, held.get(name)):
            raise UsageError(f"{folder} holds a chain with another {name}. Use another folder.")
    if game.over:
        raise UsageError(f"This chain is over. See its results with: past-env play {folder} --show")
    session = len(game.verdicts)

    def step(action: dict[str, Any]) -> str:
        entry = None if ended.is_set() else game.step(json.dumps(action, ensure_ascii=False), session)
        if entry and not entry.verdict:
            return entry.text
        ended.set()
        return OVER

    tools = [tool.schema() for tool in game.tools()]
    if not http:
        over_stdio(ServedSession(game.opening, tools, step))
        return
    with over_http(ServedSession(game.opening, tools, step), host, port) as address:
        print(f"Serving one session at {address}", file=sys.stderr, flush=True)
        ended.wait()
        time.sleep(_LINGERING)
