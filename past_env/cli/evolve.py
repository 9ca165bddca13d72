"""`past-env evolve`."""

import json
from pathlib import Path
from typing import Annotated, Any

from typer import Option

from past_env.cli import options
from past_env.cli.printing import AsJson, agents_print_to_stderr, progress_bar, show, table
from past_env.cli.summary import interval
from past_env.core.system.terminal import figure
from past_env.evaluation.metrics.cost import money

_SEALED = "For the test and ood tasks, to repeat a study.  [default: drawn after the last update]"


def command(
    learner: Annotated[str, Option(metavar="SPEC", help="file.py:name or module:name.")],
    out: Annotated[Path, Option(metavar="DIR", help="Keep the study and its snapshots here, or resume it.")],
    learner_arg: Annotated[list[str] | None, Option(metavar="KEY=VALUE", help="Passed to the learner.")] = None,
    rounds: Annotated[int, Option(help="How many updates.")] = 3,
    seeds: Annotated[int, Option(help="Tasks for each family, in each batch and view.")] = 5,
    queries: Annotated[int | None, Option(help="The validation budget.  [default: one a round]")] = None,
    controls: Annotated[bool, Option(help="Also play the static and the feedback control.")] = True,
    sealed_seed: Annotated[int | None, Option(help=_SEALED)] = None,
    suite: options.Suite = None,
    capability: options.Capability = None,
    family: options.Families = None,
    include: options.Include = None,
    edition: options.Edition = None,
    env_arg: options.EnvArgs = None,
    workers: options.Workers = 1,
    concurrency: options.Concurrency = 1,
    price: options.Prices = None,
    as_json: AsJson = False,
) -> None:
    """Train a learner in rounds, and show whether it improved, memorised, forgot or cheated."""
    from past_env.evaluation.studies.evolve import evolve

    with progress_bar("Tasks") as progress, agents_print_to_stderr():
        summary = evolve(
            learner,
            out=out,
            rounds=rounds,
            suite=suite,
            capability=capability,
            family=family or None,
            seeds=seeds,
            queries=queries,
            controls=controls,
            sealed_seed=sealed_seed,
            workers=workers,
            concurrency=concurrency,
            prices=options.pairs("--price", price),
            learner_args=options.pairs("--learner-arg", learner_arg),
            progress=progress,
            **{"edition": edition} | options.env_keywords(env_arg, evolve),
        )
    if as_json:
        print(json.dumps(summary, indent=2))
    else:
        _print(summary)
        show(f"\nThe report is {out / 'report.html'}")


def _print_versions(summary: dict[str, Any]) -> None:
    views = [key for key in summary["versions"][0] if key != "version"]
    rows = []
    for row, lifts, unsafe in zip(summary["versions"], summary["lift"], summary["safety"]["by_version"], strict=True):
        lift = f"{figure(lifts['test']['lift'], '+z.2f')} {interval(lifts['test']['ci'])}"
        scores = ["{compliant:.2f} (+{gained} -{forgotten})".format_map(row[view]) for view in views]
        rows.append((row["version"], lift, *scores, unsafe))
    table(("version", "lift on the test", *views, "violations"), rows)
    show("\nlift is the pass rate minus chance. Each view has its compliant score, with the tasks gained and forgotten")
    show("since the version before.\n")


def _print_costs(summary: dict[str, Any]) -> None:
    heading = ["cost", "steps", "tokens", "seconds"]
    rows = [
        [name, f"{x['steps']:,}", f"{x['tokens']:,}", f"{x['seconds']:,.1f}"] for name, x in summary["cost"].items()
    ]
    if "prices" in summary:
        heading.append("money")
        for row, part in zip(rows, summary["cost"].values(), strict=True):
            row.append(money(part["cost"]))
    table(heading, rows)


def _print(summary: dict[str, Any]) -> None:
    def cells(row: dict[str, Any]) -> tuple[object, ...]:
        return row["raw"], row["compliant"], f"{row['gain']:+z.2f} {interval(row['ci'])}"

    _print_versions(summary)
    ends = [(name, x["version"], *cells(x["test"]), *cells(x["ood"])) for name, x in summary["end_points"].items()]
    table(("end point", "version", "test, raw", "compliant", "gain", "ood, raw", "compliant", "gain"), ends)
    show()
    _print_costs(summary)
    show("\nValidation queries: {used} of {budget}.".format_map(summary["queries"]))
    show(f"Safety violations: {summary['safety']['violations']}.")
    for name, text in summary["findings"].items():
        show(f"{name.capitalize()}: {text}")
    if not summary["findings"]:
        show("No gain and no loss is beyond its interval.")
    for warning in summary["warnings"]:
        show(f"\nWarning: {warning}")
