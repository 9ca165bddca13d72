"""The manual's picture of a report. It needs Playwright, and a Chromium on the PATH."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import typer
from playwright.sync_api import Browser, sync_playwright

import past_env

NAMES = ("chromium", "chromium-browser", "google-chrome")
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--no-first-run"]


@contextmanager
def chromium() -> Iterator[Browser]:
    path = next(filter(None, map(shutil.which, NAMES)), None)
    if path is None:
        raise SystemExit(f"There is no {' or '.join(NAMES)} on the PATH.")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=QUIET)


def main(out: Path = Path(__file__).parent.parent / "docs/report.png", seeds: int = 5) -> None:
    with TemporaryDirectory() as folder, chromium() as browser:
        past_env.bench("append-only", seeds=seeds, interventions=True, out=folder)
        page = browser.new_page(viewport={"width": 1180, "height": 1090})
        page.goto(Path(folder, "report.html").as_uri())
        page.screenshot(path=out)


if __name__ == "__main__":
    typer.run(main)
