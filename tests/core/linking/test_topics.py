import pytest

from relatedness.core import limits
from relatedness.core.errors import TooLarge
from relatedness.core.linking.topics import MOST_TOPICS


def titles(wiki, text):
    return [topic.title for topic in wiki.topics(text)]


def test_each_term_is_disambiguated_by_the_others(tiny):
    assert set(titles(tiny, "A jaguar has an engine, like any car.")) == {"Jaguar Cars", "Engine", "Car"}
    assert set(titles(tiny, "A jaguar is a cat, like the tiger.")) == {"Jaguar", "Cat", "Tiger"}


def test_a_topic_gathers_all_its_phrases(tiny):
    text = "Cars and an automobile in the jungle, and cars."
    topics = {topic.title: topic for topic in tiny.topics(text)}
    assert [text[start:end] for start, end in topics["Car"].spans] == ["Cars", "automobile", "cars"]
    assert topics["Car"].as_json()["phrases"] == ["Cars", "automobile", "cars"]
    assert (topics["Car"].has_article, topics["Jungle"].has_article) == (True, False)


def test_a_term_that_fits_nothing_comes_last(tiny):
    topics = tiny.topics("A hermit, a cat, a dog and a pet.")
    confidences = [topic.confidence for topic in topics]
    assert topics[-1].title == "Hermit"
    assert confidences == sorted(confidences, reverse=True)
    assert 0 < confidences[-1] < confidences[0] <= 1


@pytest.mark.parametrize("text", ["", "the of and", "\0 😀 שלום"])
def test_a_text_may_have_no_topics(tiny, text):
    assert tiny.topics(text) == []


def test_a_text_past_the_limit_is_refused(tiny):
    with pytest.raises(TooLarge):
        tiny.topics("x" * (limits.TEXT_CHARACTERS + 1))


def test_everyday_words_do_not_crowd_out_the_subject(simple):
    text = (
        "Last night a number of people in the area had a good look at Mercury, the planet nearest the Sun. "
        "As a result of its orbit it is harder to see than Venus, and this time they needed a telescope."
    )
    subject = {"Mercury (planet)", "Planet", "Sun", "Orbit", "Venus (planet)", "Telescope"}
    assert set(titles(simple, text)[:6]) == subject


def test_a_long_text_gives_only_its_best_topics(simple):
    text = ", ".join(simple.index.title(term) for term in range(3000))
    assert len(simple.topics(text)) == MOST_TOPICS
