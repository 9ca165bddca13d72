"""How much faster `--concurrency 16` is than 1 against a stand-in server that takes 100 ms, as JSON."""

import json
import time
from typing import Any

import typer
from stand_in import serving

import past_env


def main(seeds: int = 24, delay: float = 0.1) -> None:
    with serving(delay=delay) as url:

        def run(seeds: int, concurrency: int) -> tuple[float, Any]:
            began, options = time.monotonic(), {"family": "preference", "controls": False, "seeds": seeds}
            summary = past_env.bench("llm", model="stand-in", base_url=url, concurrency=concurrency, **options)
            return time.monotonic() - began, summary

        run(1, 2)  # The client is imported, and the phrasebook compiled.
        (one, alone), (many, together) = run(seeds, 1), run(seeds, 16)
    seconds = {"1": round(one, 1), "16": round(many, 1)}
    print(
        json.dumps(
            {"seeds": seeds, "seconds": seconds, "speed_up": round(one / many, 1), "same_summary": alone == together}
        )
    )


if __name__ == "__main__":
    typer.run(main)
