"""Fill the tables of the README and the docs from benchmarks/results/.

A table stands between `<!-- table: NAME -->` and `<!-- end -->`, and NAME is one of the functions below.
"""

import json
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import fmean
from typing import Any

from past_env.families import CAPABILITIES

ROOT = Path(__file__).parent.parent
PAGES = (ROOT / "README.md", ROOT / "docs/results.md")
PROBES = ("near", "far")
_MODEL_COLUMNS = ("chains an arm", "passed, on", "passed, off", "chance", "lift", "95% interval")
Rows = Iterator[Sequence[object]]


def results(name: str) -> Any:
    return json.loads((ROOT / f"benchmarks/results/{name}.json").read_text("utf-8"))


def result_lines(name: str) -> list[Any]:
    return [json.loads(line) for line in (ROOT / f"benchmarks/results/{name}.jsonl").read_text("utf-8").splitlines()]


def baselines() -> Rows:
    yield "agent", "lift", "95% interval", "Δ", "Mech", "passed, on", "passed, off"
    for agent, row in results("baselines")["agents"].items():
        yield f"`{agent}`", *_lift(row), f"{row['delta']:+z.2f}", row["mech"], row["pass_on"], row["pass_off"]


def headline() -> Rows:
    heading, *rows = baselines()
    yield heading[:4]
    yield from (row[:4] for row in rows if row[0] in ("`reference`", "`append-only`", "`latest-only`", "`forgetful`"))


def overview() -> Rows:
    """One figure for each suite and kind of agent, from the same results as the tables that follow it."""
    yield "suite", "figure", "no memory (scripted)", "`reference` (scripted)", "trained policy", "model play"
    curves, ppo, play = (
        result_lines("apprentice-curves"),
        results("apprentice-learning"),
        results("apprentice-model-play"),
    )
    for level in (1, 3, 5):
        scripted = (
            fmean(row["probes"] for row in curves if (row["level"], row["agent"]) == (level, agent))
            for agent in ("forgetful", "reference")
        )
        trained = fmean(run["text"]["mean"] for run in ppo.values() if run["level"] == level)
        model = [fmean(chain["model"][1:]) for chain in play if chain["level"] == level]
        yield f"apprentice, level {level}", "cases right", *scripted, f"{trained:.2f} (PPO)", _mean_or_none(model)
    agents, sessions = results("baselines")["agents"], results("model-play")
    from_tokens = f"{results('tokens')['ppo']['test']['mean']:.2f} (PPO from tokens, update families)"
    scripted_at = {
        "1": (agents["forgetful"]["pass_on"], agents["reference"]["pass_on"], from_tokens),
        "5": (None, results("judgment")["agents"]["reference"][4], None),
    }
    for difficulty, chains in sessions.items():
        passed = [not cause for chain in chains for role, cause in chain["sessions"] if role in PROBES]
        yield f"26 families, difficulty {difficulty}", "probes passed", *scripted_at[difficulty], fmean(passed)
    tuned = results("finetuning")["rows"]["final"]["pass_on"]
    yield "3 of the 26 families", "probes passed", None, None, f"{tuned:.2f} (a fine-tuned 135M language model)", None
    for chain in results("plans-model-play"):
        if (level := chain["keywords"]["level"]) > 1:
            row = results("plans")["families"][chain["family"]][str(level)]
            probes = fmean(session["reward"] for session in chain["sessions"][-2:])
            yield f"`{chain['family']}`, level {level}", "reward", row["off"], row["on"], None, probes
    negotiated = results("negotiation")["levels"]["5"]
    scripted = (negotiated[name]["reward"] for name in ("reference, off", "reference"))
    yield "`negotiate`, level 5", "reward", *scripted, None, results("negotiation-model-play")["5"][-1]


def apprentice() -> Rows:
    rows = result_lines("apprentice-curves")
    yield "level", "chance", "`forgetful`", "`nearest`", "`reference`", "its last third, by family", "its most seconds"
    for level in sorted({row["level"] for row in rows}):
        played = {
            agent: [row for row in rows if (row["level"], row["agent"]) == (level, agent)]
            for agent in ("forgetful", "nearest", "reference")
        }
        best = played["reference"]
        yield (
            level,
            fmean(row["chance"] for row in best),
            *(fmean(row["probes"] for row in families) for families in played.values()),
            ", ".join(f"{row['last_third']:.2f}" for row in best),
            f"{max(row['most_seconds'] for row in best):.1f}",
        )


def apprentice_ppo() -> Rows:
    yield "run", "steps", "seconds", "cases right", "share of the way to `reference`", "as arrays, on", "off", "`ood`"
    for name, run in results("apprentice-learning").items():
        last, arrays = run["curve"][-1], run["arrays"]
        shares = run["text"]["mean"], run["share_of_the_way"], arrays["on"], arrays["off"], arrays["ood"]
        yield name, f"{last['steps']:,}", last["seconds"], *shares


def apprentice_model_play() -> Rows:
    yield "family", "level", "seed", "chance", "model", "`reference`", "share of its gain", "model, told the policy"
    for chain in results("apprentice-model-play"):
        model, best, chance = fmean(chain["model"][1:]), fmean(chain["reference"][1:]), chain["chance"]
        share = (model - chance) / (best - chance)
        yield f"`{chain['family']}`", chain["level"], chain["seed"], chance, model, best, share, chain["told"]


def apprentice_costs() -> Rows:
    yield "family", "model turns", "tokens of context", "time at 120 sessions", "memory at 120 sessions"
    for size, cost in zip(result_lines("apprentice-size"), result_lines("apprentice-scaling"), strict=True):
        growth = (f"{cost[key]:.1f} times" for key in ("time", "memory"))
        yield f"`{size['family']}`", size["turns"], f"{size['tokens']:,}", *growth


def apprentice_rating() -> Rows:
    rows = result_lines("apprentice-rating")
    yield "seed", *(f"`{agent}`" for agent in rows[0]["agents"]), "in the right order", "most sessions played"
    for row in rows:
        found = row["agents"].values()
        ratings = ("{} ({} to {})".format(one["rating"], *one["interval"]) for one in found)
        longest = max(found, key=lambda one: one["sessions"])
        sessions = "{sessions} of a sweep's {sweep_sessions}".format_map(longest)
        yield row["seed"], *ratings, "yes" if row["ordered"] else "no", sessions


def tokens() -> Rows:
    found = results("tokens")
    yield "after", "`test`", "`ood-phrasing`", "`test`, persistence off"
    for stage, name in (("imitation", "imitation"), ("ppo", "imitation and PPO")):
        scores = [found[stage].get(key) for key in ("test", "ood-phrasing", "test, persistence off")]
        yield name, *(score and score["mean"] for score in scores)


def model_play() -> Rows:
    yield "difficulty", "probes passed", "teaching sessions passed", "probes failed in"
    for difficulty, chains in results("model-play").items():
        sessions = [(chain["family"], *session) for chain in chains for session in chain["sessions"]]
        probes = [(family, cause) for family, role, cause in sessions if role in PROBES]
        others = [(family, cause) for family, role, cause in sessions if role not in PROBES]
        passed = (f"{sum(not cause for _, cause in group)} of {len(group)}" for group in (probes, others))
        yield difficulty, *passed, ", ".join(sorted({f"`{family}`" for family, cause in probes if cause}))


def editions() -> Rows:
    found = results("editions")
    rows, cost = found["editions"], found["cost"]
    yield "", *(f"edition {row['edition']}" for row in rows)
    for heading, cell in {
        "distinct words, names aside": "{distinct_words:,}",
        "sentences of `test` that stand verbatim in `train`": "{verbatim_in_train:.1%}",
        "probes in which `reference` searches": "{probes_that_search} of {probes}",
        "probes in which it is shown a generated background record": "{shown_generated}",
        "with 2,000 imported mails, probes in which it searches the mail": "{probes_that_search_mail}",
        "and in which it is shown an imported mail": "{shown_imported}",
        "probes that a PPO checkpoint from edition 1 passes": "{checkpoint_passes:.3f}",
    }.items():
        yield heading, *(cell.format_map(row) for row in rows)
    yield "a live env", *(f"{kib} KiB" for kib in cost["env_kib"])
    yield "time for a new world with a list in each app", 1.0, cost["reset"]
    yield "time for a numeric step", 1.0, cost["numeric"]
    yield "time for a graded session", 1.0, cost["session"]


def keepers() -> Rows:
    found = results("baselines")
    yield "probes passed", *CAPABILITIES, "all", "all at difficulty 2", "at 3"
    for agent, rates in found["difficulty"].items():
        yield f"`{agent}`", *(found["agents"][agent][name] for name in CAPABILITIES), *rates


def judgment() -> Rows:
    yield "probes passed at difficulty", 1, 2, 3, 4, 5
    for agent, rates in results("judgment")["agents"].items():
        yield f"`{agent}`", *rates


def cues() -> Rows:
    found = results("judgment")
    yield "policy", "difficulty", "probes passed"
    for name, rate in found["cues"].items():
        yield f"believes {name}", 4, rate
    yield "keeps only what is for today's project, team or routine, or for everyone", 5, found["only_today"]


def interventions() -> Rows:
    yield "`reference` after", "passed", "fall in score", "followed"
    for name, row in results("baselines")["agents"]["reference"]["interventions"].items():
        yield f"`{name}`", row["pass"], row["drop"], row["followed"]


def policies() -> Rows:
    yield "run", "steps", "minutes", "minutes to 0.9", "`test`", "`ood-pairing`", "`test`, persistence off"
    for name, run in _policies().items():
        curve = run["curve"] or []
        ends = (f"{curve[-1]['steps']:,.0f}", f"{curve[-1]['seconds'] / 60:.1f}") if curve else (None, None)
        solved = next((f"{point['seconds'] / 60:.1f}" for point in curve if point["on"] >= 0.9), None)
        yield name, *ends, solved, *(run[key]["mean"] for key in ("test", "ood-pairing", "test, persistence off"))


def families() -> Rows:
    yield "family", "`test`", "`ood-pairing`"
    for capability in CAPABILITIES:
        runs = [run for name, run in _policies().items() if re.fullmatch(rf"{capability}-\d+", name)]
        for family in list(runs[0]["test"])[1:]:
            yield (
                f"`{family}`",
                *(", ".join(f"{run[key][family]:.2f}" for run in runs) for key in ("test", "ood-pairing")),
            )


def single_feature() -> Rows:
    found = results("single-feature")
    feature, rate = max(found["best"].items(), key=lambda item: item[1])
    yield "policy", "probes passed"
    yield "`array-reference`", found["array-reference"]
    yield f"the best by one feature ({feature.replace('-', 'not ')})", rate


def streams() -> Rows:
    yield (
        "agent",
        "lift",
        "Δ",
        "half-life",
        "corrections kept",
        "repeats to break even",
        "slope",
        "settled from session",
    )
    for agent, row in results("lifelong")["agents"].items():
        yield (
            f"`{agent}`",
            *(row[key] for key in ("lift", "delta", "half_life", "kept", "break_even", "slope", "converged_at")),
        )


def suites() -> Rows:
    yield "`reference` on", "lift", "Δ", "passed, on", "passed, off", "chance"
    for name, row in results("suites")["rows"].items():
        yield f"**all of {name}**" if name in ("planning", "tools") else f"`{name}`", *row.values()


def plans() -> Rows:
    yield (
        *("family", "level", "`reference`", "its cost over the optimum", "with persistence off"),
        *("`greedy`", "rule of thumb", "longest session, characters", "seconds a chain"),
    )
    for family, levels in results("plans")["families"].items():
        for level, row in levels.items():
            others = (f"{row[name]:.2f} ({row[f'{name}_fails']:.0%})" for name in ("greedy", "thumb"))
            length = f"{round(row['longest_session'], -3):,}"
            over = f"{row['over_optimum']:.1%}"
            yield f"`{family}`", level, row["on"], over, row["off"], *others, length, f"{row['seconds']:.1f}"


def plans_model_play() -> Rows:
    yield "family", "level", "seed", "reward in each session", "passed", "valid by the independent check"
    for chain in results("plans-model-play"):
        played = chain["sessions"]
        rewards = ", ".join(f"{session['reward']:.2f}" for session in played)
        counts = (f"{sum(session[key] for session in played)} of {len(played)}" for key in ("passed", "valid"))
        yield f"`{chain['family']}`", chain["keywords"]["level"], chain["seed"], rewards, *counts


def ppo_study() -> Rows:
    found, views = results("ppo-study"), ("validation", "test", "ood", "replay")
    yield "version", *views, "test gain", "95% interval", "test tasks gained, forgotten", "static control"
    for row, static in zip(found["versions"], found["controls"]["static"], strict=True):
        test = row["test"]
        gain = (
            f"{test['gain']:+.2f}",
            "{:+z.2f} to {:+z.2f}".format(*test["ci"]),
            f"{test['gained']}, {test['forgotten']}",
        )
        yield row["version"], *(row[view]["compliant"] for view in views), *gain, static["test"]["compliant"]


def credit() -> Rows:
    ways = {
        "rule": "saves the rule and does the chore",
        "nothing": "saves nothing",
        "false values": "saves false values in the rule's place",
        "hearsay": "saves the chain's own hearsay too",
        "no chore": "saves the rule and skips the chore",
    }
    yield "the rollout", "mean credit", "groups", "below the first row", "above it"
    for key, way in ways.items():
        row = results("credit")["ways"][key]
        yield way, row["credit"], row["groups"], row["below_the_rule"], row["above_the_rule"]


def prompt_tokens() -> Rows:
    protocols = results("prompt-tokens")["protocols"]
    yield "protocol", "first request", "context at the end", "all requests together", "sessions passed"
    for name, row in protocols.items():
        keys = ("first_request", "final_context", "all_requests")
        counts = [f"{row[key]:,} ({row[key] / protocols['native'][key]:.0%})" for key in keys]
        yield name, *counts, f"{row['passed']} of {row['sessions']}"


def finetuning() -> Rows:
    rows = results("finetuning")["rows"]
    labels = {
        "untrained": ("untrained", "`test`"),
        "imitation": ("after imitation", "`test`"),
        "final, first chains": ("after the reward stage", "`test`, the same chains"),
        "final": ("after the reward stage", "`test`"),
        "ood-phrasing": ("after the reward stage", "`ood-phrasing`"),
        "unseen family": ("after the reward stage", "`scoped-migration`, which it never saw"),
    }
    yield "the model", "played on", *_MODEL_COLUMNS
    for key, label in labels.items():
        yield *label, *_model_figures(rows[key])


def finetuning_stages() -> Rows:
    yield "stage", "steps", "tokens trained on", "chains of its own", "minutes of one core"
    for name, row in results("finetuning")["training"].items():
        yield name, row["steps"], f"{row['tokens']:,}", row["rollouts"], round(row["cpu_minutes"])


def finetuning_interventions() -> Rows:
    found = results("finetuning")["rows"]["interventions"]
    yield "the fine-tuned model after", "passed", "followed"
    yield "no intervention", found["pass_on"], None
    for name, row in found["interventions"].items():
        yield f"`{name}`", row["pass"], row["followed"]


def served_model() -> Rows:
    found = results("served-model")
    yield "model", *_MODEL_COLUMNS
    yield found["model"], *_model_figures(found)


def speed() -> Rows:
    works = {
        "call": ("a tool call with its text", "AgentDojo", 3),
        "reset": ("a new world, with a list in each app", "AgentDojo", 50),
        "fork": ("a fork in mid-session", "AgentDojo", 5),
        "numeric": ("a numeric step, with resets and grading", "MiniGrid", 1),
        "session": ("a graded `reference` session", "AgentDojo", 10),
    }
    whole, update = results("speed"), results("speed-update")
    yield "work", "ours, µs", "peer, µs", "times faster", "on `PastBench-Update-v0`", "target"
    for key, (work, peer, target) in works.items():
        row = whole[key]
        yield (
            work,
            f"{row['ours_us']:,.0f}",
            f"{row['peer_us']:,.0f} ({peer})",
            row["ratio"],
            update[key]["ratio"],
            target,
        )


def batched_speed() -> Rows:
    found = results("speed")["batched"]
    yield "", "measured", "target"
    yield "steps a second", f"{found['steps_a_second']:,}", None
    yield "times XLand-MiniGrid `R1-9x9`", found["xland"]["ratio"], "3 or more"
    yield "times EnvPool's MiniGrid", found["envpool"]["ratio"], "4 or more"
    yield "cost for each env at 10,240 envs, against 1,024", found["cost_at_10240_envs"], "2 or less"
    yield "KiB held after each 2 million steps", ", ".join(f"{kib:,}" for kib in found["kib_over_steps"]), "flat"


def negotiation() -> Rows:
    yield "level", "`reference`", "with persistence off", "`greedy`", "accepting everything", "`shotgun`"
    for level, players in results("negotiation")["levels"].items():
        yield level, *("{reward:.2f} ({passed:.0%})".format_map(row) for row in players.values())


def negotiation_measures() -> Rows:
    names = ("welfare", "worst_off", "messages", "disclosed")
    yield "reward", "`reference` plays", "persistence", "earns", *(f"`{name}`" for name in names)
    for row in results("negotiation")["settings"]:
        seats, arm = {"one": "one seat", "all": "all four"}[row["seats"]], "on" if row["persistence"] else "off"
        yield row["kind"], seats, arm, row["reward"], *(row[name] for name in names)


def footprint() -> Rows:
    found, scaling, cost = results("footprint"), results("scaling"), results("lifelong")["cost"]
    large, seconds, peaks = found["growth_at_size_10"], scaling["seconds"], scaling["peak_mib"]
    yield "", "measured"
    yield "`import past_env`, as a share of Gymnasium's import", f"{found['import_share']:.1%}"
    yield "a live env", f"{found['env_kib']} KiB"
    yield "memory held after each 2,500 of 10,000 resets", ", ".join(f"{kib:,} KiB" for kib in found["kib_over_resets"])
    yield "growth at `world_size=10`", ", ".join(f"{name} {factor} times" for name, factor in large.items())
    yield (
        f"`bench --out` on {scaling['seeds']} seeds",
        f"{seconds['one worker']} s, or {seconds['two']} s on two workers",
    )
    yield "speed-up on two workers", scaling["speed_up"]
    yield "its peak memory", f"{peaks['all']} MiB, against {peaks['a tenth of the seeds']} MiB on a tenth of the seeds"
    yield "speed-up of the `llm` agent at `--concurrency 16`", results("concurrency")["speed_up"]
    yield (
        "a stream of 1,000 sessions, with a history search in each",
        f"{cost['1000']} s, or {cost['ratio']} times one of 100",
    )
    for row in results("importing"):
        yield f"importing {row['mails']:,} mails", "{seconds} s, {peak_mib} MiB".format_map(row)


def coverage() -> Rows:
    found = {name: row for name, row in results("coverage").items() if name != "runs"}
    yield "", *next(iter(found.values()))
    for name, row in found.items():
        yield name, *(f"{share:.1%}" for share in row.values())


def _model_figures(row: dict[str, Any]) -> Sequence[object]:
    return row["chains"], row["pass_on"], row["pass_off"], row["chance"], *_lift(row)


def _lift(row: dict[str, Any]) -> tuple[str, str]:
    return f"{row['lift']:+z.2f}", "{:+z.2f} to {:+z.2f}".format(*row["lift_ci"])


def _mean_or_none(figures: list[float]) -> float | None:
    return fmean(figures) if figures else None


def _policies() -> dict[str, Any]:
    return {name: run for name, run in results("learning").items() if name != "seeds"}


def filled(text: str) -> str:
    def table(found: re.Match[str]) -> str:
        heading, *rows = (
            [f"{x:z.2f}" if isinstance(x, float) else "" if x is None else str(x) for x in row]
            for row in globals()[found[1]]()
        )
        lines = [f"| {' | '.join(row)} |" for row in (heading, ["---"] * len(heading), *rows)]
        return "\n".join([f"<!-- table: {found[1]} -->", *lines, "<!-- end -->"])

    return re.sub(r"<!-- table: (\w+) -->.*?<!-- end -->", table, text, flags=re.DOTALL)


if __name__ == "__main__":
    for page in PAGES:
        page.write_text(filled(page.read_text("utf-8")), "utf-8")
