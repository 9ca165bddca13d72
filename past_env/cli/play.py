"""`past-env play`. It prints what an agent may see and no more, until the chain ends."""

import json
import shlex
import sys
from contextlib import suppress
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from past_env.cli.options import Edition, EnvArgs, Include, env_keywords
from past_env.cli.printing import outcome, show, table
from past_env.core.errors import UsageError
from past_env.evaluation.execution.play import PlayFolder
from past_env.storage.play_folder import holds_chain

_PROMPT_HELP = (
    'Type a call such as: mail_search query="budget plan". JSON works too. "tools" lists them, "quit" leaves.'
)


def command(
    folder: Annotated[Path, Argument(metavar="DIR", help="Where the chain is kept.")],
    action: Annotated[str | None, Argument(help='One call as JSON, or "-" to read it from standard input.')] = None,
    family: Annotated[str | None, Option(help="Start a chain of this family.")] = None,
    world: Annotated[Path | None, Option(metavar="FILE", help="Start the chain of this world file.")] = None,
    seed: Annotated[int | None, Option(help="Start a chain with this seed.  [default: 0]")] = None,
    split: Annotated[str | None, Option(help="Start a chain from this split.  [default: test]")] = None,
    no_persistence: Annotated[bool, Option("--no-persistence", help="Start a chain whose store is wiped.")] = False,
    controls: Annotated[bool, Option("--controls", help="Start a chain that has its control sessions.")] = False,
    edition: Edition = None,
    env_arg: EnvArgs = None,
    show_session: Annotated[bool, Option("--show", help="Print the current session's opening and the tools.")] = False,
    include: Include = None,
) -> None:
    """Play a chain yourself, at a prompt or one call a command."""
    starting = (
        no_persistence
        or controls
        or any(option is not None for option in (family, world, seed, split, edition, env_arg or None))
    )
    if action is not None and (starting or show_session):
        raise UsageError("Give an action by itself, with no options.")
    at_prompt = not (starting or show_session) and action is None
    if starting or (at_prompt and not holds_chain(folder)):
        keywords = {"edition": edition} | env_keywords(env_arg, PlayFolder.start)
        game = PlayFolder.start(
            folder, family, seed or 0, split or "test", not no_persistence, controls, world, keywords
        )
    else:
        game = PlayFolder.open(folder)
    if action is not None:
        _step(game, sys.stdin.read() if action == "-" else action)
    elif game.over:
        _results(game)
    else:
        show(game.opening + "\n")
        _tools(game)
        if at_prompt:
            _prompt(game)
        else:
            example = """'{"name": "mail_search", "arguments": {"query": "budget"}}'"""
            show(f"\nMake a call with: past-env play {shlex.quote(str(folder))} {example}")


def _prompt(game: PlayFolder) -> None:
    with suppress(ImportError):
        import readline  # noqa: F401 (importing it gives the prompt history and editing)
    show(f"\n{_PROMPT_HELP}")
    while not game.over:
        try:
            line = input("\n> ").strip()
        except EOFError:
            return
        if line in ("quit", "exit"):
            return
        if line in ("tools", "help"):
            _tools(game)
        elif line:
            try:
                action = line if line.startswith("{") else _as_json(line)
            except ValueError:
                show(_PROMPT_HELP)
            else:
                _step(game, action)


def _as_json(line: str) -> str:
    name, *pairs = shlex.split(line)
    arguments = dict(pair.replace("\\n", "\n").split("=", 1) for pair in pairs)
    return json.dumps({"name": name, "arguments": arguments}, ensure_ascii=False)


def _step(game: PlayFolder, action: str) -> None:
    entry = game.step(action)
    if entry.last:
        _results(game)
    else:
        if entry.verdict:
            show("=== That session is over. A new session begins. ===\n")
        show(entry.text)
        if entry.verdict and game.has_new_tools():
            show("\nThe tools have changed.")
            _tools(game)


def _tools(game: PlayFolder) -> None:
    show("Tools (? marks an optional argument):")
    for tool in game.tools():
        show(f"  {tool.name}({tool.signature}): {tool.signature.summary}")
        for name, schema in tool.signature.schema()["properties"].items():
            if hint := schema.get("description") or ", ".join(schema.get("enum", ())):
                show(f"      {name}: {hint}")


def _results(game: PlayFolder) -> None:
    header = game.header
    arm = "on" if header.persistence else "off"
    show(f"The chain is over: {header.family}, seed {header.seed} of the {header.split} split, persistence {arm}.\n")
    rows = [(v["session"], v["role"], outcome(v), float(v["score"])) for v in game.current_verdicts()]
    table(("session", "role", "verdict", "score"), rows, words=3)
