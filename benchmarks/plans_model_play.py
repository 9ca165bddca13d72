"""Grade again what a language model did in `schedule` and `itinerary`, by the grader and by the independent check.

benchmarks/results/plans-model-play.json has each chain's keywords and, for each session, the model's calls other than
those that only read. This replays them, and writes both results into that file.
"""

import json
import runpy
from pathlib import Path

from past_env.envs.make import make_chain
from past_env.language.plans.itinerary import read_repair

ROOT = Path(__file__).parent.parent
RESULTS = ROOT / "benchmarks/results/plans-model-play.json"
CHECKS = runpy.run_path(str(ROOT / "tests/plan_checks.py"))


def is_valid(family, session, state, failed):
    """Whether the independent check accepts the bookings in this state."""
    if family == "schedule":
        return CHECKS["WeekCheck"](session, state).valid()
    codes = next((change.after["codes"] for change in reversed(state.journal) if change.key == "travel bookings"), ())
    check = CHECKS["TripCheck"](session, state)
    return check.valid_repair(codes, failed) if failed else check.valid(codes)


def regrade(chain):
    env = make_chain(family=chain["family"], **chain["keywords"])
    env.reset(seed=chain["seed"])
    for played in chain["sessions"]:
        session, valid, failed = env.episode.session, [], None
        for action in played["calls"]:
            if action["name"] == "finish" and not env.episode.withheld:
                valid.append(is_valid(chain["family"], session, env.episode.state, failed))
            observation, reward, _, _, info = env.step(action)
            failed = failed or read_repair(observation["text"])
        verdict = info["verdict"]
        played |= {"role": session.role, "reward": round(reward, 3), "passed": verdict["passed"], "valid": all(valid)}


if __name__ == "__main__":
    chains = json.loads(RESULTS.read_text("utf-8"))
    for one in chains:
        regrade(one)
    RESULTS.write_text("[\n" + ",\n".join(map(json.dumps, chains)) + "\n]\n", "utf-8")
