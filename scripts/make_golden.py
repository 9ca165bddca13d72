"""Rewrite the golden digests, after a deliberate change to what a seed generates."""

import json
from pathlib import Path

from past_env import list_families
from past_env.evaluation.content import content_digest

if __name__ == "__main__":
    digests = {name: content_digest(name) for name in list_families()}
    (Path(__file__).parent.parent / "tests/envs/golden.json").write_text(json.dumps(digests, indent=2) + "\n")
