"""The report in a real browser. It needs Playwright and Chromium, so it runs only when named."""

import runpy
import subprocess
import sys

import pytest

import past_env

from learners import Cheater
from odd_agents import MARKUP
from support import ODD, ROOT


@pytest.fixture(scope="module")
def browser():
    with runpy.run_path(str(ROOT / "benchmarks/picture.py"))["chromium"]() as browser:
        yield browser


@pytest.fixture
def visit(browser):
    """Opens a run's report, with the network off. It must ask for nothing else, and raise nothing."""
    page, requests, problems = browser.new_page(offline=True), [], []
    page.on("request", lambda request: requests.append(request.url))
    page.on("console", problems.append)
    page.on("pageerror", problems.append)
    yield lambda folder: (page.goto((folder / "report.html").as_uri()), page)[1]
    assert (len(requests), problems) == (1, [])
    page.close()


def test_the_page_shows_the_summary_and_leads_to_transcripts_side_by_side(visit, tmp_path):
    summary = past_env.bench("append-only", capability="update", seeds=2, trials=2, interventions=True, out=tmp_path)
    page, row = visit(tmp_path), summary["families"]["fact-correction"]
    cells = page.locator("#gains tr", has_text="fact-correction").locator("td").all_inner_texts()
    assert cells[1:7] == [
        f"{row['lift']:+z.2f}",
        "{:+z.2f} to {:+z.2f}".format(*row["lift_ci"]),
        "",
        f"{row['delta']:+.2f}",
        "{:+z.2f} to {:+z.2f}".format(*row["ci"]),
        f"{row['on']:.2f} / {row['off']:.2f}",
    ]
    assert page.locator("#scatter a circle").count() == 7
    stale = page.locator("#causes tr", has_text="stale").locator("td").all_inner_texts()
    assert stale[1] == str(summary["overall"]["causes"]["on"]["stale"])
    assert page.locator("#interventions tr").count() == 5

    page.click("#gains a[href='#family-fact-correction']")
    chain = page.locator("#family-fact-correction .chain").first
    chain.locator("> summary").click()
    chain.locator(".session > summary").first.click()
    on, off = (side.bounding_box() for side in chain.locator(".pair").first.locator("> div").all())
    assert on["y"] == off["y"]
    assert on["x"] + on["width"] <= off["x"]
    assert chain.locator(".added").first.is_visible()


def test_what_an_agent_writes_stays_text(visit, tmp_path):
    past_env.bench(f"{ODD}:Vandal", family="preference", seeds=1, out=tmp_path)
    page = visit(tmp_path)
    assert page.locator("script, img, b, i").count() == 0
    assert page.title().endswith("past-env")
    for place in (".added", ".store", ".warning", "pre.failed"):
        assert any(MARKUP in text for text in page.locator(place).all_text_contents())


def test_a_hundred_seeds_make_a_page_as_light_as_twenty(visit, tmp_path):
    families = ["preference", "fact-correction", "waiver"]
    past_env.bench("append-only", family=families, seeds=100, workers=2, out=tmp_path)
    page = visit(tmp_path)
    assert page.locator(".chain").count() == 60
    assert (tmp_path / "report.html").stat().st_size < 5_000_000
    first, *_, last = page.locator("#family-fact-correction .chain > summary").all_text_contents()
    assert ("stale" in first, "stale" in last) == (True, False)
    page.set_viewport_size({"width": 400, "height": 800})
    assert page.evaluate("document.documentElement.scrollWidth") <= 400


def test_the_picture_of_the_readme_can_be_taken(tmp_path):
    command = [sys.executable, ROOT / "benchmarks/picture.py", "--out", tmp_path / "report.png", "--seeds", "1"]
    subprocess.run(command, check=True)
    assert (tmp_path / "report.png").read_bytes().startswith(b"\x89PNG")


def test_the_page_of_a_stream_draws_its_curves_and_its_matrix(visit, tmp_path):
    found = past_env.bench("evictor", suite="lifelong", sessions=40, seeds=1, out=tmp_path)["lifelong"]
    page = visit(tmp_path)
    assert page.locator("svg.lines").first.locator("circle title").count() == 2 * len(found["distance"])
    assert page.locator("#interference tr").count() == len(found["families"]) + 1


def test_the_page_of_a_study_has_its_findings_and_fits_the_window(visit, tmp_path):
    past_env.evolve(Cheater, out=tmp_path, family="constraint", rounds=2, seeds=2, sealed_seed=0)
    page = visit(tmp_path)
    assert page.locator("#findings li").inner_text().startswith("Cheats.")
    assert page.locator("svg.lines").first.locator("polyline").count() == 4
    assert page.locator(".wide").evaluate_all("boxes => boxes.every(box => box.scrollWidth <= box.clientWidth)")
