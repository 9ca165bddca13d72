"""What a real served model scores with the compact prompt, as JSON. The first three commands are llama.cpp's.

python convert_hf_to_gguf.py SmolLM2-1.7B-Instruct --outtype f16 --outfile f16.gguf
llama-quantize f16.gguf q4_0.gguf Q4_0
llama-server --model q4_0.gguf --host 127.0.0.1 --port 8000 --ctx-size 4096 --parallel 1 --offline
python benchmarks/served_model.py SmolLM2-1.7B-Instruct http://127.0.0.1:8000/v1 runs/served
"""

import json
from pathlib import Path
from typing import Annotated, Any

import typer

import past_env

FAMILIES = ("preference", "report-routine", "waiver", "fact-correction")


def scored(model: str, base_url: str, out: Path, protocol: str, **options: Any) -> dict[str, Any]:
    args = {"protocol": protocol, "max_tokens": 160, "temperature": 0, "request_timeout": 1800}
    options = {"family": FAMILIES, "controls": False, "max_steps": 12, **options}
    summary = past_env.bench("llm", model=model, base_url=base_url, agent_args=args, out=out / protocol, **options)
    figures = {key: summary["overall"][key] for key in ("on", "off", "delta", "pass_on", "pass_off", "causes")}
    return figures | {key: summary[key] for key in ("sessions", "unscored", "usage", "warnings")}


def main(
    model: str,
    base_url: str,
    out: Path,
    seeds: int = 1,
    family: Annotated[list[str], typer.Option()] = FAMILIES,
    protocol: Annotated[list[str], typer.Option()] = ("compact",),
) -> None:
    found = {name: scored(model, base_url, out, name, seeds=seeds, family=family) for name in protocol}
    print(json.dumps({"model": model, "seeds": seeds, "families": family, "protocols": found}, indent=1))


if __name__ == "__main__":
    typer.run(main)
