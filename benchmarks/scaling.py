"""How `past-env bench --out` scales with workers and seeds, as JSON. Run it on a quiet machine.

Each run is the whole command in a new process, with its start-up and its report.
"""

import json
import os
import subprocess
import sys
import time
from tempfile import TemporaryDirectory

import typer


def run(seeds: int, workers: int, options: list[str]) -> tuple[float, float, bytes]:
    """Seconds on the clock, the peak MiB of the largest process, and the summary."""
    with TemporaryDirectory() as folder:
        sizes = ["--seeds", str(seeds), "--workers", str(workers)]
        command = [sys.executable, "-m", "past_env", "bench", "--json", "--out", folder, *sizes, *options]
        began = time.monotonic()
        with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
            summary = process.stdout.read()
            _, status, usage = os.wait4(process.pid, 0)
        if status:
            raise SystemExit("past-env bench failed.")
        return time.monotonic() - began, usage.ru_maxrss / (1024**2 if sys.platform == "darwin" else 1024), summary


def main(seeds: int = 50, family: str | None = None) -> None:
    options = ["--family", family] if family else []
    short, one, two = run(max(1, seeds // 10), 1, options), run(seeds, 1, options), run(seeds, 2, options)
    figures = {
        "seeds": seeds,
        "seconds": {
            "a tenth of the seeds": round(short[0], 1),
            "one worker": round(one[0], 1),
            "two": round(two[0], 1),
        },
        "speed_up": round(one[0] / two[0], 2),
        "peak_mib": {"a tenth of the seeds": round(short[1]), "all": round(one[1])},
        "same_summary": one[2] == two[2],
    }
    print(json.dumps(figures, indent=2))


if __name__ == "__main__":
    typer.run(main)
