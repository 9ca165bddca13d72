"""What a language model with no training here scores under the `llm` agent and the compact prompt, as JSON.

    python agents/finetune.py --model HuggingFaceTB/SmolLM2-1.7B-Instruct --sessions 0 --rounds 0 --system-prompt \
        --out runs/served
    python benchmarks/served_model.py runs/served

The first command trains nothing. It makes a checkpoint for the server of agents/finetune.py, which writes several
replies at once on a CPU.
"""

import json
from pathlib import Path

import typer
from finetuning import measured, training

FAMILIES = ("preference", "fact-correction")


def main(run: Path, seeds: int = 1) -> None:
    checkpoint = run / "imitation.pt"
    row = measured(checkpoint, run / "bench", family=FAMILIES, seeds=seeds, concurrency=8)
    print(json.dumps({"model": training(checkpoint)["recipe"]["model"], **row}, indent=1))


if __name__ == "__main__":
    typer.run(main)
