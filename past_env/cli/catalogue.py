"""`past-env list` and `past-env show`."""

import inspect
import textwrap
from typing import Annotated

import gymnasium as gym
from typer import Option

from past_env.agents import BASELINES
from past_env.cli.options import Edition, EnvArgs, Include, env_keywords
from past_env.cli.printing import outcome, show, table
from past_env.envs.make import make_chain
from past_env.evaluation.execution.runner import run_chain
from past_env.evaluation.limits import within_limits
from past_env.families import build_chain, known_families

Seed = Annotated[int, Option(help="Which instance of the family.")]
Split = Annotated[str, Option(help="train, test, ood-phrasing, ood-pairing or ood.")]


def list_command(include: Include = None) -> None:
    """List the environments, families and built-in agents."""
    ids = [name for name, spec in gym.registry.items() if str(spec.entry_point).startswith("past_env.")]
    table(["environment"], [[name] for name in ids])
    show()
    rows = [
        (f.name, f.capability, len(build_chain(f, 0, controls=True).sessions), f.question)
        for f in known_families().values()
    ]
    table(("family", "capability", "sessions", "what it tests"), rows, words=4)
    show()
    hosts = [("llm", "A language model, given with --model."), ("command", "An outside program, given with --command.")]
    baselines = [(name, (inspect.getdoc(make) or "").partition("\n")[0]) for name, make in BASELINES.items()]
    table(("agent", "strategy"), [*baselines, *hosts], words=2)


def show_command(
    family: Annotated[str, Option(help="See `past-env list`.")],
    seed: Seed = 0,
    split: Split = "test",
    persistence: Annotated[bool, Option(help="Keep the store between sessions.")] = True,
    controls: Annotated[bool, Option(help="Include the control sessions.")] = False,
    difficulty: Annotated[int, Option(help="1 to 5.")] = 1,
    edition: Edition = None,
    env_arg: EnvArgs = None,
    include: Include = None,
) -> None:
    """Print the transcript of the reference agent on one chain."""
    keywords = {"edition": edition} | env_keywords(env_arg, show_command)
    env = make_chain(
        family=family, split=split, persistence=persistence, controls=controls, difficulty=difficulty, **keywords
    )
    played = run_chain(env, BASELINES["reference"], within_limits("seed", seed))
    (shown,) = env.families.values()
    show(f"{family}, seed {seed} of the {split} split. {shown.question}")
    for number, one in enumerate(played):
        show(f"\n=== Session {number}: {one.session.role} {one.session.control}".rstrip() + f" ===\n\n{one.opening}")
        for action, text, *_ in one.exchanges:
            show(f"\n> {action}\n{textwrap.indent(text, '    ')}".rstrip())
        show(f"\nVerdict: {outcome(one.verdict._asdict())}, score {one.verdict.score:.2f}")
