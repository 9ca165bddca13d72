"""GRPO on a language model, with TRL. It needs the `trl` extra.

    python agents/grpo.py --model Qwen/Qwen3-4B --reader-model Qwen/Qwen3-4B --reader-url http://127.0.0.1:8000/v1

The reader is a frozen model behind a server. It judges what the policy stores, by playing the probes from it. To train
on whole chains with no reader, see docs/training-language-models.md.
"""

from pathlib import Path
from typing import Any

import typer
from trl import GRPOConfig, GRPOTrainer

import past_env


def trainer(model: Any, tokenizer: Any, reader: dict[str, str], chains: dict[str, Any], **config: Any) -> GRPOTrainer:
    arguments = past_env.trl_arguments("llm", reader_args=reader, own_share=0.25, **chains)
    return GRPOTrainer(model, processing_class=tokenizer, args=GRPOConfig(report_to="none", **config), **arguments)


def main(
    model: str = typer.Option(),
    reader_model: str = typer.Option(),
    reader_url: str = typer.Option(),
    capability: str = "update",
    seeds: int = 1000,
    out: Path = Path("runs/grpo"),
) -> None:
    reader, chains = {"model": reader_model, "base_url": reader_url}, {"capability": capability, "seeds": seeds}
    training = trainer(model, None, reader, chains, output_dir=str(out), max_completion_length=8192)
    training.train()
    training.save_model()


if __name__ == "__main__":
    typer.run(main)
