"""Time a large file of pairs from its upload to the drawn charts, in Chromium.

python -m bench.workbench --wiki simple [--other CHECKOUT DATA_FOLDER]
"""

import os
import tempfile
from contextlib import chdir
from pathlib import Path

import click
import numpy as np
from playwright.sync_api import Page, sync_playwright

import relatedness
from bench.harness import WIKIREL, duration, heading, line, run, timed
from bench.serving import serving
from relatedness.core.config import home
from tests.browser import installed_browser

TITLES = 10_000


def to_the_charts(page: Page, url: str, file: Path, wiki: str) -> None:
    page.goto(f"{url}/datasets/upload/")
    page.set_input_files("input[name=file]", file)
    page.get_by_role("button", name="Preview").click()
    page.get_by_role("button", name="Save the dataset").click()
    page.get_by_role("link", name="Run a benchmark").click()
    page.wait_for_selector("input[name=measures]", state="attached")
    tick = "(boxes, wanted) => boxes.forEach((box) => (box.checked = box.value === wanted))"
    page.locator("input[name=measures]").evaluate_all(tick, "fwlvsm")
    page.locator("input[name=wikis]").evaluate_all(tick, wiki)
    page.get_by_role("button", name="Run the benchmark").click()
    page.wait_for_selector("#errors .scatterlayer .point")


def times(page: Page, file: Path, wiki: str) -> list[float]:
    with serving() as site:
        page.set_default_timeout(600_000)
        page.goto(run(*WIKIREL, "login").strip())
        found = [timed(lambda: to_the_charts(page, site.url, file, wiki), count)[0] for count in (1, 3)]
        return [*found, timed(lambda: page.request.get(page.url), times=9)[0]]


@click.command(help=__doc__)
@click.option("--wiki", required=True)
@click.option("--pairs", default=100_000, show_default=True)
@click.option("--other", nargs=2, type=click.Path(exists=True), help="Another version, with the same wiki.")
def main(wiki: str, pairs: int, other: tuple[str, str] | None) -> None:
    index, chance = relatedness.open(wiki).index, np.random.default_rng(0)
    titles = [title for title in index.titles(np.arange(TITLES)) if title[0].isalpha()]
    rows = zip(*chance.choice(titles, (2, pairs)), chance.integers(1000, size=pairs) / 100, strict=True)
    heading(f"{pairs:,} pairs", "from upload to charts, first", "median of three more", "results page")
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        (file := Path(folder, "pairs.tsv")).write_text(
            "".join(f"{a}\t{b}\t{score}\n" for a, b, score in rows)
        )
        for checkout, data in filter(None, [(".", str(home())), other]):
            os.environ["WIKIREL_HOME"] = data
            with chdir(checkout), playwright.chromium.launch(executable_path=installed_browser()) as browser:
                line(checkout, *map(duration, times(browser.new_page(), file, wiki)))


if __name__ == "__main__":
    main()
