import pytest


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
