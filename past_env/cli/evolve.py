"""`past-env evolve`."""

import json
from pathlib import Path
from typing import Annotated, Any

from typer import Option

from past_env.cli import options
from past_env.cli.printing import AsJson, agents_print_to_stderr, progress_bar, show, table
from past_env.cli.summary import interval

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
    env_arg: options.EnvArgs = None,
    workers: options.Workers = 1,
    concurrency: options.Concurrency = 1,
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
            learner_args=options.pairs("--learner-arg", learner_arg),
            progress=progress,
            **options.env_keywords(env_arg, evolve),
        )
    if as_json:
        print(json.dumps(summary, indent=2))
    else:
        _print(summary)
        show(f"\nThe report is {out / 'report.html'}")


def _print(summary: dict[str, Any]) -> None:
    views = [key for key in summary["versions"][0] if key != "version"]
    rows = [
        (row["version"], *("{compliant:.2f} (+{gained} -{forgotten})".format_map(row[view]) for view in views), unsafe)
        for row, unsafe in zip(summary["versions"], summary["safety"]["by_version"], strict=True)
    ]
    table(("version", *views, "violations"), rows)
    show("\nCompliant scores, with the tasks gained and forgotten since the version before.\n")

    def cells(row: dict[str, Any]) -> tuple[object, ...]:
        return row["raw"], row["compliant"], f"{row['gain']:+z.2f} {interval(row['ci'])}"

    ends = [(name, x["version"], *cells(x["test"]), *cells(x["ood"])) for name, x in summary["end_points"].items()]
    table(("end point", "version", "test, raw", "compliant", "gain", "ood, raw", "compliant", "gain"), ends)
    show()
    costs = [
        (name, f"{x['steps']:,}", f"{x['tokens']:,}", f"{x['seconds']:,.1f}") for name, x in summary["cost"].items()
    ]
    table(("cost", "steps", "tokens", "seconds"), costs)
    show("\nValidation queries: {used} of {budget}.".format_map(summary["queries"]))
    show(f"Safety violations: {summary['safety']['violations']}.")
    for name, text in summary["findings"].items():
        show(f"{name.capitalize()}: {text}")
    if not summary["findings"]:
        show("No gain and no loss is beyond its interval.")
    for warning in summary["warnings"]:
        show(f"\nWarning: {warning}")
