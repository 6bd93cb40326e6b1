import pytest
from playwright.sync_api import expect

from relatedness.core import limits


@pytest.mark.parametrize(
    ("text", "sense"),
    [
        ("A Jaguar has an engine, like any car.", "Jaguar Cars"),
        ("A jaguar is a cat, like a tiger.", "Jaguar"),
    ],
)
def test_the_other_terms_choose_the_sense(ask, text, sense):
    assert f'title="{sense}" dir="auto">{text.split()[1]}</a>' in ask("/topics/", text=text).text


def test_each_topic_has_its_confidence(ask, prose, wiki):
    text = "Cats and dogs"
    page = prose(ask("/topics/", text=text))
    assert "2 topics" in page
    for topic in wiki.topics(text):
        assert f"{topic.title} “{topic.phrases[0]}” {topic.confidence:.2f}" in page


def test_a_text_with_no_topics_says_so(ask):
    assert "No topics found" in ask("/topics/", text="🐈 שלום").text


def test_each_link_has_its_definition_confidence_and_rivals(ask, prose, wiki):
    text = "Zed Quux has a <b>Jaguar</b> with an engine, like any car."
    response, links = ask("/link/", text=text), wiki.link(text)
    page = prose(response)
    assert "“Zed Quux” not in this wiki" in page
    assert f"“Jaguar” is Jaguar Cars {links[1].confidence:.2f} Jaguar Cars makes fast cars" in page
    assert "Or Jaguar (0." in page
    assert "&lt;b&gt;<a" in response.text
    assert "“engine”" in page and "“engine”" not in prose(ask("/link/", text=text, names_only="on"))


@pytest.mark.parametrize("path", ["/link/", "/topics/"])
def test_a_text_past_the_limit_is_refused(client, wiki, path):
    response = client.post(f"{path}?wiki=tiny", {"text": "x" * (limits.TEXT_CHARACTERS + 1)})
    assert response.status_code == 413 and "the limit is 100,000" in response.text


def test_the_slider_hides_doubtful_links(page, wiki):
    text = "A tiger drinks milk in a café. Hermit waves from a road."
    sure = [link for link in wiki.link(text) if round(link.confidence, 2) >= 0.85]
    assert 0 < len(sure) < len(wiki.link(text))
    page.goto(f"/link/?wiki=tiny&text={text}")
    page.get_by_role("slider").fill("0.85")
    expect(page.locator(".links li:visible")).to_have_count(len(sure))
    expect(page.locator(".marked a:not(.doubtful)")).to_have_text([link.text for link in sure])
