"""`past-env rate`."""

import json
from typing import Annotated

from typer import Option

from past_env.cli.options import Concurrency, EnvArgs, Families, Include, Workers, env_keywords, pairs
from past_env.cli.printing import AsJson, agents_print_to_stderr, progress_bar, show, table
from past_env.cli.summary import labelled


def command(
    agent: Annotated[str, Option(metavar="SPEC", help="A built-in name, module:name or file.py:name.")],
    agent_arg: Annotated[list[str] | None, Option(metavar="KEY=VALUE", help="Passed to the agent's factory.")] = None,
    model: Annotated[str | None, Option(help="For --agent llm: the model's name.")] = None,
    base_url: Annotated[str | None, Option(metavar="URL", help="For llm: an OpenAI-compatible server.")] = None,
    memory: Annotated[str | None, Option(metavar="DESIGN", help="For llm, as in bench.")] = None,
    mechanisms: Annotated[str | None, Option(metavar="LIST", help="For llm, as in bench.")] = None,
    command: Annotated[str | None, Option(metavar="TEMPLATE", help="For --agent command, as in bench.")] = None,
    family: Families = None,
    env_arg: EnvArgs = None,
    include: Include = None,
    split: Annotated[str, Option(help="train, test, ood-phrasing, ood-pairing or ood.")] = "test",
    seed: Annotated[int, Option(help="Decides the chains of every round.")] = 0,
    rounds: Annotated[int, Option(help="The most rounds. A round is one chain of each family at one level.")] = 5,
    isolate: Annotated[bool, Option("--isolate", help="Give each session's agent its own process.")] = False,
    workers: Workers = 1,
    concurrency: Concurrency = 1,
    as_json: AsJson = False,
) -> None:
    """Find the level of the apprentice suite at which an agent gets half of reference's gain."""
    from past_env.evaluation.rating.rate import rate

    shorthands = {"model": model, "base_url": base_url, "memory": memory, "mechanisms": mechanisms, "command": command}
    given = {name: value for name, value in shorthands.items() if value is not None}
    with progress_bar("Rounds") as progress, agents_print_to_stderr():
        found = rate(
            agent,
            family=family or None,
            split=split,
            seed=seed,
            rounds=rounds,
            isolate=isolate,
            workers=workers,
            concurrency=concurrency,
            agent_args=pairs("--agent-arg", agent_arg) | given,
            progress=progress,
            **env_keywords(env_arg, rate, *shorthands),
        )
    if as_json:
        print(json.dumps(found, indent=2))
        return
    rows = [
        (number, row["level"], f"{row['gain']:+z.2f}", f"{row['reference_gain']:+.2f}", f"{row['share']:z.2f}")
        for number, row in enumerate(found["rounds"], 1)
    ]
    table(("round", "level", "gain over chance", "reference's", "share"), rows)
    low, high = found["interval"]
    ends = f"all of it {low}" if low == high else f"from {low} to {high}"
    show(f"\nThe rating of {labelled(agent, found['home']['unbounded'])} is {found['rating']} (95% interval: {ends}).")
    show("That is the level at which it gets half of reference's gain over chance.")
    show(f"It played {found['sessions']:,} sessions. One round at every level would take {found['sweep_sessions']:,}.")
    for warning in found["warnings"]:
        show(f"\nWarning: {warning}")
