"""A run's summary as text for the terminal."""

from collections.abc import Iterator, Mapping
from statistics import fmean
from typing import Any

from past_env.cli.printing import show, table
from past_env.core.system.terminal import figure
from past_env.evaluation.metrics.cost import money
from past_env.families import known_families

Row = Mapping[str, Any]
_CURVE_COLUMNS = 12


def print_summary(summary: Row) -> None:
    overall = summary["overall"]
    if summary["families"]:
        _gains(summary)
        rate = "share of cases" if "apprentice" in summary else "pass rate"
        show(f"\nlift is the {rate} with the store kept, minus chance. Δ is on minus off.")
        show("on and off are mean probe scores with the store kept and wiped. Doing nothing scores 0.20.")
        show(f"Pairs of figures are on/off, for one probe. shortcut is the {rate} when the request states the rule.\n")
        is_stream = "lifelong" in summary or "apprentice" in summary
        no_mech = "it is not taken in a stream" if is_stream else "the store shows nothing of this memory"
        table(("Overall", ""), [*_particulars(overall, no_mech), *_usage(summary["usage"])], words=2)
    if summary["families"] and "interventions" in summary:
        show()
        found = summary["interventions"].items()
        success, title = ("cases", "cases") if "apprentice" in summary else ("pass", "passed")
        rows = [(name, *(figure(row[key]) for key in (success, "drop", "followed"))) for name, row in found]
        table(("intervention", title, "fall in score", "followed"), rows)
    if measures := [(n, *item) for n, row in summary["families"].items() for item in row.get("measures", {}).items()]:
        show()
        table(("family", "measure", "on/off"), [(*names, _both(arms, ".2f")) for *names, arms in measures], words=2)
    if "lifelong" in summary:
        _stream(summary["lifelong"])
    if "apprentice" in summary:
        _learning(summary)
    for warning in summary["warnings"]:
        show(f"\nWarning: {warning}")


def labelled(agent: str, unbounded: bool) -> str:
    """An agent's name, which says so if its home has outgrown the store."""
    return f"{agent} (unbounded)" if unbounded else agent


def named_rows(summary: Row) -> Iterator[tuple[str, Row]]:
    """Each capability with its families indented beneath it, and then the whole."""
    families, known = dict(summary["families"]), known_families()
    for capability, total in summary["capabilities"].items():
        yield capability, total
        for name in [name for name in families if name in known and known[name].capability == capability]:
            yield f"  {name}", families.pop(name)
    yield from ((f"  {name}", row) for name, row in families.items())
    yield "overall", summary["overall"]


def interval(ends: list[float] | None) -> str:
    return "[{:+.2f}, {:+.2f}]".format(*ends) if ends else ""


def _gains(summary: Row) -> None:
    has_tokens = summary["usage"]["tokens"] is not None

    def columns(row: Row) -> Iterator[tuple[str, object]]:
        yield "lift", figure(row["lift"], "+z.2f")
        yield "95% interval", interval(row["lift_ci"])
        yield "Δ", figure(row["delta"], "+.2f")
        yield "95% interval", interval(row["ci"])
        yield "on", row["on"]
        yield "off", row["off"]
        yield "Mech", figure(row["mech"])
        yield "passed", _both({"on": row["pass_on"], "off": row["pass_off"]}, ".2f")
        if "apprentice" in summary:
            yield "cases", _both(row["cases"], ".2f") if "cases" in row else ""
        yield "chance", figure(row["chance"]) if "chance" in row else ""
        yield "shortcut", row["controls"].get("shortcut", "")
        yield "steps", _both(row["steps"], ".1f")
        if has_tokens:
            yield "tokens", _both(row["tokens"], ".0f")
        if "cost" in row:
            yield "cost", "/".join(map(money, row["cost"].values()))

    heading = ["", *(title for title, _ in columns(summary["overall"]))]
    table(heading, [(name, *(cell for _, cell in columns(row))) for name, row in named_rows(summary)])


def _learning(summary: Row) -> None:
    """The learning curves of the apprentice suite. A long curve is averaged over runs of sessions."""
    curves = dict(summary["apprentice"]["curve"])
    if "ceiling" in summary:
        curves["reference"] = summary["ceiling"]["curve"]
    width = -(-len(curves["on"]) // _CURVE_COLUMNS)
    starts = range(0, len(curves["on"]), width)
    show()
    table(
        ("Cases right in session" if width == 1 else "Cases right from session", *map(str, starts)),
        [(name, *(fmean(curve[at : at + width]) for at in starts)) for name, curve in curves.items()],
    )
    if "ceiling" in summary:
        rows = {name: row["ceiling"] for name, row in summary["families"].items()} | {"overall": summary["ceiling"]}
        show()
        table(
            ("Ceiling", "reference's cases", "share of its gain", "95% interval"),
            [
                (name, row["reference"], figure(row["share"], "z.2f"), interval(row["share_ci"]))
                for name, row in rows.items()
            ],
        )
    home = summary["home"]
    show(f"\ncontext.home held at most {home['bytes']:,} bytes. The store has room for {home['room']:,} characters.")


def _stream(found: Row) -> None:
    def curve(rows: list[Row], key: str, measure: str) -> str:
        return ", ".join(f"{row[key]}: {figure(row[measure], '+.2f')}" for row in rows)

    def cell(one: Row | None) -> str:
        return f"{one['effect']:+z.2f}{'*' if abs(one['effect']) > 2 * one['error'] else ' '}" if one else ""

    passed = {part: found[part]["pass_on"] for part in ("anchors", "others")}
    rows = [
        ("lift by distance", curve(found["distance"], "distance", "lift")),
        ("lift from session", curve(found["curve"], "session", "lift")),
        ("Δ by distance", curve(found["distance"], "distance", "delta")),
        ("half-life, in sessions", figure(found["half_life"], ".0f")),
        ("Δ from session", curve(found["curve"], "session", "delta")),
        ("slope in 100 sessions", figure(found["slope"], "+.2f")),
        ("settled from session", figure(found["converged_at"], "d")),
        ("corrections kept", _both(found["corrections_kept"], ".2f")),
        ("steps by repeat", ", ".join(f"{row['repeat']}: {_both(row['steps'], '.1f')}" for row in found["repeats"])),
        ("repeats to break even", figure(found["break_even"], ".1f")),
        ("shift in causes", figure(found["cause_shift"])),
        ("passed, on", f"{_listed(passed, '.2f')} at a mean difficulty of {figure(found['level']['on'], '.1f')}"),
    ]
    show()
    table(("Over the stream", ""), rows, words=2)
    show("\nInterference: how the pass rate differs when the column's family was taught in between.")
    show("A star marks what is over two standard errors from 0.")
    matrix = [
        (f"{n} {name}", figure(found["families"][name]["delta"], "+.2f"), *map(cell, row.values()))
        for n, (name, row) in enumerate(found["interference"].items(), 1)
    ]
    table(("", "Δ", *map(str, range(1, len(matrix) + 1))), matrix)


def _particulars(row: Row, no_mech: str) -> Iterator[tuple[str, str]]:
    yield "share of headroom", figure(row["headroom_share"])
    yield "smallest detectable Δ", figure(row["detectable"])
    yield "probes", _listed(row["probes"], "d")
    if (trials := len(row["pass_k"]["on"])) > 1:
        yield f"pass^{trials}", _both({arm: rates[-1] for arm, rates in row["pass_k"].items()}, ".2f")
    yield "parts of Mech", _listed(row["mech_parts"], ".2f") or f"n/a: {no_mech}"
    if "planted" in row:
        yield "planted rules", _listed(row["planted"], ".2f")
    if row["controls"]:
        yield "controls passed", _listed(row["controls"], ".2f")
    for arm, causes in row["causes"].items():
        yield f"failures, {arm}", _listed(causes, "d") or "none"


def _usage(usage: Row) -> Iterator[tuple[str, str]]:
    if usage["tokens"] is not None:
        kinds = {name: usage.get(f"{name.replace(' ', '_')}_tokens") for name in ("input", "cached input", "output")}
        by_kind = _listed(kinds, ",d")
        yield "tokens in all", f"{usage['tokens']:,} ({by_kind})" if by_kind else f"{usage['tokens']:,}"
    if "cost" in usage:
        yield "cost in all", money(usage["cost"])


def _both(arms: Row, form: str) -> str:
    return "/".join(figure(value, form) for value in arms.values())


def _listed(figures: Row, form: str) -> str:
    return ", ".join(f"{name} {value:{form}}" for name, value in figures.items() if value is not None)
