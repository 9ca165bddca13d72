"""A summary as text."""

from collections.abc import Iterator, Mapping
from typing import Any

from past_env.cli.printing import show, table
from past_env.core.terminal import figure
from past_env.families import known_families

Row = Mapping[str, Any]


def print_summary(summary: Row) -> None:
    overall = summary["overall"]
    if summary["families"]:
        _gains(summary)
        show("\non and off are mean probe scores with the store kept and wiped. Doing nothing scores 0.20.")
        show(
            "Pairs of figures are on/off, for one probe. shortcut is the pass rate when the request states the rule.\n"
        )
        no_mech = "it is not taken in a stream" if "lifelong" in summary else "the store shows nothing of this memory"
        table(("Overall", ""), _particulars(overall, no_mech), words=2)
    if summary["families"] and "interventions" in summary:
        show()
        found = summary["interventions"].items()
        rows = [(name, *(figure(row[key]) for key in ("pass", "drop", "followed"))) for name, row in found]
        table(("intervention", "passed", "fall in score", "followed"), rows)
    if measures := [(n, *item) for n, row in summary["families"].items() for item in row.get("measures", {}).items()]:
        show()
        table(("family", "measure", "on/off"), [(*names, _both(arms, ".2f")) for *names, arms in measures], words=2)
    if "lifelong" in summary:
        _stream(summary["lifelong"])
    for warning in summary["warnings"]:
        show(f"\nWarning: {warning}")


def named_rows(summary: Row) -> Iterator[tuple[str, Row]]:
    """Each capability with its families indented beneath it, and then the whole."""
    families, known = dict(summary["families"]), known_families()
    for capability, total in summary["capabilities"].items():
        yield capability, total
        for name in [name for name in families if name in known and known[name].capability == capability]:
            yield f"  {name}", families.pop(name)
    yield from ((f"  {name}", row) for name, row in families.items())
    yield "overall", summary["overall"]


def interval(ends: list[float]) -> str:
    return "[{:+.2f}, {:+.2f}]".format(*ends)


def _gains(summary: Row) -> None:
    def cells(row: Row) -> dict[str, object]:
        return {
            "on": row["on"],
            "off": row["off"],
            "Δ": figure(row["delta"], "+.2f"),
            "95% interval": interval(row["ci"]),
            "Mech": figure(row["mech"]),
            "passed": _both({"on": row["pass_on"], "off": row["pass_off"]}, ".2f"),
            "chance": figure(row["chance"]) if "chance" in row else "",
            "shortcut": row["controls"].get("shortcut", ""),
            "steps": _both(row["steps"], ".1f"),
            **({} if summary["usage"]["tokens"] is None else {"tokens": _both(row["tokens"], ".0f")}),
        }

    table(("", *cells(summary["overall"])), [(name, *cells(row).values()) for name, row in named_rows(summary)])


def _stream(found: Row) -> None:
    def curve(rows: list[Row], key: str) -> str:
        return ", ".join(f"{row[key]}: {row['delta']:+.2f}" for row in rows)

    def cell(one: Row | None) -> str:
        return f"{one['effect']:+z.2f}{'*' if abs(one['effect']) > 2 * one['error'] else ' '}" if one else ""

    passed = {part: found[part]["pass_on"] for part in ("anchors", "others")}
    rows = [
        ("Δ by distance", curve(found["distance"], "distance")),
        ("half-life, in sessions", figure(found["half_life"], ".0f")),
        ("Δ from session", curve(found["curve"], "session")),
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
    if row["controls"]:
        yield "controls passed", _listed(row["controls"], ".2f")
    for arm, causes in row["causes"].items():
        yield f"failures, {arm}", _listed(causes, "d") or "none"


def _both(arms: Row, form: str) -> str:
    return "/".join(figure(value, form) for value in arms.values())


def _listed(figures: Row, form: str) -> str:
    return ", ".join(f"{name} {value:{form}}" for name, value in figures.items() if value is not None)
