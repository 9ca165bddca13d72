"""The scripted stand-in for a model, and shorthands for running the llm agent against it."""

import runpy
from functools import cache, partial

import past_env

from support import ROOT

_SCRIPT = runpy.run_path(str(ROOT / "benchmarks/stand_in.py"))
Competent, completion, serving = (_SCRIPT[name] for name in ("Competent", "completion", "serving"))
behind_a_framework, response = _SCRIPT["behind_a_framework"], _SCRIPT["response"]
behind_mem0 = _SCRIPT["behind_mem0"]
SMALL = {"family": "fact-correction", "seeds": 1, "controls": False}


def bench(answer=completion, responses=response, **options):
    with serving(answer, responses=responses) as url:
        return past_env.bench("llm", **{"model": "stand-in", "base_url": url, **SMALL, **options})


@cache
def clean():
    """The summary of a small run against a server with no fault."""
    return bench()


def scores(summary):
    return {name: summary["overall"][name] for name in ("on", "off", "ci", "mech", "steps")}, summary["unscored"]


def passed(mind, **options):
    return bench(partial(completion, mind=mind), **options)["overall"]["pass_on"]
