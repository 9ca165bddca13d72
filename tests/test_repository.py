"""The scripts and pages beside the package."""

import json
import re
import runpy
import tomllib

import pytest
import yaml

import past_env
from past_env.apps import TOOLS
from past_env.cli import main
from past_env.envs.numeric import layout
from past_env.envs.settings import _Keywords
from past_env.grading.verdict import CAUSES

from manual import PAGES, TUTORIALS, blocks, commands
from support import ROOT


def script(path):
    return runpy.run_path(str(ROOT / path))


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


def test_the_folders_that_users_copy_from_are_not_packages():
    """As one, agents/ would shadow the openai-agents package."""
    assert [path for name in ("agents", "benchmarks", "worlds") for path in (ROOT / name).rglob("__init__.py")] == []


@pytest.mark.parametrize("page", [*PAGES, *TUTORIALS, ROOT / "CONTRIBUTING.md"], ids=lambda page: page.name)
def test_the_examples_of_a_page_run_and_its_links_lead_somewhere(page, monkeypatch):
    monkeypatch.chdir(ROOT)
    text = page.read_text("utf-8")
    exec("\n".join(blocks(page, "python")), {})
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", text):
        target = page.parent / path if path else page
        assert target.exists()
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"


def test_the_extras_that_the_manual_installs_exist():
    lines = "\n".join(command for page in PAGES for command in commands(page))
    extras = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["optional-dependencies"]
    assert {"dev"} < set(re.findall(r"\.\[(.*?)\]", lines)) <= extras.keys()


def test_the_index_leads_to_every_page():
    listed = re.findall(r"^- \[.*?\]\((.*?)\)", (ROOT / "docs/index.md").read_text("utf-8"), re.MULTILINE)
    assert {ROOT / "docs" / path for path in ("index.md", *listed)} == {*PAGES[1:], *TUTORIALS}


@pytest.mark.parametrize(
    ("page", "names"),
    [
        ("tools", TOOLS),
        ("grading", CAUSES),
        ("environments", _Keywords.model_fields),
        ("numeric", (*layout.VERBS, *layout.ROW_VERBS, *layout.ROW_FEATURES, *layout.GLOBAL_FEATURES)),
    ],
)
def test_a_reference_page_leaves_nothing_out(page, names):
    text = (ROOT / f"docs/{page}.md").read_text("utf-8")
    assert [name for name in names if f"`{name}`" not in text] == []


def test_the_gallery_is_current():
    """If it is not, run scripts/make_gallery.py."""
    assert script("scripts/make_gallery.py")["gallery"]() == (ROOT / "docs/gallery.md").read_text("utf-8")


def test_the_baselines_benchmark_tells_memory_from_none():
    benchmark = script("benchmarks/baselines.py")
    assert benchmark["passed_at"](2, "reference", 1) == 1 > 0.2 > benchmark["gains"]("forgetful", 1)["pass_on"]


def test_the_tables_are_those_of_the_results():
    """If they are not, run benchmarks/tables.py."""
    tables = script("benchmarks/tables.py")
    for text in (page.read_text("utf-8") for page in tables["PAGES"]):
        assert tables["filled"](text) == text


def test_the_scaling_benchmark_runs_the_command():
    _, mib, summary = script("benchmarks/scaling.py")["run"](1, 1, ["--family", "preference"])
    assert json.loads(summary)["sessions"] == 8
    assert 10 < mib < 2000


def test_every_figure_of_the_summary_is_explained():
    summary = past_env.bench(family="preference", seeds=1, interventions=True)
    text = (ROOT / "docs/summary.md").read_text("utf-8")
    assert [key for key in (*summary, *summary["families"]["preference"]) if f"`{key}`" not in text] == []


@pytest.mark.parametrize("feature", ["-doubtful", "same_scope", "-passing", "known"])
def test_picking_rows_by_one_feature_falls_well_short(feature):
    benchmark = script("benchmarks/single_feature.py")
    assert benchmark["pass_rate"](benchmark["picking_by"](feature), 3) <= 0.75


def test_a_live_env_is_small():
    speed = script("benchmarks/speed.py")
    assert speed["held"](lambda: speed["gym"].make("PastBench-v0"), 10) < 185


def test_the_citation_is_of_this_version():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    citation = yaml.safe_load((ROOT / "CITATION.cff").read_text("utf-8"))
    assert [citation[key] for key in ("version", "license", "authors")] == [
        project[key] for key in ("version", "license", "authors")
    ]


def test_the_readme_quotes_a_real_session(capsys):
    assert main(["show", "--family", "preference", "--seed", "1"]) == 0
    shown = capsys.readouterr().out
    (session,) = blocks(ROOT / "README.md", "text")
    pieces = re.split(r"User[^:]*:|\.\.\.|\n", session)
    assert [piece for piece in pieces if piece.strip() not in shown] == []


def test_the_check_of_the_site_finds_outside_hosts_and_missing_files(tmp_path):
    faults = script("scripts/check_site.py")["faults"]
    (tmp_path / "index.html").write_text('<a href="https://a.example">a</a> <a href="index.html#top">b</a>')
    assert list(faults(tmp_path)) == []
    (tmp_path / "index.html").write_text('<script src="//a.example/a.js"></script> <img alt="" src="gone.png">')
    (tmp_path / "site.css").write_text("@font-face { src: url(https://a.example/font); }")
    assert len(list(faults(tmp_path))) == 3
