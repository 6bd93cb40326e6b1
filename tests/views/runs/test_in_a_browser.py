from PIL import Image
from playwright.sync_api import expect

from relatedness import jobs
from relatedness.models.runs import Run
from tests.benchmarks import PAIRS, run_here, store


def test_from_an_untidy_file_to_a_latex_table(page, sign_in, workers, admin_user, install, tiny, tmp_path):
    install(tiny)
    rows = [f"{n};{a};{b};{human:.2f}".replace(".", ",") for n, (a, b, human) in enumerate(PAIRS, start=1)]
    lines = ["Ratings from the café study", "", "No;Word 1;Word 2;Mean", *rows, "14;cat;pet;unsure"]
    (file := tmp_path / "pets & more.csv").write_bytes("\r\n".join(lines).encode("cp1252"))
    sign_in(admin_user)

    page.goto("/datasets/upload/")
    page.set_input_files("input[name=file]", file)
    page.get_by_role("button", name="Preview").click()
    expect(page.locator("main")).to_contain_text("unsure")
    page.get_by_role("button", name="Save the dataset").click()
    page.get_by_role("link", name="Run a benchmark").click()
    page.get_by_role("button", name="Run the benchmark").click()

    page.wait_for_selector("#errors .scatterlayer .point")
    expect(page.locator(".js-plotly-plot")).to_have_count(5, timeout=60_000)
    page.locator("#errors").get_by_role("link", name="aspl", exact=True).click()
    page.wait_for_url("**measure=aspl**")
    dots = page.locator("#errors .scatterlayer .point")
    expect(dots).to_have_count(11, timeout=60_000)
    dots.first.scroll_into_view_if_needed()
    dot = dots.first.bounding_box()
    page.mouse.move(dot["x"] + dot["width"] / 2, dot["y"] + dot["height"] / 2, steps=5)
    expect(page.locator("#errors .hovertext")).to_contain_text("cat – dog")
    page.get_by_label("Search terms").fill("automobile")
    expect(page.locator("#pairs tbody tr")).to_have_count(1, timeout=60_000)
    expect(page.locator("#pairs tbody")).to_contain_text("Car")

    with page.expect_download() as download:
        page.get_by_role("link", name="LaTeX table").click()
    table = download.value.path().read_text()
    assert r"pets \& more (13 pairs)" in table
    assert f"{Run.objects.get().results['fwlvsm']['spearman']:.3f}" in table


def test_a_switch_keeps_the_other_choices(page, sign_in, admin_user, install, tiny):
    install(tiny)
    sign_in(admin_user)
    page.goto(run_here(store(owner=admin_user), owner=admin_user).get_absolute_url())
    page.get_by_label("Search terms").fill("cheese")
    expect(page.locator("#pairs tbody tr")).to_have_count(3, timeout=60_000)
    for measure in ("fwlvsm", "aspl"):
        page.locator("#errors").get_by_role("link", name=measure, exact=True).click()
        expect(page.locator("#errors h2")).to_contain_text(measure, timeout=60_000)
    page.get_by_role("link", name="Pearson", exact=True).click()
    page.wait_for_url("**statistic=pearson**")
    expect(page.locator("#errors h2")).to_contain_text("aspl")
    expect(page.get_by_label("Search terms")).to_have_value("cheese")
    expect(page.locator("#pairs tbody tr")).to_have_count(3)


def test_a_chart_downloads_for_paper_from_a_dark_page(page, sign_in, admin_user, install, tiny):
    install(tiny)
    sign_in(admin_user)
    run_here(store(owner=admin_user), owner=admin_user)
    page.emulate_media(color_scheme="dark")
    page.goto("/runs/leaderboard/")
    saved = {}
    for kind in ("PNG", "SVG"):
        with page.expect_download() as download:
            page.get_by_role("button", name=f"Download {kind}").click()
        saved[kind] = download.value.path()
    image = Image.open(saved["PNG"])
    assert (image.width, round(image.info["dpi"][0])) == (1050, 300)
    assert image.getpixel((0, 0)) == (255,) * 4 and image.convert("L").getextrema() == (0, 255)
    assert "fill: rgb(0, 0, 0)" in saved["SVG"].read_text() and ">aspl<" in saved["SVG"].read_text()


def test_own_scores_are_asked_about_and_vectors_are_read(
    page, sign_in, admin_user, install, tiny, monkeypatch
):
    install(tiny)
    monkeypatch.setattr(jobs, "submit", jobs.run_here)
    sign_in(admin_user)
    page.goto(run_here(store(owner=admin_user), owner=admin_user).get_absolute_url())

    def choose(name, text):
        page.get_by_role("link", name="Add your own scores").click()
        page.get_by_label("The system’s name").fill(name)
        page.set_input_files(
            "[name=file]", {"name": "mine", "mimeType": "text/plain", "buffer": text.encode()}
        )

    rows = [f"{a},{b},{human / 10},{len(a)}" for a, b, human in PAIRS]
    choose("lengths", "\n".join(["word1,word2,human,prediction", *rows]))
    page.get_by_role("button", name="Compare").click()
    page.get_by_label("4: prediction").check()
    page.get_by_role("button", name="Compare").click()
    expect(page.locator("#results")).to_contain_text("From column 4 (prediction)", timeout=60_000)

    choose("GloVe", "cat 1 0\ndog 3 4\n")
    page.get_by_label("The file holds word vectors").check()
    page.get_by_role("button", name="Compare").click()
    expect(page.locator("#results")).to_contain_text("word vectors", timeout=60_000)
    assert {name: values[0] for name, values in Run.objects.first().scores().items()}.items() >= {
        "lengths": 3,
        "GloVe": 0.6,
    }.items()
