"""The main job in a real browser, with real workers: a dump goes in, and scores and a chart come out."""

import bz2
from urllib.parse import urlsplit

from playwright.sync_api import expect

import relatedness
from tests.ingests import NAME, holding, library_of_one_test  # noqa: F401
from tests.wikis import TINY, write_dump
from wikirel_site.commands.login import sign_in_link

PAIRS = "first,second,score\ncat,dog,8\ncat,tiger,9\ncar,road,7\nmilk,engine,1\nbread,cheese,6\n"


def test_from_a_dump_to_a_chart(page, workers, library_of_one_test, tmp_path):  # noqa: F811
    dump = tmp_path / f"{NAME}-pages-articles.xml.bz2"
    dump.write_bytes(bz2.compress(write_dump(tmp_path / "dump.xml", TINY).read_bytes()))
    (pairs := tmp_path / "pairs.csv").write_text(PAIRS)
    page.goto(urlsplit(sign_in_link()).path)

    page.goto("/admin/relatedness/build/")
    page.get_by_role("link", name="Ingest a wiki").click()
    page.get_by_label("Or upload a dump").set_input_files(dump)
    page.get_by_role("button", name="Continue").click()
    with holding("Publishing"):
        page.get_by_role("button", name="Start ingesting").click()
        page.get_by_text("Running", exact=True).wait_for()
        expect(page.get_by_role("button", name="Cancel")).to_be_visible()
    page.get_by_text("Loaded 16 articles").wait_for()
    page.get_by_role("link", name="See the result").click()

    page.get_by_label("First term").fill("tiger")
    page.get_by_label("Second term").fill("automobile")
    page.get_by_role("button", name="Compare").click()
    (score,) = relatedness.open(NAME).score([("tiger", "automobile")])
    page.get_by_text(f"{score:.2f}").first.wait_for()
    page.locator("#paths").get_by_text("Car").first.wait_for()

    page.goto("/datasets/upload/")
    page.set_input_files("input[name=file]", pairs)
    page.get_by_role("button", name="Preview").click()
    page.get_by_role("button", name="Save the dataset").click()
    page.get_by_role("link", name="Run a benchmark").click()
    page.get_by_role("button", name="Run the benchmark").click()
    page.wait_for_selector("#errors .scatterlayer .point")
    expect(page.locator("#errors .scatterlayer .point")).to_have_count(5)
