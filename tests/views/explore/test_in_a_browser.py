import re

import pytest
from playwright.sync_api import expect


def test_two_terms_are_compared_by_keyboard_alone(page, wiki):
    page.goto("/?wiki=tiny")
    first = page.get_by_role("combobox", name="First term")
    first.focus()
    page.keyboard.insert_text("CAFE")
    expect(page.get_by_role("option").first).to_contain_text("Café")
    page.keyboard.press("ArrowDown")
    expect(page.get_by_role("option", selected=True)).to_contain_text("Café")
    page.keyboard.press("Enter")
    expect(first).to_have_value("Café")

    page.keyboard.press("Tab")
    page.keyboard.insert_text("milk")
    expect(page.get_by_role("option").first).to_be_visible()
    page.keyboard.press("Escape")
    expect(page.get_by_role("option")).to_have_count(0)
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", level=1)).to_contain_text("Café and milk are")
    expect(page.locator("#paths")).to_contain_text("From Café to Milk: 1 path of 1 link.")

    page.get_by_text("All shared links").press("Enter")
    page.locator("#links-out").press("Enter")
    expect(page.locator("#links")).to_contain_text("Both link to 0 articles.")
    expect(page.locator("#links-out")).to_be_focused()


def test_a_chart_shows_markup_as_text_and_follows_the_colour_scheme(page, wiki):
    page.goto("/matrix/?wiki=tiny")
    assert page.evaluate("typeof Plotly") == "undefined"
    page.get_by_label("Terms").fill("<a>&%{food}\ndog")
    page.get_by_role("button", name="Draw the heat map").click()
    label = page.locator(".ytick text", has_text="<a>&%{food}")
    label.wait_for()
    expect(label).to_have_css("fill", "rgb(32, 38, 43)")
    page.emulate_media(color_scheme="dark")
    expect(label).to_have_css("fill", "rgb(232, 230, 224)")
    expect(page.locator(".modebar-btn[data-title*='loud'], .modebar-btn[data-title*='Share']")).to_have_count(
        0
    )


def test_the_map_keeps_its_measure_along_a_walk_and_through_back(page, wiki):
    page.goto("/term/?wiki=tiny&title=Cat")
    measure = page.get_by_label("Measure")
    expect(page.locator(".map")).to_be_visible()
    with page.expect_response("**/related/*measure=wlm*"):
        measure.select_option("wlm")
    page.locator(".map a[href*='measure=wlm']", has_text="Dog").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("Dog")
    expect(measure).to_have_value("wlm")
    page.go_back()
    expect(page.get_by_role("heading", level=1)).to_have_text("Cat")
    expect(measure).to_have_value("wlm")


def test_another_wiki_keeps_the_pasted_text_and_stays_chosen(page, wiki, install, build_wiki):
    install(build_wiki({"Cat": "[[Dog]]", "Dog": "[[Cat]]"}, name="small"))
    page.goto("/texts/")
    page.get_by_label("First text").fill("A cat\nand a dog")
    page.locator("summary", has_text="Wiki:").click()
    page.get_by_role("button", name="small").click()
    expect(page.locator("summary", has_text="Wiki:")).to_contain_text("small")
    expect(page.get_by_label("First text")).to_have_value("A cat\nand a dog")
    expect(page.locator(".errorlist")).to_have_count(0)
    page.goto("/datasets/")
    page.get_by_role("link", name="wikirel").click()
    expect(page.locator("summary", has_text="Wiki:")).to_contain_text("small")


def test_the_keyboard_reads_each_cell_of_a_matrix(page, wiki):
    page.goto("/matrix/?wiki=tiny&terms=cat%0Adog")
    page.locator(".ytick text").first.wait_for()
    page.locator(".groups-found a").last.focus()
    page.keyboard.press("Tab")
    page.keyboard.press("ArrowRight")
    expect(page.locator("output")).to_have_text(
        re.compile(f"(cat and dog|dog and cat): {wiki.score([('cat', 'dog')])[0]:.2f}")
    )
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", level=1)).to_contain_text(re.compile("(cat and dog|dog and cat) are"))


@pytest.fixture
def phone(browser, page, live_server):
    size = {"width": 375, "height": 700}
    with browser.new_context(
        base_url=live_server.url, viewport=size, has_touch=True, is_mobile=True
    ) as context:
        yield context.new_page()


def test_a_swipe_scrolls_a_matrix_and_a_tap_reads_a_cell(phone, wiki):
    phone.goto("/matrix/?wiki=tiny&terms=cat%0Adog%0Acar%0Aroad%0Amilk%0Acheese")
    phone.locator(".ytick text").first.wait_for()
    frame = phone.locator(".heat-map .table")
    frame.scroll_into_view_if_needed()
    y = frame.bounding_box()["y"] + 120
    phone.touchscreen.tap(200, y)
    expect(phone.locator("output")).to_contain_text(re.compile(r" and .*: \d\.\d\d"))

    touch = phone.context.new_cdp_session(phone)
    for kind, x in [("touchStart", 320), *(("touchMove", x) for x in range(300, 140, -20))]:
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": y}]})
    touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    expect(frame).not_to_have_js_property("scrollLeft", 0)


def test_a_phone_shows_two_rows_of_navigation_and_the_scores_on_the_map(phone, wiki):
    phone.goto("/term/?wiki=tiny&title=Cat")
    expect(phone.locator(".map a[title='Why?']").first).to_be_visible()
    assert phone.locator(".masthead").bounding_box()["height"] < 110


def test_a_picked_title_is_that_article_until_it_is_edited(page, wiki):
    page.goto("/?wiki=tiny")
    first = page.get_by_role("combobox", name="First term")
    first.fill("jag")
    page.get_by_role("option", name="Jaguar The jaguar is a big wild cat").click()
    page.get_by_role("combobox", name="Second term").fill("car")
    page.keyboard.press("Enter")
    expect(page.locator(".side.first")).to_contain_text("Only the article Jaguar counts")
    expect(first).to_have_value("Jaguar")
    first.fill("jaguar")
    page.keyboard.press("Enter")
    expect(page.locator(".side.first")).to_contain_text("is read as Jaguar Cars")


def test_two_texts_get_their_terms_and_other_measures_afterwards(page, wiki):
    page.goto("/texts/?wiki=tiny")
    page.get_by_label("First text").fill("The cat drinks milk.\nIt hunts.")
    page.get_by_label("Second text").fill("A dog eats cheese.")
    page.get_by_role("button", name="Compare").click()
    expect(page.get_by_role("link", name="Cat and Dog")).to_be_visible()
    page.get_by_label("Second text").fill("")
    page.get_by_text("Other measures").click()
    expect(page.locator("#measures")).to_contain_text("Matching on ASPL")
