"""What a real served model scores, with native tool calls and with the text protocol, as JSON.

transformers serve HuggingFaceTB/SmolLM2-135M-Instruct --host 127.0.0.1 --port 8000 --device cpu --dtype float32
python benchmarks/served_model.py HuggingFaceTB/SmolLM2-135M-Instruct http://127.0.0.1:8000/v1 runs/served
"""

import json
from pathlib import Path
from typing import Any

import typer

import past_env

FAMILIES = ("preference", "report-routine", "waiver", "fact-correction")


def scored(model: str, base_url: str, out: Path, protocol: str, **options: Any) -> dict[str, Any]:
    args = {"protocol": protocol, "max_tokens": 64, "temperature": 0, "request_timeout": 600}
    options = {"family": FAMILIES, "controls": False, "max_steps": 4, **options}
    summary = past_env.bench("llm", model=model, base_url=base_url, agent_args=args, out=out / protocol, **options)
    figures = {key: summary["overall"][key] for key in ("on", "off", "delta", "pass_on", "pass_off")}
    return figures | {key: summary[key] for key in ("sessions", "unscored", "usage", "warnings")}


def main(model: str, base_url: str, out: Path, seeds: int = 1) -> None:
    found = {protocol: scored(model, base_url, out, protocol, seeds=seeds) for protocol in ("native", "text")}
    print(json.dumps({"model": model, "seeds": seeds, "protocols": found}, indent=1))


if __name__ == "__main__":
    typer.run(main)
