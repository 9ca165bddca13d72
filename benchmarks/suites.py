"""`reference` on the planning and tool families, as JSON."""

import json

import typer

import past_env


def main(seeds: int = 10) -> None:
    found = {}
    for suite in ("planning", "tools"):
        summary = past_env.bench(suite=suite, seeds=seeds)
        for name, row in (summary["families"] | summary["capabilities"]).items():
            found[name] = {key: row.get(key) for key in ("lift", "delta", "pass_on", "pass_off", "chance")}
    print(json.dumps({"seeds": seeds, "rows": found}, indent=1))


if __name__ == "__main__":
    typer.run(main)
